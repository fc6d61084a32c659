import { beforeEach, describe, expect, test } from 'vitest';
import { mat4d } from 'wgpu-matrix';
import { difference, pixel } from '../pictures.ts';
import { blast, draw, effects, fromAbove, gray, light, plain, pond, resetSettings } from './guest.ts';
import { lookAt, project, quad } from './host.ts';

beforeEach(resetSettings);

describe("the host's shadow", () => {
  const sun = { direction: [0, 1, 0], intensity: 3 };
  const fromSun = { size: [32, 32], viewMatrix: lookAt([0, 30, 0], [0, 0, 0], [0, 0, -1]) };
  const standard = { projectionMatrix: mat4d.ortho(-20, 20, -20, 20, 1, 25) };

  /** That of a roof over the quarter where X and Z are positive. */
  async function shadowOf(lens) {
    const { viewMatrix, projectionMatrix, viewport } = { ...fromSun, ...lens };
    const { depth } = await draw({ ...fromSun, ...lens }, [quad([10, 12, 10], [10, 0, 0], [0, 0, 10], gray)]);
    return { map: depth, cascades: [{ matrix: mat4d.multiply(projectionMatrix, viewMatrix), viewport }] };
  }

  test.each([
    ['standard', standard],
    ['reversed', { reversed: true, projectionMatrix: mat4d.ortho(-20, 20, -20, 20, 60, 1) }],
    ['upside down in an atlas', { ...standard, yDirection: 'down', viewport: { x: 16, y: 4, width: 16, height: 16 } }],
  ])('falls on water, from a map that is %s', async (_, lens) => {
    const host = { ...fromAbove, yDirection: lens.yDirection, light: { sun } };
    const murky = [pond({ scattering: [0.3, 0.3, 0.3], absorption: [1, 1, 1], roughness: 0.01 })];
    const [lit, shaded] = [
      await draw(host, [], murky),
      await draw({ ...host, sunShadow: await shadowOf(lens) }, [], murky),
    ];
    const shareAt = (x, z) =>
      pixel(shaded, ...project(host, [x, 0, z]))[0] / pixel(lit, ...project(host, [x, 0, z]))[0];
    expect([shareAt(-5, 5), shareAt(5, -5), shareAt(-5, -5)]).toEqual([1, 1, 1]);
    expect(shareAt(5, 5)).toBeLessThan(0.6);
  });

  test("leaves smoke as if no sun shone, and the smoke's own shadow does not darken it again", async () => {
    effects.configure({ sparks: false, flashLight: false });
    const host = { ...plain, viewMatrix: lookAt([10, 7, 22], [10, 2, 10]) };
    const seen = (more) =>
      draw({ ...host, ...more }, [quad([10, 0, 10], [8, 0, 0], [0, 0, 8], gray)], [blast([10, 3, 10], 1.5)]);
    const [sunless, sunny] = [await seen({ light: { ambient: light.ambient } }), { light: { ...light, sun } }];
    const shaded = await seen({ ...sunny, sunShadow: await shadowOf(standard) });
    expect(difference(shaded, sunless)).toBeLessThan(0.05 * difference(await seen(sunny), sunless));
  });
});
