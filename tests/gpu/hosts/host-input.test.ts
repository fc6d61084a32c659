import { describe, expect, test } from 'vitest';
import { mat4d } from 'wgpu-matrix';
import { viewportIn } from '../../../gpu/core/viewport.ts';
import { hostView } from '../../../gpu/hosts/neutral/host-view.ts';
import { SurroundingsReader } from '../../../gpu/hosts/neutral/surroundings.ts';

describe('a projection', () => {
  const viewOf = (projectionMatrix) =>
    hostView({ viewMatrix: mat4d.identity(), projectionMatrix }, { x: 0, y: 0, width: 64, height: 64 }, 8192);
  const orthographic = mat4d.ortho(-1, 3, -3, 1, 0.1, 50);
  const perspective = mat4d.frustum(-0.05, 0.15, -0.15, 0.05, 0.1, 50);
  const shear = (x, y) => [1, 0, 0, 0, 0, 1, 0, 0, x, y, 1, 0, 0, 0, 0, 1];

  test('may be off centre', () => {
    for (const lens of [orthographic, perspective]) expect(() => viewOf(lens)).not.toThrow();
  });

  test.each([
    [0.35, 0],
    [0, 0.35],
  ])('is refused if it slants parallel rays, or moves the eye, by %d and %d', (x, y) => {
    expect(() => viewOf(mat4d.multiply(orthographic, shear(x, y)))).toThrow(/not oblique/);
    expect(() => viewOf(mat4d.translate(perspective, [x, y, 0]))).toThrow(/not oblique/);
  });
});

test('a viewport with a bad corner is refused for that, and not for its size', () => {
  const size = { width: 8, height: 8 };
  expect(() => viewportIn(size, { width: 4, height: 4 })).toThrow(/viewport.x is missing/);
  expect(() => viewportIn(size, { width: 4, height: 4, x: 0, y: 20 })).toThrow(/viewport.y is 20/);
  expect(() => viewportIn(size, { width: 4, height: 4, x: 5, y: 0 })).toThrow(/viewport.width is 4.* 0 to 3 /);
});

describe('a panorama', () => {
  const surrounds = new SurroundingsReader(8192);

  test('has no radiance below 0', () => {
    const panorama = { width: 1, height: 2, data: Float32Array.of(-0.01, 1, 1, 1, 2, -3, 2, 1) };
    const { data } = surrounds.read('ambient', { panorama }).build();
    expect([...data]).toEqual([0, 1, 1, 1, 2, 0, 2, 1]);
  });

  test('that is null is left out', () => {
    const color = [0.1, 0.2, 0.3];
    expect(surrounds.read('sky', { color, panorama: null }).build()).toEqual(surrounds.read('sky', { color }).build());
  });
});
