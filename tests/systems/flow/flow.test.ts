import { createWorld, flowDiagnostics, loadScene, resetFlow, sampleWater, waterVolume } from 'reprise';
import { describe, expect, test } from 'vitest';
import { turned } from '../../queries/water/seas.ts';
import { creek, g, pool, terrain, water } from './scenes.ts';
import { cases, errorOf } from './solver/cases.ts';

describe('refusals', () => {
  test.each([
    [{ flow: {} }, /flow needs a water component/],
    [{ water: { preset: 'ocean' }, flow: {} }, /water\.shape is "ocean"; it must be "rectangle"/],
    [
      water([1e5, 1e5], { cellSize: 0.01 }),
      /flow\.cellSize is 0\.01; it must be at least 97\.657 m.*20000000 × 20000000.*2048/,
    ],
    [water([256.1, 1]), /2049 × 8 cells/],
    [water([200, 1], {}, 1, { scale: [2, 1, 1] }), /3200 × 8 cells/],
    [water([1, 1], { edges: 'shut' }), /flow\.edges is "shut"/],
    [water([1, 1], { edges: { minX: { inflow: -1 } } }), /flow\.edges\.minX\.inflow is -1/],
    [water([1, 1], { edges: { inflow: 1, level: 0 } }), /flow\.edges is .*one of inflow and level/],
    [water([1, 1], { edges: { maxZ: {} } }), /flow\.edges\.maxZ is .*one of inflow and level/],
    [water([1, 1], { sources: new Array(17).fill({}) }), /flow\.sources.*16/],
    [water([1, 1], { initial: { level: [[0, 0], [0]] } }), /flow\.initial\.level\[1\]/],
  ])('%j', async (entity, message) => {
    const world = await createWorld({ physics: false });
    const hash = world.hash();
    expect(() => world.spawn(entity)).toThrow(message);
    expect(world.hash()).toBe(hash);
  });

  test('an edit that would break a flowing body, and calls on anything else', async () => {
    const { world, id } = await pool();
    expect(() => world.set(id, { water: null })).toThrow('flow needs a water component');
    expect(() => world.set(id, { water: { halfExtents: [999, 1] } })).toThrow('flow.cellSize');
    for (const call of [waterVolume, resetFlow]) expect(() => call(world, 1)).toThrow('an entity with flowing water');
    for (const call of [flowDiagnostics, waterVolume])
      expect(() => call(world.snapshot(), id)).toThrow('what readSnapshot() returned');
  });

  test('2048 cells are allowed', async () => {
    const { world, figures } = await pool([256, 0.5]);
    world.step();
    expect(figures()).toMatchObject({ columns: 2048, rows: 4, volume: 512 });
  });
});

test.each([0, 1, Math.PI / 2])("Ritter's dam break runs along a body turned by %f", async (angle) => {
  const level = [[1, -1]];
  const world = await loadScene({
    entities: [
      water([25, 0.5], { cellSize: 0.5, manningRoughness: 0, initial: { level } }, 1e-6, { rotation: turned(angle) }),
    ],
  });
  world.step(180);
  const at = (x) => sampleWater(world, [(x - 25) * Math.cos(angle), (25 - x) * Math.sin(angle)]);
  const cells = Array.from({ length: 100 }, (_, column) => ({
    x: column / 2 + 0.25,
    depth: at(column / 2 + 0.25).depth,
  }));
  expect(errorOf(cells, cases.ritter.exact)).toBeLessThan(cases.ritter.limit);
  const { velocity, normal } = at(25);
  const [speed, slope] = [(2 / 3) * Math.sqrt(g), 4 / (27 * Math.sqrt(g))];
  for (const [axis, share] of [Math.cos(angle), 0, -Math.sin(angle)].entries()) {
    expect(velocity[axis]).toBeCloseTo(speed * share, 1);
    if (axis !== 1) expect(normal[axis]).toBeCloseTo(slope * share, 2);
  }
  expect(at(49)).toMatchObject({ inside: true, wet: false });
  expect(at(51).inside).toBe(false);
});

describe('sources', () => {
  test.each([2, 0.01])('a disc of radius %f adds exactly its flow', async (radius) => {
    const { world, id } = await pool([4, 4], { sources: [{ position: [1, 1], radius, flowRate: 0.3 }] });
    world.step(120);
    expect(waterVolume(world, id)).toBeCloseTo(64.6, 5);
    world.set(id, { flow: { sources: [] } });
    world.step(60);
    expect(waterVolume(world, id)).toBeCloseTo(64.6, 5);
  });

  test('a drain takes no more than is there, and does not speed the water up', async () => {
    const sources = [{ radius: 100, flowRate: -128 }];
    const flow = { sources, manningRoughness: 0, edges: 'open', initial: { velocityX: 0.5 } };
    const { world, id, at } = await pool([8, 8], flow, 0.2);
    world.step(15);
    expect(at(0, 0).depth).toBeCloseTo(0.075, 5);
    expect(at(0, 0).velocity[0]).toBeCloseTo(0.5, 5);
    world.step(30);
    expect(waterVolume(world, id)).toBeCloseTo(0, 6);
  });

  test('water enters with its velocity, given in the world', async () => {
    const flow = {
      manningRoughness: 0,
      initial: { level: -9 },
      sources: [{ radius: 100, flowRate: 64, velocity: [0, 1.5] }],
    };
    const world = await loadScene({ entities: [water([4, 4], flow, 1, { rotation: turned(1) })] });
    world.step(10);
    expect(sampleWater(world, [0, 0]).velocity).toEqual([0, 0, 1.5].map((part) => expect.closeTo(part, 3)));
  });

  test('the creek runs as deep and as fast as Manning says, and carries what its spring gives', async () => {
    const { entities, middle } = creek();
    const world = await loadScene({ entities }, { physics: false });
    world.step(900);
    expect(waterVolume(world, world.find('water'))).toBeCloseTo(15 * 0.18, 5);
    const across = Array.from({ length: 150 }, (_, row) => sampleWater(world, [-11, 0.08 * row - 5.96]));
    expect(across.reduce((sum, { depth, velocity }) => sum + depth * velocity[0] * 0.08, 0)).toBeCloseTo(0.18, 2);
    const { depth, velocity } = sampleWater(world, [-11, middle(-11)]);
    const manningSpeed = (depth ** (2 / 3) * Math.sqrt(0.075)) / 0.035;
    expect(Math.abs(Math.hypot(...velocity) / manningSpeed - 1)).toBeLessThan(0.15);
  });
});

