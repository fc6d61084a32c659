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
  const [speed, nextFoam, pressure, roughness] = [0, 1, 2, 3].map(scratch);
  const [X, Z] = ['X', 'Z'].map((name, index) => ({
    next: index ? pitch : 1,
    per: f(1 / cellSize[index]),
    pace: 0.5,
    u: planes[`velocity${name}`],
    thrust: planes[`thrust${name}`],
    ...Object.fromEntries(
      ['lip', 'stream', 'q', 'driven', 'pushed', 'along', 'across'].map((plane) => [plane, scratch()]),
    ),
  }));
  const g = f(gravity);
  const friction = f(gravity * manningRoughness * manningRoughness);
  const hasSources = supply.some((value, i) => (value || drain[i]) && bed[i] < outside);
  let dt = 0.5;

  const flush = (x) => (abs(x) > tiny ? x : 0);
  const roughRoot = (x) => guess(x, 1, 1, 0x1fc00000);
  function reciprocal(x) {
    const first = guess(x, 0, -1, 0x7ef311c7);
    const second = f(first * f(2 - f(x * first)));
    return f(second * f(2 - f(x * second)));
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
  function transfer(a, i) {
    const courant = f(a.u[i] * a.pace);
    const height = upwind(depth, i, a.next, courant > 0, courant);
    a.stream[i] = max(f(height - max(courant > 0 ? a.lip[i] : -a.lip[i], 0)), 0);
    a.q[i] = f(a.stream[i] * courant);
  }
  function drift(plane, i, next, entering, leaving) {
    return f(f(max(entering, 0) * f(plane[i - next] - plane[i])) - f(min(leaving, 0) * f(plane[i + next] - plane[i])));
  }
  const foamDrift = (a, i) => f(drift(foam, i, a.next, a.u[i], a.u[i + a.next]) * a.pace);
  function transfers(i) {
    transfer(X, i);
    transfer(Z, i);
    const u = f(X.u[i] + X.u[i + 1]);
    const v = f(Z.u[i] + Z.u[i + pitch]);
    speed[i] = f(root(f(f(u * u) + f(v * v))) * 0.5);
    nextFoam[i] = f(f(foam[i] + foamDrift(X, i)) + foamDrift(Z, i));
  }
  function depths(i) {
    const gain = bed[i] < outside ? f(f(X.q[i] - X.q[i + 1]) + f(Z.q[i] - Z.q[i + pitch])) : 0;
    deepen(i, gain);
    const gh = f(g * depth[i]);
    const surge = displaced[i] < cutoff ? gain : 0;
    const rush = f(f(f(speed[i] * speed[i]) - f(gh * f(1.7))) - 0.25);
    const shooting = f(min(max(f(rush * guess(f(f(gh * 7) + 2), 0, -1, 0x7ef311c7)), 0), 1) * dt);
    const breaking = min(max(f(surge - f(dt * 0.5)), 0), f(dt * 2));
    const made = min(f(f(shooting + breaking) * f(foaming)), 1);
    const faded = f(nextFoam[i] * f(1 - f(dt * 1.25)));
    const total = f(faded + f(made * f(1 - faded)));
    foam[i] = depth[i] > cutoff && total > f(1e-3) ? total : 0;
    pressure[i] = depth[i] > cutoff ? f(roughRoot(gh) * surge) : 0;
    roughness[i] = manning(depth[i]);
  }
  const level = (i) => f(f(bed[i] + displaced[i]) + depth[i]);
  function push(a, b, i) {
    const rise = f(f(level(i) - level(i - a.next)) + f(min(before(a, i), 0) - min(after(a, i), 0)));
    const both = max(f(depth[i - a.next] + depth[i]), cutoff);
    const light = guess(both, 0, -1, 0x7ef311c7);
    const excess = f(f(2 * a.stream[i] - both) * light);
    const least = min(f(f(excess * rise) * a.u[i]), f(f(depth[i - a.next] - depth[i]) * rise));
    const share = least > f(1e-20) ? f(min(max(excess, -1), 1) + 1) : 1;
    a.driven[i] = f(a.u[i] - f(f(rise * share) * f(g * a.pace)));
    const along = drift(a.u, i, a.next, middle(a, i - a.next), middle(a, i));
    const across = drift(a.u, i, b.next, corner(a, b, i), corner(a, b, i + b.next));
    a.pushed[i] = fed(a, i, f(a.driven[i] + f(f(along + across) * light)));
  }
  const middle = (a, i) => f(a.q[i] + a.q[i + a.next]);
  const corner = (a, b, i) => f(b.q[i - a.next] + b.q[i]);
  function momentum(a, b, i) {
    a.along[i] = f(middle(a, i) * upwind(a.pushed, i + a.next, a.next, middle(a, i) > 0, 0));
    a.across[i] = f(corner(a, b, i) * upwind(a.pushed, i, b.next, corner(a, b, i) > 0, 0));
  }
  const shortest = f(min(...cellSize));
  function velocity(a, b, i) {
    const j = i - a.next;
    const brought = f(f(a.along[j] - a.along[i]) + f(a.across[i] - a.across[i + b.next]));
    const water = f(f(middle(a, j) - middle(a, i)) + f(corner(a, b, i) - corner(a, b, i + b.next)));
    const damping = f(f(pressure[j] - pressure[i]) * f(f(shortest * a.per) * f(0.08)));
    const drag = f(max(abs(2 * a.u[i]), f(speed[j] + speed[i])) * min(roughness[j], roughness[i]));
    const gained = f(f(brought - f(water * a.u[i])) + f(damping - f(drag * a.driven[i])));
    const inertia = f(max(f(depth[j] + depth[i]), cutoff) + drag);
    a.u[i] = flush(fed(a, i, f(a.driven[i] + f(gained * reciprocal(inertia)))));
  }
  function thrust(a, i) {
    const j = i - a.next;
    if (max(bed[j], bed[i]) >= outside) return;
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
    }
    return most;
  }
  function substep() {
    for (const i of cells) transfers(i);
    atEdges((kind, a, i, out, face) => {
      a.q[face] = f(flush(out * edgeDischarge(kind, a, i, out, face)) * a.pace);
    });
    for (const i of cells) depths(i);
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
    for (const i of cells) if (bed[i] < outside) deepen(i, max(f(f(supply[i] - drain[i]) * dt), -depth[i]));
    for (const i of cells) {
      thrust(X, i);
      thrust(Z, i);
    }
  }

  for (const i of cells) for (const a of [X, Z]) lip(a, i);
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
