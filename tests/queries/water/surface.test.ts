import fc from 'fast-check';
import { createSnapshot, math, readSnapshot, sampleWater, waterAt, waterBodies } from 'reprise';
import { expect, test } from 'vitest';
import { bisect } from '../../bisect.ts';
import { at, expectNear, flatTerrain, heightsOf, testWorld } from '../../systems/things.ts';
import { drawn, gravity, scatter, turned } from './seas.ts';

const swell = { wavelength: 10, amplitude: 0.2, steepness: 0.3 };

/** The x of the crest near `guess`, where the slope changes sign. */
const crestNear = (sea, guess) => bisect((x) => sampleWater(sea, [x, 0]).normal[0], guess - 2, guess + 2);

test('a 10 m wave travels at 3.95 m/s, and a 1 m wave at 1.25 m/s', async () => {
  const world = await testWorld();
  world.spawn({ water: { waves: [swell] } });
  expect(crestNear(world, 0.3)).toBeCloseTo(0, 5);
  world.step(60);
  expect(crestNear(world, 3)).toBeCloseTo(3.95, 2);
  const short = waterAt({ water: { waves: [{ wavelength: 1, amplitude: 0.01 }] } }, 0.2);
  expect(sampleWater(short, [0.25, 0]).height).toBeCloseTo(0.01, 7);
  expect(sampleWater(short, [0.79, 0]).height).toBeLessThan(0);
});

test('a crest has the height, orbital speed and compression of a Gerstner wave', () => {
  const crest = sampleWater(waterAt({ water: { waves: [{ ...swell, direction: [0, -2] }] } }), [7, 0]);
  const k = (2 * Math.PI) / 10;
  expect(crest.height).toBeCloseTo(0.2, 10);
  expect(crest.compression).toBeCloseTo(0.7, 10);
  expectNear(crest.velocity, [0, 0, (-0.3 / k) * Math.sqrt(gravity * k)], 1e-10);
  expectNear(crest.normal, [0, 1, 0], 1e-10);
});

const beach = (x, z) => -2 + 0.2 * x + 0.05 * z;
const beachTerrain = {
  ...at(0, -2, 0),
  shape: {
    kind: 'terrain',
    size: [80, 80],
    heights: heightsOf(5, 5, (row, column) => 2 + beach(column * 20 - 40, row * 20 - 40)),
  },
};
const beachPlane = {
  transform: { position: [0, -2, 0], rotation: math.quat.between([0, 1, 0], math.vec3.normalize([-0.2, 1, -0.05])) },
  shape: { kind: 'plane' },
};
const ocean = { water: { preset: 'ocean' } };
const pool = { transform: { position: [1, 3, -1], rotation: turned(0.6) }, water: { preset: 'pool' } };
const causes = [
  { ...at(1, -0.5, 2), explosion: { startTime: 2 } },
  { ...at(-1, 0, 0), hit: { onWater: true, energy: 1e5, startTime: 2.5 } },
];

test.each([
  ['an ocean', [ocean], undefined, 30],
  ['a turned pool', [pool], undefined, 6],
  ['an ocean over a sloping terrain', [ocean, beachTerrain], beach, 15],
  ['an ocean over a sloping plane', [ocean, beachPlane], beach, 15],
  ['rings in the shallows', [ocean, beachPlane, ...causes], beach, 9],
])('samples lie on the surface that the formula draws: %s', (_, entities, bed, half) => {
  const reader = readSnapshot(createSnapshot({ time: 3.7, entities }));
  expect(waterBodies(reader)[0].rings).toHaveLength(entities.length > 2 ? 2 : 0);
  let [checked, uninverted] = [0, 0];
  for (const [x, z] of scatter(300, half)) {
    const point = drawn(reader, [x, z], bed);
    const sample = sampleWater(reader, [point[0], point[2]]);
    if (!sample.wet) continue;
    checked++;
    expect(Math.abs(sample.height - point[1])).toBeLessThan(1e-7);
    const tangent = (dx, dz) =>
      math.vec3.scale(
        math.vec3.subtract(drawn(reader, [x + dx, z + dz], bed), drawn(reader, [x - dx, z - dz], bed)),
        5e4,
      );
    const across = math.vec3.cross(tangent(0, 1e-5), tangent(1e-5, 0));
    expectNear(sample.normal, math.vec3.normalize(across), 1e-5);
    expect(sample.compression).toBeCloseTo(across[1], 4);
    uninverted = Math.max(uninverted, Math.abs(sample.height - drawn(reader, [point[0], point[2]], bed)[1]));
  }
  expect(checked).toBeGreaterThan(80);
  expect(uninverted).toBeGreaterThan(1e-5);
});

test('velocity is the motion of the drawn surface', () => {
  const [before, now, after] = [-1e-5, 0, 1e-5].map((shift) =>
    readSnapshot(createSnapshot({ time: 5 + shift, entities: [ocean, beachPlane] })),
  );
  for (const rest of scatter(50, 6)) {
    const [x, , z] = drawn(now, rest, beach);
    const motion = math.vec3.subtract(drawn(after, rest, beach), drawn(before, rest, beach));
    expectNear(sampleWater(now, [x, z]).velocity, math.vec3.scale(motion, 5e4), 1e-5);
  }
});

