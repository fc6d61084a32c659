import seedrandom from 'seedrandom';
import { describe, expect, test } from 'vitest';
import { sides } from '../../../../components/flow/edge-scheme.ts';
import { wallHeight } from '../../../../components/flow/planes.ts';
import { snapHeight } from '../../../../systems/flow/ground.ts';
import { flag } from '../../../../systems/flow/solver/blocks.ts';
import { basin, g } from './basin.ts';
import { cases, errorOf, simulate } from './cases.ts';
import { createOracle } from './oracle.ts';

const highest = (values) => values.reduce((a, b) => Math.max(a, b));

/** Hills, steps, a pier, a reservoir, a spring, a drain and a floating thing, mostly dry at first. */
function wilderness(seed) {
  const random = seedrandom.alea(`${seed}`);
  const [phase, tilt] = [6 * random(), 0.1 * random() - 0.05];
  const rules = ['open', { level: 0.1 }, { inflow: 0.4 }, 'closed'];
  const made = basin({
    length: 15,
    width: 8,
    columns: 61 + seed,
    rows: 37 + seed,
    roughness: seed % 2 ? 0.03 : 0,
    bed(x, z) {
      if (Math.hypot(x - 5, z - 3) < 0.5) return wallHeight;
      return 0.3 * Math.sin(x + phase) * Math.cos(1.3 * z) + tilt * x + (x > 4 && x < 5 ? 0.5 : 0);
    },
    level: (x, z) => (x < 3 && z < 4 ? 1.5 : -9),
    edges:
      seed < 4 ? Object.fromEntries(sides.map((side, index) => [side, rules[(index + seed) % 4]])) : { minX: 'open' },
    brinks: Array.from({ length: 12 }, (_, row) => [
      { row, column: 0, kind: 'edge' },
      ...[16, 17, 19, 20].map((column) => ({ row, column, kind: 'cliff' })),
    ]).flat(),
    sources: [
      { position: [9, 1], radius: 0.4, flowRate: 0.1, velocity: [1, 0.5] },
      { position: [2, 2], radius: 0.6, flowRate: -3, velocity: [0, 0] },
    ],
  });
  made.solver.planes.displaced[made.solver.layout.index(3, 3)] = 0.3;
  return made;
}

/** The first plane and tick at which the solver and the oracle differ in any bit. */
function firstDifference(made, oracle, ticks) {
  const bytes = (plane) => Buffer.from(plane.buffer, plane.byteOffset, plane.byteLength);
  for (let tick = 1; tick <= ticks; tick++) {
    made.run(1 / 60);
    oracle.planes.supply.set(made.solver.planes.supply);
    oracle.advance(1 / 60);
    for (const name of ['depth', 'carry', 'velocityX', 'velocityZ', 'foam'])
      if (!bytes(made.solver.planes[name]).equals(bytes(oracle.planes[name]))) return `${name} at tick ${tick}`;
  }
  return undefined;
}

describe('the SIMD kernel', () => {
  test.each([0, 1, 2, 3, 4])('gives the bits of the scalar oracle, which skips nothing (scene %i)', (seed) => {
    const made = wilderness(seed);
    expect(firstDifference(made, createOracle(made.solver, made.conditions), 90)).toBeUndefined();
    expect(highest(made.solver.planes.foam)).toBeGreaterThan(0.1);
    if (seed === 4) expect(made.solver.blocks.flags.some((flags) => !(flags & flag.awake))).toBe(true);
  });

  test('gives the same bits where subnormal numbers are flushed, as on a GPU', () => {
    const made = wilderness(1);
    const flushing = (value) => (Math.abs(value) < 2 ** -126 ? 0 : Math.fround(value));
    expect(firstDifference(made, createOracle(made.solver, made.conditions, flushing), 90)).toBeUndefined();
  });

  test('gives those bits in a calm lake too, round a slanting wall', () => {
    const made = basin({
      length: 8,
      columns: 32,
      rows: 32,
      roughness: 0.03,
      bed: (x, z) => (z > 6 + 0.6 * (x - 4) ? wallHeight : 0.02 * x),
      level: (x, z) => 1 + 0.2 * Math.exp(-((x - 5) ** 2) - (z - 4) ** 2),
    });
    expect(firstDifference(made, createOracle(made.solver, made.conditions), 60)).toBeUndefined();
    for (const plane of ['calm', 'vaneX']) expect(made.solver.planes[plane].some(Boolean)).toBe(true);
  });

  test('control: an oracle that does not round each operation differs', () => {
    const made = wilderness(0);
    expect(firstDifference(made, createOracle(made.solver, made.conditions, Number), 10)).toBeDefined();
  });
});

