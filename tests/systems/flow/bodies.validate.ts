import { applyImpulse, fireStrength, flowDiagnostics, loadScene, sampleWater, waterVolume } from 'reprise';
import { describe, expect, test } from 'vitest';
import { energyPeaks, isFalling, volumeDrift } from './endurance.ts';
import { block, fence, g, pool, valley } from './scenes.ts';

describe('a moving body', () => {
  async function tow(flow, position, halfExtents) {
    const made = await pool([12, 4], flow);
    made.world.spawn(block(position, halfExtents, { type: 'kinematic', velocity: [1.5, 0, 0] }));
    const volume = waterVolume(made.world, made.id);
    made.world.step(120);
    expect(waterVolume(made.world, made.id) / volume).toBeCloseTo(1, 7);
    return made.at;
  }

  test.each([
    ['afloat', [-3, 0, 0], [0.5, 0.4, 0.5]],
    ['on the bed', [-3, 0, 0], [0.5, 1, 0.5]],
  ])('%s raises a bow wave, and leaves a wake that follows it', async (_, position, halfExtents) => {
    const at = await tow({}, position, halfExtents);
    expect(at(0.9, 0).height).toBeGreaterThan(0.02);
    expect(at(0.9, 0).height - at(-0.8, 0).height).toBeGreaterThan(0.01);
    expect(at(-1.5, 0).velocity[0]).toBeGreaterThan(0.05);
  });

  test.each([
    ['with movingBodies off', { movingBodies: false }, 0],
    ['above the water', {}, 1],
  ])('control: %s it stirs nothing', async (_, flow, y) => {
    const at = await tow(flow, [-3, y, 0], [0.5, 0.4, 0.5]);
    expect(at(0.9, 0)).toMatchObject({ height: 0, velocity: [0, 0, 0] });
  });

  test('as wide as a channel drives the bore that the jump conditions give', async () => {
    const { world, at } = await pool([16, 0.5], { manningRoughness: 0 });
    world.spawn(block([-10, 0.5, 0], [0.5, 1.5, 2], { type: 'kinematic', velocity: [1, 0, 0] }));
    world.step(240);
    const depths = Array.from({ length: 20 }, (_, step) => at(0.2 * step - 3, 0).depth);
    const depth = depths.reduce((a, b) => a + b) / depths.length;
    expect((depth - 1) * Math.sqrt((g * (depth + 1)) / (2 * depth))).toBeCloseTo(1, 1);
  });
});

describe('a floater', () => {
  test("floats at its draft, and raises the level by Archimedes' law", async () => {
    const { world, id, at } = await pool([2, 2], { manningRoughness: 0.2 });
    fence(world, [2, 2]);
    const box = world.spawn(block([0, 0.26, 0], [0.75, 0.25, 0.75], { density: 600 }));
    world.step(4800);
    const rise = (0.6 * 1.125) / 16;
    expect(at(1.5, 1.5).height / rise).toBeCloseTo(1, 1);
    expect(world.get(box, 'transform').position[1]).toBeCloseTo(rise - 0.05, 2);
    expect(at(0, 0)).toMatchObject({ wet: true, bed: expect.closeTo(-1, 6), height: expect.closeTo(rise, 2) });
    expect(waterVolume(world, id)).toBeCloseTo(16, 5);
  });

  test('that starts at its draft leaves the water calm', async () => {
    const { world, figures } = await pool();
    world.spawn(block([0, 0, 0], [0.5, 0.25, 0.5], { density: 500 }));
    world.step(120);
    expect(figures().fastest).toBeLessThan(1e-3);
  });

  const river = {
    edges: { minX: { inflow: 4 }, maxX: { level: 0 }, minZ: 'closed', maxZ: 'closed' },
    initial: { velocityX: 1 },
    manningRoughness: 0,
  };

  test('is carried at the speed of the current, while a stone stays', async () => {
    const { world } = await pool([20, 2], river);
    const ball = world.spawn(block([-15, 0, 1], [0.25, 0.25, 0.25], { density: 500 }));
    const stone = world.spawn(block([15, -0.75, -1], [0.25, 0.25, 0.25], { density: 2600, friction: 0.8 }));
    world.step(1200);
    expect(world.get(ball, 'body').velocity[0]).toBeCloseTo(1, 0.7);
    expect(world.get(stone, 'transform').position[0]).toBeCloseTo(15, 1);
  });

  test('lets the current pass under it, where a body on the bed turns it aside', async () => {
    const under = async (y, halfHeight) => {
      const { world, at } = await pool([8, 2], river);
      world.spawn(block([0, y, 0], [1, halfHeight, 1], { type: 'kinematic' }));
      world.step(300);
      expect(at(0, 0).wet).toBe(true);
      return at(-1.15, 0).velocity[0];
    };
    expect(await under(0, 0.3)).toBeGreaterThan(0.8);
    expect(await under(0, 1)).toBeLessThan(0.3);
  });

  test.each([{}, { density: 800, depth: 0.5 }])('in a closed pool only loses energy (%j)', async (setup) => {
    const peaks = await energyPeaks(60, setup);
    expect(isFalling(peaks), `${peaks}`).toBe(true);
    expect(peaks.at(-1) / peaks[0]).toBeLessThan(0.03);
  });

  test('control: one knock shows as a spike', async () => {
    const knock = (world, box) => world.tick === 1500 && applyImpulse(world, box, [0, -300, 0]);
    expect(isFalling(await energyPeaks(30, {}, knock))).toBe(false);
  });
});

