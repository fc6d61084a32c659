import { expect, test } from 'vitest';
import { vec3 } from '../../../engine/math/index.ts';
import { findSun } from '../../../importers/images/sun.ts';

const towards = vec3.normalize([-0.6, 0.5, 0.02]);

/** A sky of radiance 1, with a von Mises-Fisher lobe that gives `irradiance` and is about `spread` radians wide. */
function panorama(irradiance, spread, width = 512, height = width / 2) {
  const data = new Float32Array(4 * width * height).map((_, at) => {
    const longitude = ((((at >> 2) % width) + 0.5) / width - 0.5) * 2 * Math.PI;
    const polar = ((Math.floor((at >> 2) / width) + 0.5) / height) * Math.PI;
    const direction = [Math.sin(polar) * Math.cos(longitude), Math.cos(polar), Math.sin(polar) * Math.sin(longitude)];
    return 1 + (irradiance / (2 * Math.PI * spread ** 2)) * Math.exp((vec3.dot(direction, towards) - 1) / spread ** 2);
  });
  return { width, height, data };
}

test.each([0.008, 0.025])('a sun %d radians wide is found across the seam, with its light', (spread) => {
  const { direction, irradiance } = findSun(panorama(20, spread));
  expect(vec3.distance(direction, towards)).toBeLessThan(0.001);
  // What is under the ceiling stays with the sky.
  expect(irradiance[1]).toBeGreaterThan(0.95 * 20);
  expect(irradiance[1]).toBeLessThan(1.001 * 20);
});

test.each([
  ['an even sky', 0, 0.01],
  ['a broad glow', 20, 0.3],
  ['a faint lamp', 0.1, 0.008],
])('%s has no sun', (_, irradiance, spread) => {
  expect(findSun(panorama(irradiance, spread))).toBeUndefined();
});