describe.each(Object.entries(cases))('%s', (_, known) => {
  test(`is within ${(100 * known.limit).toFixed(2)}% of its formula`, () => {
    expect(errorOf(simulate(known), known.exact)).toBeLessThan(known.limit);
  });

  test('control: with the wrong friction it is not', () => {
    expect(errorOf(simulate(known, { roughness: 0.05 }), known.exact)).toBeGreaterThan(known.limit);
  });
});

describe('a lake with islands', () => {
  const bed = (x, z) => 0.9 * Math.sin(x) * Math.cos(1.3 * z) + 0.05 * Math.sin(37 * x * z) + (x > 7 ? 0.4 : 0);
  const lake = (level, shaped = bed) => basin({ length: 12, columns: 40, rows: 40, bed: shaped, level, tickRate: 20 });

  test('stays exactly still on heights as a world rounds them', () => {
    expect(
      lake(
        () => snapHeight(0.3137),
        (x, z) => snapHeight(bed(x, z)),
      )
        .run(60)
        .fastest(),
    ).toBe(0);
  });

  test('on any others is stirred only by rounding, even after ten minutes with no friction', () => {
    expect(
      lake(() => 0.3137)
        .run(600)
        .fastest(),
    ).toBeLessThan(1e-5);
  });

  test('control: a millimetre of tilt moves it', () => {
    expect(
      lake((x) => 0.3137 + 1e-3 * (x - 6))
        .run(1)
        .fastest(),
    ).toBeGreaterThan(1e-3);
  });
});

test.each([
  [0.002, 0.03, 0.5],
  [0.075, 0.035, 0.12],
])("a slope of %f settles at Manning's speed, up to its open edge", (slope, roughness, q) => {
  const setup = { length: 200, columns: 200, roughness, bed: (x) => slope * (200 - x) };
  const cells = basin({ ...setup, edges: { minX: { inflow: q }, maxX: 'open' }, tickRate: 10 })
    .run(2000)
    .cells();
  const depth = ((q * roughness) / Math.sqrt(slope)) ** 0.6;
  for (const cell of cells.slice(20)) expect(Math.abs((cell.u * depth) / q - 1)).toBeLessThan(0.02);
});

test.each([
  [500, 1, 60],
  [2000, 1, 60],
  [100, 100, 60],
  [500, 1, 1],
])('a dam break on %i × %i dry cells at %i Hz keeps its depths and speeds in bounds', (columns, rows, tickRate) => {
  const level = (x, z) => ((rows > 1 ? x + z - 25 : x) < 25 ? 1 : 0);
  const flood = basin({ length: 50, columns, rows, level, tickRate });
  const volume = flood.volume();
  flood.run(3, () => {
    expect(flood.fastest()).toBeLessThan(6.9);
    expect(flood.solver.planes.depth.every((depth) => depth >= 0)).toBe(true);
  });
  expect(flood.fastest()).toBeGreaterThan(Math.sqrt(g));
  expect(flood.volume() / volume).toBeCloseTo(1, 8);
});

