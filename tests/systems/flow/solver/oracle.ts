// The scheme again as plain loops over every cell, sharing no code with it, to give the same bits.
const { abs, min, max, fround } = Math;
const float = new Float32Array(1);
const bits = new Uint32Array(float.buffer);
const cutoff = fround(1e-6);
const tiny = fround(1e-12);
const wall = 32768;
const outside = 65536;

function guess(value, shift, factor, bias) {
  float[0] = value;
  bits[0] = bias + factor * (bits[0] >>> shift);
  return float[0];
}

/** Starts from a copy of a solver's planes. `f` rounds the result of each operation. */
export function createOracle(solver, { gravity, manningRoughness, foaming, edges }, f = fround) {
  const { columns, rows, cellSize } = solver.layout.size;
  const { pitch, origin } = solver.layout;
  const planes = Object.fromEntries(Object.entries(solver.planes).map(([name, plane]) => [name, plane.slice()]));
  const { ground, bed, depth, carry, displaced, foam, supply, drain } = planes;
  const scratch = () => new Float32Array(depth.length);
  const [speed, nextFoam, pressure, roughness, calm, held] = [0, 1, 2, 3, 4, 5].map(scratch);
  const [X, Z] = ['X', 'Z'].map((name, index) => ({
    next: index ? pitch : 1,
    per: f(1 / cellSize[index]),
    pace: 0.5,
    u: planes[`velocity${name}`],
    thrust: planes[`thrust${name}`],
    ...Object.fromEntries(
      ['lip', 'vane', 'stream', 'q', 'driven', 'pushed', 'along', 'across'].map((plane) => [plane, scratch()]),
    ),
  }));
  const g = f(gravity);
  const friction = f(gravity * manningRoughness * manningRoughness);
  const hasSources = supply.some((value, i) => (value || drain[i]) && bed[i] < outside);
  let dt = 0.5;

  const flush = (x) => (abs(x) > tiny ? x : 0);
  const roughRoot = (x) => guess(x, 1, 1, 0x1fc00000);
  function reciprocal(x, steps = 2) {
    let near = guess(x, 0, -1, 0x7ef311c7);
    for (let step = 0; step < steps; step++) near = f(near * f(2 - f(x * near)));
    return near;
  }
  function root(x) {
    const inverse = guess(x, 1, -1, 0x5f1ffff9);
    const near = f(x * inverse);
    return f(f(near * f(0.703952253)) * f(f(2.38924456) - f(near * inverse)));
  }
  function inverseCubeRoot(x) {
    const r = guess(x, 16, -21845, 0x54a1e000);
    return f(r * f(f(1.3349) - f(f(f(x * r) * f(r * r)) * f(0.33372))));
  }
  const manning = (h) => f(inverseCubeRoot(max(h, cutoff)) * f(friction * dt));

  /** The value between `plane[i − next]` and `plane[i]`. */
  function upwind(plane, i, next, forward, courant) {
    const from = forward ? i - next : i;
    const towards = forward ? next : -next;
    const behind = f(plane[from] - plane[from - towards]);
    const ahead = f(plane[from + towards] - plane[from]);
    const central = f(f(behind + ahead) * 0.25);
    let half = 0;
    if (behind > 0 && ahead > 0) half = min(behind, ahead, central);
    else if (behind < 0 && ahead < 0) half = max(behind, ahead, central);
    return f(plane[from] + f(half * f(1 - abs(courant))));
  }
  const before = (a, i) => f(depth[i - a.next] - max(a.lip[i], 0));
  const after = (a, i) => f(depth[i] + min(a.lip[i], 0));
  const fed = (a, i, u) => ((u > 0 ? before(a, i) : after(a, i)) > cutoff ? u : 0);
  function deepen(i, gain) {
    const owed = f(gain + carry[i]);
    const next = abs(gain) > f(1e-20) ? flush(max(f(depth[i] + owed), 0)) : depth[i];
    carry[i] = flush(f(owed - f(next - depth[i])));
    depth[i] = next;
  }

  function lip(a, i) {
    const rise = (at) => f(bed[at] - bed[at - a.next]);
    const slopes = [rise(i - a.next), rise(i + a.next)].map((slope) => (abs(slope) < wall / 2 ? slope : 0));
    const sign = Math.sign(rise(i));
    a.lip[i] = flush(sign * max(f(f(abs(rise(i)) - max(sign * slopes[0], 0)) - max(sign * slopes[1], 0)), 0));
  }
  const shortest = f(min(...cellSize));
  /** Whether the face `i` is a riser, with the solid cells `behind` words away. */
  function isRiser(a, i, behind) {
    const beds = (at) => [bed[at - a.next], bed[at]];
    const top = min(max(...beds(i)), ...beds(i + behind));
    const bottom = max(min(...beds(i)), ...beds(i - behind));
    return max(...beds(i + behind)) < outside && f(top - bottom) > shortest;
  }
  const riserAt = (a, b, i) => isRiser(a, i, b.next) - isRiser(a, i - b.next, -b.next);
  function vane(a, b, i) {
    a.vane[i] = riserAt(a, b, i) * f(riserAt(b, a, i) ? 0.3 : 0.6);
  }
  const hasVane = (i) => X.vane[i] !== 0 || Z.vane[i] !== 0;
  const isShut = (a, i) => max(before(a, i), after(a, i)) < cutoff;
  const slips = (a, b, i) =>
    (hasVane(i) || hasVane(i + b.next)) && isShut(a, i) && max(depth[i - a.next], depth[i]) > cutoff;
  function ledRound(a, b, i) {
    const [riser, open] = a.vane[i] > 0 ? [i, i - b.next] : [i - b.next, i];
    return a.vane[i] && isShut(a, riser) ? f(f(a.vane[i] * a.u[open]) * a.pace) : 0;
  }
  function transfer(a, b, i) {
    let courant = f(a.u[i] * a.pace);
    if (calm[i]) a.stream[i] = f(depth[i - a.next] + depth[i]) / 2;
    else {
      const [first, second] = [i, i + b.next].map((end) => f(ledRound(a, b, end) - ledRound(b, a, end)));
      if (min(depth[i - a.next], depth[i]) > cutoff) courant = f(courant + f(second - first));
      const height = upwind(depth, i, a.next, courant > 0, courant);
      a.stream[i] = max(f(height - max(courant > 0 ? a.lip[i] : -a.lip[i], 0)), 0);
    }
    a.q[i] = f(a.stream[i] * courant);
  }
  /** What the cell `i` spills through its face towards `out`. */
  function spilled(a, i, out) {
    const below = bed[i + out * a.next];
    const falls = drain[i] === -2 ? below >= outside : drain[i] === -1 && f(f(bed[i] - below) * a.per) > 1.5;
    return falls ? max(out * a.q[out > 0 ? i + a.next : i], 0) : 0;
  }
  function spill(i) {
    const sum = (part) => f(f(part(X, -1) + part(X, 1)) + f(part(Z, -1) + part(Z, 1)));
    held[i] = f(carry[i] + sum((a, out) => spilled(a, i, out)));
    carry[i] = flush(f((drain[i] < 0 ? 0 : carry[i]) - sum((a, out) => spilled(a, i - out * a.next, out))));
  }
  function drift(plane, i, next, entering, leaving) {
    return f(f(max(entering, 0) * f(plane[i - next] - plane[i])) - f(min(leaving, 0) * f(plane[i + next] - plane[i])));
  }
  const foamDrift = (a, i) => f(drift(foam, i, a.next, a.u[i], a.u[i + a.next]) * a.pace);
  function transfers(i) {
    transfer(X, Z, i);
    transfer(Z, X, i);
    const u = f(X.u[i] + X.u[i + 1]);
    const v = f(Z.u[i] + Z.u[i + pitch]);
    speed[i] = f(root(f(f(u * u) + f(v * v))) * 0.5);
    nextFoam[i] = f(f(foam[i] + foamDrift(X, i)) + foamDrift(Z, i));
  }
  function depths(i) {
    const gain = bed[i] < outside ? f(f(X.q[i] - X.q[i + 1]) + f(Z.q[i] - Z.q[i + pitch])) : 0;
    const old = depth[i];
    deepen(i, gain);
    const gh = f(g * depth[i]);
    const surge = displaced[i] < cutoff ? f(depth[i] - old) : 0;
    const slowing = ({ u, next, per }) => f(f(abs(f(u[i] + u[i + next])) * f(u[i] - u[i + next])) * per);
    const excess = f(f(slowing(X) + slowing(Z)) - f(g * f(0.6)));
    const checked = f(min(max(f(excess * f(0.04)), 0), 2) * dt);
    const breaking = min(max(f(surge - f(dt * 0.5)), 0), f(dt * 2));
    const made = min(f(f(checked + breaking) * f(foaming)), 1);
    const faded = f(nextFoam[i] * f(1 - f(dt * 0.5)));
    const total = f(faded + f(made * f(1 - faded)));
    foam[i] = !calm[i] && depth[i] > cutoff && total > f(4e-3) ? total : 0;
    pressure[i] = depth[i] > cutoff ? f(roughRoot(gh) * surge) : 0;
    roughness[i] = manning(depth[i]);
  }
  const level = (i) => f(f(bed[i] + displaced[i]) + depth[i]);
  function push(a, b, i) {
    if (calm[i]) {
      a.pushed[i] = a.driven[i] = f(a.u[i] - f(f(level(i) - level(i - a.next)) * f(g * a.pace)));
      return;
    }
    const rise = f(f(level(i) - level(i - a.next)) + f(min(before(a, i), 0) - min(after(a, i), 0)));
    const both = max(f(depth[i - a.next] + depth[i]), cutoff);
    const light = guess(both, 0, -1, 0x7ef311c7);
    const excess = f(f(2 * a.stream[i] - both) * light);
    const least = min(f(f(excess * rise) * a.u[i]), f(f(depth[i - a.next] - depth[i]) * rise));
    const share = least > f(1e-20) ? f(min(max(excess, -1), 1) + 1) : 1;
    a.driven[i] = f(a.u[i] - f(f(rise * share) * f(g * a.pace)));
    const along = drift(a.u, i, a.next, middle(a, i - a.next), middle(a, i));
    const across = drift(a.u, i, b.next, corner(a, b, i), corner(a, b, i + b.next));
    a.pushed[i] = slips(a, b, i) ? a.u[i] : fed(a, i, f(a.driven[i] + f(f(along + across) * light)));
  }
  const middle = (a, i) => f(a.q[i] + a.q[i + a.next]);
  const corner = (a, b, i) => f(b.q[i - a.next] + b.q[i]);
  function fromm(plane, i, next, forward) {
    const [from, towards] = forward ? [i - next, next] : [i, -next];
    return f(plane[from] + f(f(plane[from + towards] - plane[from - towards]) * 0.25));
  }
  function momentum(a, b, i) {
    const carried = calm[i] ? fromm : upwind;
    a.along[i] = f(middle(a, i) * carried(a.pushed, i + a.next, a.next, middle(a, i) > 0, 0));
    a.across[i] = f(corner(a, b, i) * carried(a.pushed, i, b.next, corner(a, b, i) > 0, 0));
  }
  function velocity(a, b, i) {
    const j = i - a.next;
    const brought = f(f(a.along[j] - a.along[i]) + f(a.across[i] - a.across[i + b.next]));
    const water = f(f(middle(a, j) - middle(a, i)) + f(corner(a, b, i) - corner(a, b, i + b.next)));
    const damping = f(f(pressure[j] - pressure[i]) * f(f(shortest * a.per) * f(0.08)));
    const speeds = f(speed[j] + speed[i]);
    const drag = f(calm[i] ? speeds * roughness[i] : max(abs(2 * a.u[i]), speeds) * min(roughness[j], roughness[i]));
    const gained = f(f(brought - f(water * a.u[i])) + f(damping - f(drag * a.driven[i])));
    const inertia = f(max(f(depth[j] + depth[i]), cutoff) + drag);
    if (calm[i]) a.u[i] = flush(f(a.driven[i] + f(gained * reciprocal(f(depth[j] + depth[i]), 1))));
    else if (slips(a, b, i)) a.u[i] = flush(a.pushed[a.lip[i] > 0 ? j : i + a.next]);
    else a.u[i] = flush(fed(a, i, f(a.driven[i] + f(gained * reciprocal(inertia)))));
  }
  function thrust(a, i) {
    const j = i - a.next;
    if (max(bed[j], bed[i]) >= outside || max(supply[j], supply[i], drain[j], drain[i]) <= 0) return;
    const poured = f(f(supply[j] + supply[i]) * dt);
    const gained = f(f(f(a.thrust[j] + a.thrust[i]) * dt) - f(poured * a.u[i]));
    a.u[i] = flush(fed(a, i, f(a.u[i] + f(gained * reciprocal(max(f(depth[j] + depth[i]), poured, cutoff))))));
  }

  /** Outward velocity at an edge of the cell `i`. */
  function edgeVelocity(kind, a, i, out, face) {
    const h = depth[i];
    const given = supply[i + out * a.next];
    if (kind === 'inflow') {
      const thin = inverseCubeRoot(max(f(g * given), tiny));
      return -min(f(given * reciprocal(max(h, cutoff))), f(f(g * given) * f(thin * thin)));
    }
    const beyond = max(f(given - bed[i]), 0);
    const w = out * a.u[face];
    const lag = f(w - out * a.u[face - out * a.next]);
    const [c, cBeyond] = [root(f(g * h)), root(f(g * beyond))];
    let next;
    if (kind === 'level') {
      const head = f(f(h + displaced[i]) - beyond);
      next = max(f(w + f(f(2 * f(g * head) - f(abs(w) * lag)) * a.pace)), -cBeyond);
    } else {
      const [z0, z1, z2] = [0, 1, 2].map((cells) => ground[i - cells * out * a.next]);
      const fall = z2 < wall ? max(min(f(z1 - z0), f(z2 - z1)), 0) : 0;
      const free = f(w + f(f(f(g * fall) - f(f(w + c) * lag)) * a.pace));
      const drag = f(abs(w) * manning(h));
      next = max(f(free - f(f(free * drag) * reciprocal(f(max(h, cutoff) + drag)))), 0);
      if (f(fall * a.per) < f(5e-5) && out * a.u[face - out * a.next] <= c)
        next = max(0, min(c, f(2 * f(c - cBeyond) + drain[i + out * a.next])));
    }
    return (next > 0 ? h : beyond) > cutoff ? next : 0;
  }
  function edgeDischarge(kind, a, i, out, face) {
    const given = supply[i + out * a.next];
    const w = out * a.u[face];
    if (kind === 'inflow') return -given;
    if (w > 0) return f(w * depth[i]);
    return kind === 'open' ? 0 : f(w * max(f(given - bed[i]), 0));
  }
  function atEdges(visit) {
    for (const [side, kind] of Object.entries(edges)) {
      if (kind === 'closed') continue;
      const [a, b, length, count] = side.endsWith('X') ? [X, Z, columns, rows] : [Z, X, rows, columns];
      const out = side.startsWith('max') ? 1 : -1;
      for (let k = 0; k < count; k++) {
        const i = origin + k * b.next + (out > 0 ? (length - 1) * a.next : 0);
        if (bed[i] < wall) visit(kind, a, i, out, out > 0 ? i + a.next : i);
      }
    }
  }

  const cells = Int32Array.from(
    { length: (rows + 1) * (columns + 1) },
    (_, k) => origin + Math.floor(k / (columns + 1)) * pitch + (k % (columns + 1)),
  );
  function demand() {
    let most = 20;
    for (const i of cells) {
      const current = f(
        f(max(abs(X.u[i]), abs(X.u[i + 1])) * X.per) + f(max(abs(Z.u[i]), abs(Z.u[i + pitch])) * Z.per),
      );
      const waves = depth[i] > cutoff ? f(roughRoot(f(g * depth[i])) * max(X.per, Z.per)) : 0;
      most = max(most, f(f(waves * f(1 / 0.64)) + current), f(current * f(1 / 0.49)));
      const three = [depth[i - 1], depth[i - pitch], depth[i]];
      const isEven = min(...three) > max(f(f(three[0] + three[1]) + three[2]) / 4, f(0.01));
      const hasSteps = X.lip[i] || Z.lip[i] || [i, i + 1, i + pitch].some(hasVane);
      calm[i] = Number(isEven && current < f(waves * f(0.02)) && !foam[i] && !hasSteps);
    }
    return most;
  }
  function substep() {
    for (const i of cells) transfers(i);
    atEdges((kind, a, i, out, face) => {
      a.q[face] = f(flush(out * edgeDischarge(kind, a, i, out, face)) * a.pace);
    });
    if (hasSources) for (const i of cells) spill(i);
    for (const i of cells) depths(i);
    for (const i of hasSources ? cells : [])
      for (const a of [X, Z]) if (spilled(a, i - a.next, 1) || spilled(a, i, -1)) a.q[i] = 0;
    for (const i of cells) {
      push(X, Z, i);
      push(Z, X, i);
    }
    atEdges((kind, a, i, out, face) => {
      a.pushed[face] = flush(out * edgeVelocity(kind, a, i, out, face));
    });
    for (const i of cells) {
      momentum(X, Z, i);
      momentum(Z, X, i);
    }
    for (const i of cells) {
      velocity(X, Z, i);
      velocity(Z, X, i);
    }
    atEdges((_kind, a, _i, _out, face) => {
      a.u[face] = a.pushed[face];
    });
    if (!hasSources) return;
    for (const i of cells) if (bed[i] < outside) deepen(i, max(f(f(supply[i] - max(drain[i], 0)) * dt), -depth[i]));
    for (const i of cells) {
      thrust(X, i);
      thrust(Z, i);
      if (drain[i] < 0) carry[i] = flush(f(carry[i] + held[i]));
    }
  }

  for (const i of cells) {
    for (const a of [X, Z]) lip(a, i);
    vane(X, Z, i);
    vane(Z, X, i);
  }
  return {
    planes,
    advance(seconds) {
      const part = f(seconds / 2 ** 22);
      for (let left = 2 ** 22; left > 0; ) {
        const parts = Math.ceil(left / Math.ceil(f(f(left * part) * demand())));
        dt = f(parts * part);
        for (const a of [X, Z]) a.pace = f(dt * a.per);
        substep();
        left -= parts;
      }
    },
  };
}
