import {
  flowStateOf,
  generateWaves,
  loadScene,
  maxWaveHeight,
  RepriseError,
  readSnapshot,
  resolveWater,
  sampleWater,
  sampleWaterBatch,
  waterAt,
  waterBodies,
} from 'reprise';
import { expect, test } from 'vitest';
import { scatter, turned } from '../../queries/water/seas.ts';
import { at, box, expectNear, testWorld } from '../../systems/things.ts';

test('the presets have their published figures', () => {
  const ocean = resolveWater({ preset: 'ocean' });
  expect(ocean).toMatchObject({ shape: 'ocean', absorption: [0.45, 0.07, 0.035], scattering: [0.02, 0.045, 0.07] });
  expect(ocean.waves).toHaveLength(16);
  expect([ocean.waves[0].wavelength, ocean.waves[15].wavelength, ocean.waves[0].amplitude]).toEqual([24, 0.8, 0.3]);
  expect(resolveWater({})).toEqual({ ...ocean, preset: undefined, waves: [] });
  expect(resolveWater({ preset: 'pool' })).toMatchObject({ shape: 'rectangle', halfExtents: [5, 2.5], depth: 1.5 });
  expect(resolveWater({ preset: 'calmLake' }).absorption).toEqual([0.55, 0.11, 0.2]);
  expect(resolveWater({ preset: 'murkyPond' }).scattering).toEqual([0.35, 0.42, 0.22]);
  expect(resolveWater(ocean)).toEqual(ocean);
  expect(maxWaveHeight({ waves: [{ amplitude: 0.25 }, { amplitude: 0.5 }] })).toBe(0.75);
});

test('a preset fills only what was not given, through sets, scenes and checkpoints', async () => {
  const world = await testWorld();
  const id = world.spawn({ water: { preset: 'ocean', depth: 2, spectrum: { waveCount: 3 } } });
  const before = world.checkpoint();
  world.set(id, { water: { preset: 'pool' } });
  const copy = await loadScene({ entities: [{ water: world.get(id, 'water') }] }, { physics: false });
  for (const reader of [world, copy, readSnapshot(structuredClone(world.snapshot()))]) {
    const [pool] = waterBodies(reader);
    expect(pool).toMatchObject({ shape: 'rectangle', depth: 2, absorption: [0.38, 0.055, 0.02] });
    expect(pool.waves).toHaveLength(3);
    expect(pool.maxHeight).toBeLessThan(0.02);
  }
  world.set(id, { water: { depth: null } });
  expect(waterBodies(world)[0].depth).toBe(1.5);
  world.restore(before);
  expect(waterBodies(world)[0]).toMatchObject({ shape: 'ocean', depth: 2 });
});

test('a spectrum is seeded, ordered and capped', () => {
  const spectrum = {
    seed: 7,
    waveCount: 32,
    windAngleRadians: Math.PI / 2,
    directionSpreadRadians: 0.4,
    randomness: 1,
  };
  const waves = generateWaves(spectrum);
  expect(generateWaves(spectrum)).toEqual(waves);
  expect(generateWaves({ ...spectrum, seed: 8 })).not.toEqual(waves);
  expectNear(waves[0].direction, [0, -1], 1e-12);
  for (const [index, wave] of waves.slice(1).entries()) {
    expect(wave.wavelength).toBeLessThan(waves[index].wavelength);
    expect(wave.amplitude).toBeLessThan(waves[index].amplitude);
    expect(wave.steepness).toBeGreaterThan(waves[index].steepness);
    expect(-wave.direction[1]).toBeGreaterThanOrEqual(Math.cos(0.4));
  }
  const sum = (list) => list.reduce((total, wave) => total + wave.steepness, 0);
  expect(sum(waves)).toBeLessThanOrEqual(1);
  expect(sum(waves)).toBeCloseTo(1, 9);
  expect(sum(generateWaves({ ...spectrum, maxSteepnessSum: 32 }))).toBeGreaterThan(2);
  expect(generateWaves({ waveCount: 1, maxAmplitude: 0 })).toMatchObject([{ wavelength: 24, amplitude: 0 }]);
});

test.each([
  ['ocean', 0.2],
  ['pool', 0.04],
  ['calmLake', 0.01],
])('the preset %s, with a longest wave of %d m, has none shorter than a wave may be', async (preset, maxWavelength) => {
  const world = await testWorld({ physics: false });
  world.spawn({ water: { preset, spectrum: { maxWavelength, maxAmplitude: 1e-4 } } });
  world.step();
  const lengths = waterBodies(world)[0].waves.map(({ wavenumber }) => (2 * Math.PI) / wavenumber);
  expect(Math.max(...lengths)).toBeCloseTo(maxWavelength, 12);
  expect(Math.min(...lengths)).toBeCloseTo(0.01, 12);
  expect(Math.abs(sampleWater(world, [0, 0]).height)).toBeLessThanOrEqual(lengths.length * 1e-4);
});

test('waves that are generated can be spawned, however short', async () => {
  const world = await testWorld({ physics: false });
  expect(() => world.spawn({ water: { waves: generateWaves({ maxWavelength: 0.1 }) } })).not.toThrow();
});

test.each([
  [{ waves: Array(33).fill({}) }, /water\.waves .*32/],
  [{ waves: [{ steepness: 1.5 }] }, /water\.waves\[0\]\.steepness is 1\.5/],
  [{ waves: [], spectrum: {} }, /has both/],
  [{ spectrum: { minWavelength: 9, maxWavelength: 3 } }, /minWavelength is 9.*at most maxWavelength/],
  [{ preset: 'lake' }, /did you mean "calmLake"/],
  [{ halfExtents: [0, 1] }, /water\.halfExtents/],
  [{ rippleDirection: [0, 0] }, /water\.rippleDirection/],
])('bad water is refused alike with and without a world: %#', async (water, message) => {
  const world = await testWorld({ physics: false });
  expect(() => resolveWater(water)).toThrow(message);
  expect(() => world.spawn({ water })).toThrow(message);
  expect(world.query()).toEqual([]);
});

