import { createWorld, readSnapshot, sampleWater, waterBodies } from 'reprise';
import { describe, expect, test } from 'vitest';

const g = 9.81;

async function lake(speed, body = { type: 'kinematic' }, y = 0) {
  const world = await createWorld();
  world.spawn({ water: { waves: [] } });
  const shape = { kind: 'box', halfExtents: [2, 0.4, 0.7] };
  world.spawn({ name: 'boat', transform: { position: [0, y, 0] }, shape, body: { velocity: [speed, 0, 0], ...body } });
  return world;
}

const bowOf = (world) => world.get('boat', 'transform').position[0] + 2;
const range = (from, to, step) => Array.from({ length: (to - from) / step }, (_, index) => from + index * step);
const highest = (world, places) => Math.max(...places.map((place) => Math.abs(sampleWater(world, place).height)));

describe('a wake', () => {
  test.each([3, 8])("at %d m/s has transverse waves 2πv²/g long, within Kelvin's angle", async (speed) => {
    const world = await lake(speed);
    world.step(20 * 60);
    const astern = (metres, aside = 0) => [bowOf(world) - metres, aside];
    const heightAt = (metres) => sampleWater(world, astern(metres)).height;
    const rises = range(3 * speed, 17 * speed, 0.05).filter((s) => heightAt(s) < 0 && heightAt(s + 0.05) >= 0);
    const wavelength = (rises.at(-1) - rises[0]) / (rises.length - 1);
    expect(Math.abs(wavelength / ((2 * Math.PI * speed * speed) / g) - 1)).toBeLessThan(0.05);
    const along = (degrees) =>
      range(30, 15 * speed, 0.2).map((s) => astern(s, s * Math.tan((degrees * Math.PI) / 180)));
    expect(highest(world, along(16))).toBeGreaterThan(highest(world, along(0)));
    expect(highest(world, along(19.5))).toBe(0);
    // Along the hull's side, the bow wave stands clear, and below the stagnation head.
    const bowWave = Math.max(...range(0, 2, 0.1).map((s) => sampleWater(world, astern(s, 0.7)).height));
    expect(bowWave).toBeGreaterThan(0.05);
    expect(bowWave).toBeLessThan((speed * speed) / (2 * g));
    expect(sampleWater(world, astern(-2)).height).toBe(0);
  });

  test('lasts for 15 s after its body has gone, and then leaves no state', async () => {
    const world = await lake(6);
    world.step(300);
    world.remove('boat');
    const track = range(5, 30, 0.5).map((x) => [x, 0]);
    world.step(15 * 60);
    expect(highest(world, track)).toBeGreaterThan(0.005);
    world.step(10 * 60);
    expect([highest(world, track), world.snapshot().resources.wakes]).toEqual([0, []]);
  });

  test('follows a turn, without a step in the surface', async () => {
    const world = await lake(5);
    for (let tick = 0; tick < 720; tick++) {
      const angle = Math.min(Math.max(tick / 60 - 2, 0) / 4, Math.PI / 2);
      world.set('boat', { body: { velocity: [5 * Math.cos(angle), 0, 5 * Math.sin(angle)] } });
      world.step();
    }
    expect(
      highest(
        world,
        range(22, 34, 0.5).map((z) => [30, z]),
      ),
    ).toBeGreaterThan(0.03);
    expect(
      highest(
        world,
        range(55, 65, 0.5).map((x) => [x, 0]),
      ),
    ).toBe(0);
    for (const aside of [-8, -3, 3, 8]) {
      const heights = range(0, Math.PI / 2, 2e-4).map(
        (angle) =>
          sampleWater(world, [10 + (20 + aside) * Math.sin(angle), 20 - (20 + aside) * Math.cos(angle)]).height,
      );
      expect(Math.max(...heights.slice(1).map((height, index) => Math.abs(height - heights[index])))).toBeLessThan(
        0.005,
      );
    }
  });

  test('rocks a float that it reaches, and does not lift the body that makes it', async () => {
    const world = await lake(5, { density: 500, waterDrag: [0, 1, 1], lockRotation: true });
    const [near, far] = [6, 60].map((z) =>
      world.spawn({
        transform: { position: [20, 0, z] },
        shape: { kind: 'sphere', radius: 0.25 },
        body: { density: 500 },
      }),
    );
    const moved = [0, 0, 0];
    for (let tick = 0; tick < 720; tick++) {
      world.step();
      for (const [index, id] of [near, far, 'boat'].entries())
        moved[index] = Math.max(moved[index], Math.abs(world.get(id, 'transform').position[1]));
    }
    expect(moved[0]).toBeGreaterThan(0.04);
    expect(Math.max(moved[1], moved[2])).toBeLessThan(0.005);
  });

  test('is not left by what drifts with the waves, flies over the water or runs deep under it', async () => {
    for (const y of [1, -30]) {
      const world = await lake(5, { type: 'kinematic' }, y);
      world.step(240);
      expect(
        highest(
          world,
          range(0, 20, 0.5).map((x) => [x, 0]),
        ),
      ).toBeLessThan(1e-4);
    }
    const world = await createWorld();
    world.spawn({ water: { sea: { windSpeed: 15 } } });
    world.spawn({ shape: { kind: 'sphere' }, body: { density: 500 } });
    world.step(40 * 60);
    expect(waterBodies(world)[0].wakes).toEqual([]);
  });

  test('is rewound, is in snapshots, and goes on from a checkpoint in another world', async () => {
    const world = await lake(6);
    world.step(200);
    const [checkpoint, other] = [world.checkpoint(), await createWorld()];
    world.step(100);
    const [hash, sample] = [world.hash(), sampleWater(world, [20, 2])];
    expect(sample.height).not.toBe(0);
    expect(sampleWater(readSnapshot(world.snapshot()), [20, 2])).toEqual(sample);
    other.restore(checkpoint);
    other.step(100);
    world.seek(150);
    world.step(150);
    expect([world.hash(), other.hash(), sampleWater(other, [20, 2])]).toEqual([hash, hash, sample]);
  });
});
