import { createWorld, flowDiagnostics, loadScene, readSnapshot, sampleWater, waterVolume } from 'reprise';
import { describe, expect, test } from 'vitest';
import { block, g, terrace, terrain, water } from './scenes.ts';

const load = (entities) => loadScene({ entities }, { physics: false });
const line = (from, to) => Array.from({ length: (to - from) * 16 }, (_, step) => from + step / 16);

/** Steps until a place is wet, and gives the time. */
function wetting(world, isWet) {
  while (!isWet() && world.time < 20) world.step();
  return world.time;
}

/** Steps until water has landed between two places, and gives when, and where along X its middle lies. */
function firstLanding(world, from, to, y) {
  const depths = () => line(from, to).map((x) => sampleWater(world, [x, y, 0]).depth);
  const time = wetting(world, () => depths().some(Boolean));
  const moment = line(from, to).reduce((sum, x, index) => sum + x * depths()[index], 0);
  return { time, x: moment / depths().reduce((a, b) => a + b) };
}

describe('water that leaves a ledge', () => {
  /** A stream that is fed through the grid's edge, over a floor that a drain keeps dry. */
  function overDrain(ledge, inflow) {
    const sources = [{ position: [3.3, 0], radius: 2.9, flowRate: -1e4 }];
    const flow = { cellSize: 0.125, sources, edges: { minX: { inflow }, minZ: 'closed', maxZ: 'closed' } };
    return load([{ shape: { kind: 'plane' } }, ledge, water([6, 0.5], flow, 0.5)]);
  }

  test.each([
    ['a box', 3, 0.1, block([-3, 1.5, 0], [3, 1.5, 1])],
    ['a high box', 12, 0.2, block([-3, 6, 0], [3, 6, 1])],
    ['steep terrain', 6, 0.2, { shape: terrain([12, 2], 0.125, (x) => (x < 0.01 ? 6 - 0.05 * x : -1)) }],
  ])(
    'of %s lands on its parabola, after its time in the air, and leaves the cliff dry',
    async (_, height, inflow, ledge) => {
      const world = await overDrain(ledge, inflow);
      world.step(900);
      const flight = Math.sqrt((2 * height) / g);
      expect(Math.abs(flowDiagnostics(world, 'water').falling / (inflow * flight) - 1)).toBeLessThan(0.15);
      // The jet's level speed follows from the momentum and the pressure of the stream that feeds it.
      const { depth, velocity } = sampleWater(world, [-0.5, 0]);
      const reach = (velocity[0] + (g * depth) / (2 * velocity[0])) * flight;
      world.set('water', { flow: { sources: [] } });
      expect(Math.abs(firstLanding(world, 0.25, 5.25, 0.01).x / reach - 1)).toBeLessThan(0.15);
      expect(sampleWater(world, [0.2, 0]).wet).toBe(false);
    },
  );

  test('in a steady stream has the volume of its flight in the air, and keeps all that it was given', async () => {
    const world = await load(terrace(3, 0.2, { edges: 'closed' }));
    world.step(900);
    const { falling, volume } = flowDiagnostics(world, 'water');
    const fall = 3 - sampleWater(world, [3, 0]).height;
    expect(volume).toBeCloseTo(15 * 0.2, 5);
    expect(Math.abs(falling / (0.2 * Math.sqrt((2 * fall) / g)) - 1)).toBeLessThan(0.1);
    expect(flowDiagnostics(readSnapshot(world.snapshot()), 'water')).toEqual(flowDiagnostics(world, 'water'));
  });

  test('stays on the bed where the step is drowned', async () => {
    const world = await load(terrace(0.5, 0.2, { initial: { level: 0.8 } }));
    world.step(120);
    expect(flowDiagnostics(world, 'water').falling).toBe(0);
  });
});

describe('water that leaves by an open edge', () => {
  const flow = { cellSize: 0.125, manningRoughness: 0, edges: { minX: 'closed', minZ: 'closed', maxZ: 'closed' } };
  const upper = (more) => ({
    ...water([3, 0.5], { ...flow, ...more }, 0.1, { position: [-3, 5.1, 0] }),
    name: 'upper',
  });
  const dry = { initial: { level: -9 }, cellSize: 0.125 };

  test('falls into the flow below, on its parabola, and their volumes add up', async () => {
    const world = await load([upper({ initial: { velocityX: 3 } }), water([6, 2], dry, 1e-6, { position: [2, 0, 0] })]);
    const total = () => waterVolume(world, 'upper') + waterVolume(world, 'water');
    const [start, flight] = [total(), Math.sqrt(10 / g)];
    const { time, x } = firstLanding(world, 0, 8, 0.01);
    expect(Math.abs(time / flight - 1)).toBeLessThan(0.15);
    expect(Math.abs(x / (3 * flight) - 1)).toBeLessThan(0.15);
    world.step(120);
    expect(waterVolume(world, 'water')).toBeGreaterThan(0.8 * start);
    expect(total()).toBeCloseTo(start, 5);
  });

  test('falls into a lake, which takes it, and over nothing is gone at once', async () => {
    const falling = async (...others) => {
      const world = await load([
        upper({ sources: [{ position: [-1, 0], flowRate: 0.1 }], initial: { level: -9 }, manningRoughness: 0.05 }),
        ...others,
      ]);
      world.step(1800);
      return flowDiagnostics(world, 'upper').falling;
    };
    const flight = Math.sqrt(10 / g);
    expect(Math.abs((await falling({ water: { preset: 'calmLake' } })) / (0.1 * flight) - 1)).toBeLessThan(0.1);
    expect(Math.abs((await falling({ shape: { kind: 'plane' } })) / (0.1 * flight) - 1)).toBeLessThan(0.1);
    expect(await falling()).toBe(0);
    expect(await falling(block([3, 0, 0], [3, 5, 3]))).toBe(0);
  });
});

test('a fall is rewound, and goes on from a checkpoint in another world as it did', async () => {
  const world = await load(terrace(3, 0.3));
  world.step(360);
  expect(flowDiagnostics(world, 'water').falling).toBeGreaterThan(0.1);
  const [checkpoint, other] = [world.checkpoint(), await createWorld({ physics: false })];
  world.step(60);
  const hash = world.hash();
  other.restore(checkpoint);
  other.step(60);
  world.seek(320);
  world.step(100);
  expect([other.hash(), world.hash()]).toEqual([hash, hash]);
});
