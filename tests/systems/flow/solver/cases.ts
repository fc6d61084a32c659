// The analytic cases of Delestre et al. (2013), SWASHES, doi:10.1002/fld.3741, each from its formula.
import { bisect } from '../../../bisect.ts';
import { basin, g } from './basin.ts';

/** A dam at 25 m with 1 m of water behind it, after 3 s: Ritter's solution on a dry bed, and Stoker's on a wet one. */
function damBreak(ahead, columns, limit) {
  const wave = Math.sqrt(g);
  const speedBehindBore = (h) => (h - ahead) * Math.sqrt((g * (h + ahead)) / (2 * h * ahead));
  const middle = ahead && bisect((h) => 2 * (wave - Math.sqrt(g * h)) - speedBehindBore(h), ahead, 1);
  const bore = ahead ? (middle * speedBehindBore(middle)) / (middle - ahead) : 2 * wave;
  return {
    limit,
    seconds: 3,
    setup: { length: 50, columns, level: (x) => (x < 25 ? 1 : ahead) },
    exact(x) {
      const speed = (x - 25) / 3;
      return speed > bore ? ahead : Math.min(1, Math.max(middle, (2 * wave - speed) ** 2 / (9 * g)));
    },
  };
}

const bumpBed = (x) => Math.max(0, 0.2 - 0.05 * (x - 10) ** 2);

/** Steady flow over a bump, by Bernoulli's law; where the bump chokes it, a jump joins two heads. */
function bump(q, outflow) {
  const critical = Math.cbrt((q * q) / g);
  const head = (h) => h + (q * q) / (2 * g * h * h);
  const depthAt = (x, total, fast = false) =>
    bisect((h) => head(h) + bumpBed(x) - total, fast ? 1e-3 : critical, fast ? critical : 10);
  const force = (h) => (q * q) / h + (g * h * h) / 2;
  const choked = head(critical) + 0.2;
  return {
    limit: 0.005,
    seconds: 300,
    setup: {
      length: 25,
      columns: 250,
      bed: bumpBed,
      level: () => outflow,
      edges: { minX: { inflow: q * 0.1 }, maxX: { level: outflow } },
    },
    exact(x) {
      const slow = depthAt(x, head(outflow));
      if (head(outflow) > choked) return slow;
      const upstream = depthAt(x, choked, x > 10);
      return x > 10 && force(slow) > force(upstream) ? slow : upstream;
    },
  };
}

/** MacDonald's short channel with a smooth transition and a shock: the depth is given, and the bed follows from it. */
function macDonald() {
  const [q, roughness, shock] = [2, 0.0328, 200 / 3];
  const exact = (x) => {
    const s = x / 100 - 2 / 3;
    const critical = Math.cbrt(4 / g);
    const before = critical * (4 / 3 - x / 100) - ((9 * x) / 1000) * s;
    const after = 0.674202 * (s ** 4 + s ** 3) - 21.7112 * s * s + 14.492 * s + 1.4305;
    return x < shock ? before : critical * after;
  };
  const head = (x) => exact(x) + (q * q) / (2 * g * exact(x) ** 2);
  function bed(x) {
    const span = (100 - x) / 2000;
    let height = head(100) - head(x) + (x < shock ? head(shock - 1e-9) - head(shock) : 0);
    for (let at = x + span / 2; at < 100; at += span) height += ((roughness * q) ** 2 / exact(at) ** (10 / 3)) * span;
    return height;
  }
  const edges = { minX: { inflow: q }, maxX: { level: exact(100) } };
  return {
    limit: 0.005,
    seconds: 200,
    exact,
    setup: { length: 100, columns: 100, roughness, bed, level: () => exact(100), edges },
  };
}

/** Thacker's planar surface, which circles in a paraboloid; three periods. */
function thacker() {
  const frequency = Math.sqrt(2 * g * 0.1);
  const bed = (x, z) => 0.1 * ((x - 2) ** 2 + (z - 2) ** 2 - 1);
  const level = (x) => 0.05 * (2 * (x - 2) - 0.5);
  return {
    limit: 0.037,
    seconds: (6 * Math.PI) / frequency,
    setup: { length: 4, columns: 100, rows: 100, bed, level, velocityZ: () => 0.5 * frequency },
    exact: (x, z) => Math.max(level(x) - bed(x, z), 0),
  };
}

export const cases = {
  ritter: damBreak(0, 100, 0.0113),
  stoker: damBreak(0.2, 200, 0.004),
  subcriticalBump: bump(4.42, 2),
  bumpWithShock: bump(0.18, 0.33),
  macDonald: macDonald(),
  thacker: thacker(),
};

export const simulate = ({ setup, seconds }, changes = {}) =>
  basin({ ...setup, ...changes })
    .run(seconds)
    .cells();

/** The relative L1 error of depth. */
export function errorOf(cells, exact) {
  const sum = (term) => cells.reduce((total, cell) => total + term(cell), 0);
  return sum(({ x, z, depth }) => Math.abs(depth - exact(x, z))) / sum(({ x, z }) => exact(x, z));
}

/** The CADAM flume: a dam break that runs over a triangular sill. */
export const flume = {
  length: 38,
  columns: 380,
  roughness: 0.0125,
  bed: (x) => Math.max(0, 0.4 - (Math.abs(x - 28.5) * 0.4) / 3),
  level: (x) => (x < 15.5 ? 0.75 : x > 28.5 ? 0.15 : 0),
};