test.each([
  ['hills', 5, (x, z) => 2 * Math.sin(1.5 * x + 1) * Math.cos(1.1 * z) + 2],
  ['terraces', 3, (x, z) => Math.round(1 + Math.sin(7 * Math.floor(x) * Math.floor(z + 1)))],
  ['a cliff', 7.3, (x, z) => 3.3 - 3 * Math.tanh(3 * (x - 5)) + 0.3 * Math.sin(3 * z)],
])('a flood over %s with no friction gains no energy, and no film outruns its fall', (_, top, bed) => {
  const flood = basin({
    length: 12,
    columns: 48,
    rows: 48,
    bed,
    level: (x, z) => (x < 3 && z < 6 ? top : -9),
    tickRate: 5,
  });
  const energy = () =>
    flood.cells().reduce((sum, c) => sum + c.depth * (c.u ** 2 + c.v ** 2 + g * (2 * c.bed + c.depth)), 0);
  for (let round = 0; round < 6; round++) {
    const before = energy();
    flood.run(10, () => expect(flood.fastest()).toBeLessThan(2 * Math.sqrt(g * top)));
    expect(energy()).toBeLessThan(before);
  }
});

test.each([1e-3, 0.2])('a chequerboard of %f m dies away at the longest substep', (height) => {
  // At this depth the rough root is exact, so it leaves no margin.
  const level = (x, z) => (4 / g) * (1 + height * ((Math.floor(x) + Math.floor(z)) % 2 ? 1 : -1));
  const board = basin({ length: 32, columns: 32, rows: 32, level });
  const conditions = { ...board.conditions, gravity: 32 * 32 * g };
  const spread = () => highest(board.cells().map(({ depth }) => Math.abs(depth - 4 / g)));
  for (let tick = 0; tick < 20; tick++) board.solver.finishTick({ ...board.tickOf(1), conditions });
  expect(spread()).toBeLessThan(height / 100);
});

test('an eddy in a bowl with no friction does not spin itself up', () => {
  const bed = (x, z) => 0.2 * ((x - 4) ** 2 + (z - 4) ** 2) - 2;
  const level = (x, z) => ((x - 4) ** 2 + (z - 4) ** 2) / (2 * g) - 0.5;
  const eddy = basin({
    length: 8,
    columns: 40,
    rows: 40,
    bed,
    level,
    velocityX: (_, z) => 4 - z,
    velocityZ: (x) => x - 4,
  });
  const energy = () => eddy.cells().reduce((sum, { depth, u, v }) => sum + depth * (u * u + v * v), 0);
  const before = energy();
  eddy.run(30);
  const share = energy() / before;
  expect(share).toBeLessThan(1);
  expect(share).toBeGreaterThan(0.7);
});

test('waves on a fast diagonal current die away with no friction to help', () => {
  const ripple = (x, z) => 1e-3 * Math.sin(9 * x * z) * Math.exp(-((x - 3) ** 2 + (z - 3) ** 2));
  const edges = { minX: { inflow: 18 }, minZ: { inflow: 18 }, maxX: { level: 1 }, maxZ: { level: 1 } };
  const setup = { length: 12, columns: 60, rows: 60, edges, velocityX: () => 1.5, velocityZ: () => 1.5 };
  const [calm, ruffled] = [0, 1].map((share) =>
    basin({ ...setup, level: (x, z) => 1 + share * ripple(x, z) })
      .run(20)
      .cells(),
  );
  expect(highest(calm.map(({ depth }, index) => Math.abs(depth - ruffled[index].depth)))).toBeLessThan(1e-4);
});

test('a trickle into deep water is not lost to rounding', () => {
  const sources = [{ position: [5, 5], radius: 100, flowRate: 1e-4, velocity: [0, 0] }];
  const pool = basin({ length: 10, columns: 10, rows: 10, level: () => 3, sources });
  expect((pool.run(10).volume() - 300) / 1e-3).toBeCloseTo(1, 4);
});

test('water that would need endless substeps is refused', () => {
  const abyss = basin({ length: 0.04, columns: 4, level: () => 1e8 });
  expect(() => abyss.run(1 / 60)).toThrow(/substeps a second.*flow\.cellSize/);
});
