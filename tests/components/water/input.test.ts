import { createWorld, flowStateOf, generateWaves, RepriseError, sampleWater, waterBodies } from 'reprise';
import { expect, test } from 'vitest';

test.each([
  ['ocean', 0.2],
  ['pool', 0.04],
  ['calmLake', 0.01],
])('the preset %s, with a longest wave of %d m, has none shorter than a wave may be', async (preset, maxWavelength) => {
  const world = await createWorld({ physics: false });
  world.spawn({ water: { preset, spectrum: { maxWavelength, maxAmplitude: 1e-4 } } });
  world.step();
  const lengths = waterBodies(world)[0].waves.map(({ wavenumber }) => (2 * Math.PI) / wavenumber);
  expect(Math.max(...lengths)).toBeCloseTo(maxWavelength, 12);
  expect(Math.min(...lengths)).toBeCloseTo(0.01, 12);
  expect(Math.abs(sampleWater(world, [0, 0]).height)).toBeLessThanOrEqual(lengths.length * 1e-4);
});

test('waves that are generated can be spawned, however short', async () => {
  const world = await createWorld({ physics: false });
  expect(() => world.spawn({ water: { waves: generateWaves({ maxWavelength: 0.1 }) } })).not.toThrow();
});

test.each([waterBodies, flowStateOf])('%o refuses a snapshot in place of its reader', async (read) => {
  const snapshot = (await createWorld({ physics: false })).snapshot();
  expect(() => read(snapshot, 1)).toThrow(RepriseError);
  expect(() => read(snapshot, 1)).toThrow('readSnapshot()');
});