test("a rectangle and its waves turn with the entity, and timeOffset moves the water's clock", () => {
  const water = { shape: 'rectangle', halfExtents: [20, 2], waves: [{ wavelength: 10, amplitude: 0.1 }] };
  const transform = { position: [100, 5, 0], rotation: turned(Math.PI / 2) };
  const canal = waterAt({ transform, water }, 1);
  expect(sampleWater(canal, [100, -3.951]).height).toBeCloseTo(5.1, 5);
  expect(sampleWater(canal, [102 - 1e-9, -3.951]).height).toBeCloseTo(5, 9);
  expect(sampleWater(canal, [103, 0])).toMatchObject({ inside: false, wet: false, height: -Infinity, depth: 0 });
  const offset = waterAt({ transform, water: { ...water, timeOffset: 1 } });
  expect(sampleWater(offset, [100, 7])).toEqual(sampleWater(canal, [100, 7]));
});

test('a pair picks the highest water, and a triple the one that holds it or the nearest below', async () => {
  const world = await testWorld();
  const [tank, sea, roof] = [
    [5, 'rectangle'],
    [0, 'ocean'],
    [10, 'rectangle'],
  ].map(([y, shape]) => world.spawn({ ...at(0, y, 0), water: { shape } }));
  expect(sampleWater(world, [0, 0])).toMatchObject({ water: roof, height: 10, bed: 8, depth: 2, submerged: false });
  expect(sampleWater(world, [9, 0]).water).toBe(sea);
  const found = [20, 9, 7, 4, 1, -50].map((y) => sampleWater(world, [0, y, 0]));
  expect(found.map(({ water }) => water)).toEqual([roof, roof, tank, tank, sea, sea]);
  expect(found.map(({ submerged }) => submerged)).toEqual([false, true, false, true, false, true]);
  world.remove(sea);
  expect(sampleWater(world, [0, 1, 0]).inside).toBe(false);
});

test('a body with dryInside keeps the hull of its shapes dry, wherever it is', async () => {
  const world = await testWorld();
  world.spawn({ water: {} });
  const boat = world.spawn({ transform: { position: [10, 0, 0], rotation: turned(Math.PI / 2) }, body: {} });
  const [port] = [-1, 1].map((side) => world.spawn({ parent: boat, ...box([0, 0, side], [3, 0.5, 0.05]) }));
  const wetAt = (...point) => sampleWater(world, point).wet;
  expect(wetAt(10, -0.2, 2.5)).toBe(true);
  world.set(boat, { body: { dryInside: true } });
  expect([wetAt(10, -0.2, 2.5), wetAt(12.5, -0.2, 0), wetAt(10, -0.6, 0), wetAt(10, 0)]).toEqual([
    false,
    true,
    true,
    true,
  ]);
  expect(sampleWater(readSnapshot(world.snapshot()), [10, -0.2, 0])).toMatchObject({ inside: true, wet: false });
  world.set(port, at(0, 0, 0.5));
  expect([wetAt(10, -0.2, 2.5), wetAt(10.7, -0.2, 3.5)]).toEqual([true, true]);
  world.set(port, { shape: { halfExtents: [4, 0.5, 0.3] } });
  expect(wetAt(10.7, -0.2, 3.5)).toBe(false);
  world.set(boat, { transform: { scale: [0.5, 1, 1] } });
  expect(wetAt(10.7, -0.2, 3.5)).toBe(true);
});

test.each([2, 3])('a batch of %d numbers a point equals single samples', (size) => {
  const pool = waterAt({ water: { preset: 'pool' } }, 2);
  const points = scatter(40, 5).map(([x, z]) => (size === 2 ? [x, z] : [x, x / 3, z]));
  const singles = points.map((point) => sampleWater(pool, point));
  const expected = Object.fromEntries(
    Object.keys(singles[0]).map((name) => [name, Float64Array.from(singles.flatMap((sample) => sample[name]))]),
  );
  const out = Object.fromEntries(
    Object.entries(expected).map(([name, { length }]) => [name, new Float64Array(length)]),
  );
  sampleWaterBatch(pool, Float64Array.from(points.flat()), out, size);
  expect(out).toEqual(expected);
});

test('bad points and arrays are refused', () => {
  const sea = waterAt({ water: {} });
  for (const point of [[1], [0, Number.NaN], ['1', 2], [1, 2, 3, 4], undefined])
    expect(() => sampleWater(sea, point)).toThrow(/point is .*\[x, z\] or \[x, y, z\]/);
  expect(() => sampleWater({}, [0, 0])).toThrow(/world is/);
  expect(() => sampleWaterBatch(sea, [0, 0, 1], {})).toThrow(/2 numbers for each point/);
  expect(() => sampleWaterBatch(sea, [0, 0], { normal: [0] })).toThrow(/out\.normal\.length is 1.*at least 3/);
  expect(() => sampleWaterBatch(sea, [0, 0], { heights: [0] })).toThrow(/did you mean "height"/);
});

test.each([waterBodies, flowStateOf])('%o refuses a snapshot in place of its reader', async (read) => {
  const snapshot = (await testWorld({ physics: false })).snapshot();
  expect(() => read(snapshot, 1)).toThrow(RepriseError);
  expect(() => read(snapshot, 1)).toThrow('readSnapshot()');
});
