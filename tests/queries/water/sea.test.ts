import { createWorld, resolveWater, sampleWater, sampleWaterBatch, waterAt, waterBodies } from 'reprise';
import { describe, expect, test } from 'vitest';

const g = 9.81;

/** Hasselmann et al. 1973: the significant height by numerical integration, and the peak period. */
function jonswap(windSpeed, fetch) {
  const alpha = 0.076 * (windSpeed ** 2 / (g * fetch)) ** 0.22;
  const peak = 22 * Math.cbrt((g * g) / (windSpeed * fetch));
  let variance = 0;
  for (let w = peak / 4; w < 30 * peak; w += peak / 200) {
    const r = Math.exp(-((w - peak) ** 2) / (2 * ((w < peak ? 0.07 : 0.09) * peak) ** 2));
    variance += (alpha * g * g * w ** -5 * Math.exp(-1.25 * (peak / w) ** 4) * 3.3 ** r * peak) / 200;
  }
  return { height: 4 * Math.sqrt(variance), period: (2 * Math.PI) / peak };
}

/** What a gauge at each of 24 places would find in 100 periods. The peak is the mean frequency under S⁵ (Read 1986). */
async function measure(sea, period) {
  const [count, seconds, gauges] = [400, period / 4, 24];
  const world = await createWorld({ physics: false, record: false });
  const id = world.spawn({ water: { sea } });
  const points = Array.from({ length: 2 * gauges }, (_, index) => 977 * index * index);
  const rows = Array.from({ length: count }, (_, step) => {
    const height = new Float64Array(gauges);
    world.set(id, { water: { timeOffset: step * seconds } });
    sampleWaterBatch(world, points, { height });
    return height;
  });
  const all = rows.flatMap((row) => [...row]);
  const mean = all.reduce((a, b) => a + b) / all.length;
  let [moment, total] = [0, 0];
  // Records of 20 periods resolve 5%, which smooths over the sea's separate waves.
  for (let w = 0.5; w < 1.9; w += 0.01) {
    let power = 0;
    for (let gauge = 0; gauge < gauges; gauge++)
      for (let first = 0; first < count; first += 80) {
        let [re, im] = [0, 0];
        for (let step = 0; step < 80; step++) {
          re += (rows[first + step][gauge] - mean) * Math.cos((w * step * Math.PI) / 2);
          im += (rows[first + step][gauge] - mean) * Math.sin((w * step * Math.PI) / 2);
        }
        power += re * re + im * im;
      }
    moment += w * power ** 5;
    total += power ** 5;
  }
  return {
    height: 4 * Math.sqrt(all.reduce((sum, y) => sum + (y - mean) ** 2, 0) / all.length),
    period: period / (moment / total),
  };
}

describe('a sea', () => {
  test.each([
    [4, 5e3, 1],
    [10, 1e5, 2],
    [20, 3e5, 3],
  ])("of %d m/s over %d m has its spectrum's significant height and peak period", async (windSpeed, fetch, seed) => {
    const expected = jonswap(windSpeed, fetch);
    const { height, period } = await measure({ windSpeed, fetch, seed }, expected.period);
    expect(Math.abs(height / expected.height - 1)).toBeLessThan(0.05);
    expect(Math.abs(period / expected.period - 1)).toBeLessThan(0.05);
  });

  test('has the height and the period of its swell in a calm, and without one is flat', async () => {
    const { height, period } = await measure({ windSpeed: 0, swell: 2, swellPeriod: 12 }, 12);
    expect(Math.abs(height / 2 - 1)).toBeLessThan(0.05);
    expect(Math.abs(period / 12 - 1)).toBeLessThan(0.05);
    expect(sampleWater(waterAt({ water: { preset: 'ocean', sea: { windSpeed: 0 } } }, 3), [1, 2]).height).toBe(0);
  });

  test('runs with the wind', async () => {
    const world = await createWorld({ physics: false });
    world.spawn({ water: { sea: { windAngleRadians: Math.PI / 2 } } });
    const [x, z] = waterBodies(world)[0].surf.direction;
    expect(Math.abs(x)).toBeLessThan(0.2);
    expect(z).toBeLessThan(0);
  });

  test('does not jump as the wind rises, however late', () => {
    const heightAt = (windSpeed, seed = 1) =>
      sampleWater(waterAt({ water: { sea: { windSpeed, seed } } }, 1e6), [3, 4]).height;
    for (let wind = 10; wind < 12; wind += 0.02)
      expect(Math.abs(heightAt(wind + 0.02) - heightAt(wind))).toBeLessThan(0.05);
    expect(Math.abs(heightAt(10, 2) - heightAt(10))).toBeGreaterThan(0.05);
  });

  test('is refused beside other waves, and resolves to a valid component', () => {
    expect(() => resolveWater({ sea: {}, waves: [{}] })).toThrow('one of water.sea and water.waves');
    expect(() => resolveWater({ sea: {}, spectrum: {} })).toThrow('one of water.sea and water.spectrum');
    const whole = resolveWater({ preset: 'calmLake', sea: {} });
    expect(resolveWater(whole)).toEqual(whole);
  });
});