const part = fc.integer({ min: 0, max: 1000 }).map((count) => count / 1000);
const someWaves = fc.array(fc.tuple(part, part, part, part), { minLength: 1, maxLength: 32, size: 'large' });

test.each([1, 3])('with steepness summing to %d, samples stay finite and within the sums', (sum) => {
  const holds = (parts, aligned) => {
    const total = parts.reduce((all, [, , , share]) => all + share + 0.01, 0);
    const waves = parts.map(([angle, length, height, share]) => ({
      direction: aligned ? [1, 0] : [Math.cos(7 * angle), Math.sin(7 * angle)],
      wavelength: 0.5 + 30 * length,
      amplitude: height,
      steepness: Math.min((sum * (share + 0.01)) / total, 1),
    }));
    const reader = readSnapshot(createSnapshot({ time: 0, entities: [{ water: { waves } }] }));
    const add = (of) => waves.reduce((all, wave) => all + of(wave, (2 * Math.PI) / wave.wavelength), 1e-6);
    const speeds = add(({ amplitude, steepness }, k) => Math.sqrt(gravity * k) * Math.max(amplitude, steepness / k));
    // All crests meet at the origin, which is where the cusp is.
    for (const rest of [[0, 0], ...scatter(8, 1e-3), ...scatter(8, 0.3), ...scatter(8, 20)]) {
      const [x, y, z] = drawn(reader, rest);
      const { height, normal, velocity, compression } = sampleWater(reader, [x, z]);
      expect(Math.abs(height)).toBeLessThanOrEqual(add(({ amplitude }) => amplitude));
      expect(Math.hypot(...velocity)).toBeLessThanOrEqual(speeds);
      expect(Math.hypot(...normal)).toBeCloseTo(1, 9);
      expect(Number.isFinite(compression)).toBe(true);
      if (sum === 1) expect(Math.abs(height - y)).toBeLessThan(1e-3);
    }
  };
  fc.assert(fc.property(someWaves, fc.boolean(), holds), { seed: 4, numRuns: 60, endOnFailure: true });
});

test('far from the origin and after weeks, the surface is as smooth as at the start', () => {
  /** The greatest third difference over 1 mm steps, which is nearly all rounding. */
  const roughness = (heightAt) => {
    const heights = Array.from({ length: 200 }, (_, index) => heightAt(index / 1024));
    return Math.max(
      ...heights.slice(3).map((d, at) => Math.abs(d - 3 * heights[at + 2] + 3 * heights[at + 1] - heights[at])),
    );
  };
  const heightAt = (x, time) => sampleWater(waterAt(ocean, time), [x, x]).height;
  const [far, late] = [5e6, 6 * 7 * 86400];
  for (const [x, time] of [
    [0, 0],
    [far, late],
  ]) {
    expect(roughness((step) => heightAt(x + step, time))).toBeLessThan(2e-7);
    expect(roughness((step) => heightAt(x, time + step))).toBeLessThan(2e-7);
  }
  expect(roughness((step) => heightAt(Math.fround(far + 2 * step), late))).toBeGreaterThan(1e-3);
  const k = (2 * Math.PI) / 10;
  const sine = waterAt({ water: { waves: [{ ...swell, steepness: 0 }] } }, late);
  expect(sampleWater(sine, [far + 1, 0]).height).toBeCloseTo(0.2 * Math.cos(k - Math.sqrt(gravity * k) * late), 7);
});

test('waves are as given over a floor 1.5 m down, and die over shallows without baring the bed', async () => {
  const world = await testWorld();
  const sea = world.spawn({ water: { waves: [swell] } });
  const floor = world.spawn({ ...at(0, -1.5, 0), shape: { kind: 'plane' } });
  expect(sampleWater(world, [0, 0])).toMatchObject({ height: 0.2, bed: -1.5, depth: 1.7 });
  world.set(floor, at(0, -0.1, 0));
  expect(sampleWater(world, [0, 0]).height).toBeLessThan(0.02);
  world.set(floor, { shape: { formsBed: false } });
  expect(sampleWater(world, [0, 0])).toMatchObject({ height: 0.2, bed: -Infinity, depth: Infinity });
  world.spawn(beachPlane);
  world.set(sea, { water: { waves: null, spectrum: { maxAmplitude: 1 } } });
  for (const [x, z] of scatter(500, 12)) expect(sampleWater(world, [x, z]).wet || beach(x, z) > -0.01).toBe(true);
  expect(sampleWater(world, [20, 0])).toMatchObject({ inside: true, wet: false, depth: 0, normal: [0, 1, 0] });
});

test('a crater deepens the water, and a rewind fills it in', async () => {
  const world = await testWorld();
  world.spawn({ ...at(0, 0.2, 0), water: {} });
  world.spawn(flatTerrain(20, 40));
  const before = world.checkpoint();
  expect(sampleWater(world, [0, 0]).depth).toBeCloseTo(0.2);
  world.spawn({ ...at(0, 0, 0), explosion: { chargeMass: 10, crater: true } });
  world.step();
  expect(sampleWater(world, [0, 0]).depth).toBeGreaterThan(0.5);
  expect(sampleWater(readSnapshot(world.snapshot()), [0, 0])).toEqual(sampleWater(world, [0, 0]));
  world.restore(before);
  expect(sampleWater(world, [0, 0]).depth).toBeCloseTo(0.2);
});
