import { math } from 'reprise';
import { expect, test } from 'vitest';
import { changedPlaces, sharedRenderer, whiteSky } from '../pictures.ts';

const { renderer, hdr } = await sharedRenderer();

const level = [0, 0];

/** How many pixels plants change, with the ground and the camera turned together. */
async function plantedAt(radians, shape) {
  const rotation = math.quat.fromAxisAngle([0, 0, 1], radians);
  const turned = (vector) => math.quat.rotate(rotation, vector);
  const scene = [whiteSky, { transform: { rotation }, shape }];
  const camera = { position: turned([0, 3, 3]), target: [0, 0, 0], up: turned([0, 1, 0]), fov: 30 };
  renderer.configure({ plantSamples: 0 });
  const bare = await hdr(scene, camera);
  renderer.configure({ plantSamples: 4 });
  return changedPlaces(await hdr(scene, camera), bare, 0.005).length;
}

test.each([{ kind: 'plane' }, { kind: 'terrain', size: [40, 40], heights: [level, level] }])(
  'grass stands as thickly on a tilted $kind as on a level one',
  async (shape) => {
    const expected = await plantedAt(0, shape);
    expect(expected).toBeGreaterThan(0.1 * 96 * 64);
    expect((await plantedAt(0.4, shape)) / expected).toBeCloseTo(1, 1);
  },
);