test('a closed basin keeps its volume to 1e-6 with bodies moving in it', async () => {
  const { drift, fastest } = await volumeDrift(30);
  expect(drift).toBeLessThan(1e-6);
  expect(fastest).toBeGreaterThan(0.3);
  expect(fastest).toBeLessThan(5);
});

test('control: a leak of a teaspoon a second does not', async () => {
  expect((await volumeDrift(20, { sources: [{ position: [3, 3], flowRate: -5e-6 }] })).drift).toBeGreaterThan(1e-6);
});

describe('a blast', () => {
  async function burst(y, explosion = {}) {
    const made = await pool([8, 8]);
    made.world.spawn({ transform: { position: [0, y, 0] }, explosion: { chargeMass: 2, ...explosion } });
    made.world.step(20);
    return made;
  }

  test('throws water outward, and keeps its volume', async () => {
    const { world, id, at } = await burst(-0.3);
    expect(at(0, 0).height).toBeLessThan(-0.3);
    for (const [x, z] of [
      [3, 0],
      [0, -3],
      [-2.1, 2.1],
    ]) {
      const { height, velocity } = at(x, z);
      expect(height).toBeGreaterThan(0.05);
      expect((velocity[0] * x + velocity[2] * z) / 3).toBeGreaterThan(0.5);
    }
    expect(waterVolume(world, id) / 256).toBeCloseTo(1, 7);
  });

  test('does not when it is high above, or only for show', async () => {
    for (const made of [await burst(8), await burst(0, { force: false })]) expect(made.figures().fastest).toBe(0);
  });
});

test('a dam holds until a charge breaches it; the flood then carries crates and puts out a fire', async () => {
  const world = await loadScene(valley(1, 3));
  const [id, wreck, crate] = ['water', 'wreck', 'crate 2'].map((name) => world.find(name));
  const volume = waterVolume(world, id);
  const burns = () => fireStrength(world.get(wreck, 'fire'), world.time) > 0.5;
  world.step(170);
  expect(sampleWater(world, [-16, 0]).wet).toBe(false);
  expect(flowDiagnostics(world, id).fastest).toBeLessThan(0.05);
  expect(burns()).toBe(true);
  for (let second = 0; second < 14; second++) {
    world.step(60);
    expect(flowDiagnostics(world, id).fastest).toBeLessThan(15);
  }
  expect(waterVolume(world, id) / volume).toBeCloseTo(1, 6);
  expect(world.get(crate, 'transform').position[0]).toBeGreaterThan(10);
  expect(burns()).toBe(false);
});
