import { expect, test } from 'vitest';
import { layBricks } from '../../../gpu/smoke/bricks.ts';
import { workloads } from '../../bench/workloads.ts';
import { at, difference, sharedRenderer, whiteSky } from '../pictures.ts';

const { renderer, color } = await sharedRenderer({ width: 96, height: 54, sparks: false });
/** In levels of 255, over red, green and blue. */
const meanError = (first, second) => (difference(first, second) * 4) / 3;

test('default settings are within 7 levels of a full-resolution march of 64 steps', async () => {
  const { loaded, camera } = workloads().find(({ name }) => name === 'smoke screen');
  // The middle of the benchmark's picture, at the scale of 1600 × 900. All of it is smoke.
  const middle = { ...camera, fov: 3.2 };
  const usual = await color(loaded, middle);
  renderer.configure({ volumeDownsample: 1, marchSteps: 64 });
  const reference = await color(loaded, middle);
  renderer.configure({ volumeDownsample: 4, marchSteps: 8 });
  expect(meanError(usual, reference)).toBeLessThan(7);
  expect(meanError(await color(loaded, middle), reference)).toBeGreaterThan(7);
});

test('a cloud takes fewer voxels from further off, and does not jump when their count changes', async () => {
  const scene = [whiteSky, at([0, 0, 0], { explosion: { burst: 'air', seed: 7, startTime: -2 } })];
  const from = async (distance) => ({
    picture: await color(scene, { position: [0, 1.3, distance], target: [0, 1.3, 0], fov: 8 }),
    voxels: renderer.diagnostics.counts.voxels,
  });
  let [near, far] = [20, 29];
  let [nearer, further] = [await from(near), await from(far)];
  expect(further.voxels).toBeLessThan(nearer.voxels);
  expect(meanError(nearer.picture, further.picture)).toBeGreaterThan(3);
  while (far - near > 0.005) {
    const middle = (near + far) / 2;
    const seen = await from(middle);
    if (seen.voxels === nearer.voxels) [near, nearer] = [middle, seen];
    else [far, further] = [middle, seen];
  }
  expect(meanError(nearer.picture, further.picture)).toBeLessThan(0.5);
});

test('bricks hold their clouds, lie within the atlas, and share no texel', () => {
  const clouds = Array.from({ length: 60 }, (_, index) => ({
    low: [-1.4, -1.4 - (index % 7), -1.4 - (index % 3)],
    high: [1.4 + (index % 4), 1.4, 1.4],
    detail: 0.15 + 0.02 * (index % 11),
    voxels: 0,
  }));
  const { bricks, size } = layBricks(clouds);
  expect(bricks).toHaveLength(clouds.length);
  const overlap = (one, other) =>
    [0, 1, 2].every(
      (axis) =>
        one.corner[axis] < other.corner[axis] + 4 * other.blocks[axis] &&
        other.corner[axis] < one.corner[axis] + 4 * one.blocks[axis],
    );
  for (const [index, brick] of bricks.entries()) {
    expect(bricks.filter((other) => overlap(brick, other))).toEqual([brick]);
    for (const axis of [0, 1, 2]) {
      const texelOf = (point) => (brick.headPlace[axis] + point[axis] * brick.perLength[axis]) * size[axis];
      const end = brick.corner[axis] + 4 * brick.blocks[axis];
      expect(texelOf(clouds[index].low)).toBeGreaterThan(brick.corner[axis] + 0.499);
      expect(texelOf(clouds[index].high)).toBeLessThan(end - 0.499);
      expect(end).toBeLessThanOrEqual(size[axis]);
    }
  }
});