describe('edges', () => {
  const mound = {
    level: [
      [0, 0, 0],
      [0, 0.3, 0],
      [0, 0, 0],
    ],
  };

  test('a mound of 1.2 m³ on a lake stays within closed ones, and leaves by open ones, which let nothing in', async () => {
    const [open, closed] = await Promise.all(
      ['open', 'closed'].map((edges) => pool([3, 3], { edges, initial: mound })),
    );
    const volumes = Array.from({ length: 300 }, () => {
      for (const { world } of [open, closed]) world.step();
      return open.figures().volume;
    });
    expect(closed.figures().volume).toBeCloseTo(37.2, 4);
    expect(volumes.every((volume, tick) => tick === 0 || volume < volumes[tick - 1] + 1e-6)).toBe(true);
    expect(volumes.at(-1)).toBeLessThan(36);
    expect(open.figures().fastest).toBeLessThan(closed.figures().fastest);
  });

  test('open ones leave a still lake alone, and let a spill run off flat ground', async () => {
    const lake = await pool([3, 3], { edges: 'open' });
    const spill = await pool([3, 3], {
      edges: 'open',
      initial: {
        level: [
          [-9, -9, -9],
          [-9, 0, -9],
          [-9, -9, -9],
        ],
      },
    });
    for (const { world } of [lake, spill]) world.step(1200);
    expect(lake.figures()).toMatchObject({ volume: 36, fastest: 0 });
    expect(spill.figures().volume).toBeLessThan(0.4);
  });

  test.each(['minX', 'maxX', 'minZ', 'maxZ'])(
    'an inflow at %s fills a dry valley by exactly its rate, from its floor',
    async (side) => {
      const edges = { minX: 'closed', maxX: 'closed', minZ: 'closed', maxZ: 'closed', [side]: { inflow: 0.2 } };
      const valley = terrain([10, 10], 0.25, (x, z) => 0.3 * Math.abs(side.endsWith('X') ? z : x));
      const world = await loadScene({ entities: [{ shape: valley }, water([4, 4], { edges })] });
      world.step(300);
      expect(waterVolume(world, world.find('water'))).toBeCloseTo(1, 5);
      for (const x of [-3.9, 3.9]) for (const z of [-3.9, 3.9]) expect(sampleWater(world, [x, z]).wet).toBe(false);
    },
  );

  test('a level fills a basin, and drains it when it is lowered', async () => {
    const { world, id, at } = await pool([2, 2], { edges: { level: 0.4 }, manningRoughness: 0.3 });
    world.step(3600);
    expect(at(0, 0).height).toBeCloseTo(0.4, 1);
    world.set(id, { flow: { edges: { level: -0.7 } } });
    world.step(1800);
    expect(at(0, 0).height).toBeCloseTo(-0.7, 1);
  });
});

test('substeps follow the depth, the cell and the tick, and no time is dropped', async () => {
  const counts = [];
  for (const [depth, tickRate] of [
    [1, 60],
    [9, 60],
    [1, 2],
  ]) {
    const flow = { cellSize: 0.05, sources: [{ radius: 9, flowRate: 0.01 }] };
    const { world, id } = await pool([0.5, 0.5], flow, depth, { tickRate });
    world.step(tickRate);
    expect(waterVolume(world, id)).toBeCloseTo(depth + 0.01, 5);
    const { substeps } = flowDiagnostics(world, id);
    const courant = Math.sqrt(g * depth) / (0.05 * tickRate * substeps);
    expect(courant).toBeGreaterThan(0.4);
    expect(courant).toBeLessThan(0.64);
    counts.push(substeps);
  }
  expect(new Set(counts).size).toBe(3);
});

test('a new grid starts over, and without flow the water is still', async () => {
  const { world, id, at } = await pool([4, 4], { sources: [{ flowRate: 6 }] });
  world.step(60);
  world.set(id, { flow: { cellSize: 0.5 } });
  expect(flowDiagnostics(world, id)).toMatchObject({ columns: 16, volume: 64 });
  world.step(60);
  world.set(id, { flow: null });
  expect(at(0, 0)).toMatchObject({ wet: true, height: 0 });
});
