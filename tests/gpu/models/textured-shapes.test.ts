import { loadScene } from 'reprise';
import { expect, test } from 'vitest';
import { folder, png } from '../../components/files.ts';
import { at, blackSky, errorOf, floor, matt, pixel, sharedRenderer, whiteSky } from '../pictures.ts';

const { hdr, ids } = await sharedRenderer();
const image = (colorAt) =>
  png(
    Array.from({ length: 32 }, (_, y) => Array.from({ length: 32 }, (__, x) => colorAt(x >> 4, y >> 4))),
    { type: 'rgba' },
  );
const files = folder({
  // Red on the right, and green at the bottom.
  'quarters.png': image((right, bottom) => [255 * right, 255 * bottom, 0, 255]),
  'half.png': image((right) => (right ? [0, 0, 0, 0] : [255, 188, 0, 255])),
  'tilted.png': image(() => [218, 128, 218, 255]),
});
const open = (...entities) => loadScene({ entities }, { ...files, physics: false });
const front = { position: [0, 0, 9], target: [0, 0, 0], orthoHeight: 2 };
const above = { position: [0, 9, 0], target: [0, 0, 0], up: [0, 0, -1], orthoHeight: 2 };
const textured = { texture: 'quarters.png', specular: 0 };
/** The quarter of the image that is seen at four places, each `reach` pixels from the middle along both axes. */
const quartersSeen = (picture, reach = 16) =>
  [0, 1, 2, 3]
    .map((at) => pixel(picture, 48 + (at & 1 ? reach : -reach), 32 + (at & 2 ? reach : -reach)))
    .map(([red, green]) => Math.round(red) + 2 * Math.round(green));

test.each([
  [{ kind: 'box', halfExtents: [1, 1, 0.2] }, front],
  [{ kind: 'box', halfExtents: [1, 0.2, 1] }, above],
  [{ kind: 'sphere', radius: 1 }, front],
  [{ kind: 'capsule', radius: 0.8, halfHeight: 0.5 }, front],
  [{ kind: 'cylinder', radius: 1, halfHeight: 1 }, front],
  [{ kind: 'terrain', size: [2, 2], heights: Array(2).fill([0, 0]) }, above],
])('a texture fits %j, upright and not mirrored', async (shape, camera) => {
  expect(quartersSeen(await hdr(await open(whiteSky, { shape, material: textured }), camera))).toEqual([0, 1, 2, 3]);
});

test('with a size it repeats, and on a plane it stays put as the camera moves', async () => {
  const material = { ...textured, textureSize: [1, 1] };
  const wall = await hdr(await open(whiteSky, { shape: { kind: 'box', halfExtents: [1, 1, 1] }, material }), front);
  expect([quartersSeen(wall, 8), quartersSeen(wall, 24)]).toEqual([
    [3, 2, 1, 0],
    [0, 1, 2, 3],
  ]);
  const ground = await open(whiteSky, floor(material));
  const moved = (x) => hdr(ground, { ...above, position: [x, 9, 0], target: [x, 0, 0] });
  expect(quartersSeen(await moved(5000), 8)).toEqual([0, 1, 2, 3]);
  expect(quartersSeen(await moved(5000.5), 8)).toEqual([1, 0, 3, 2]);
});

test('what is transparent in it is a hole, and a normal texture tilts the light', async () => {
  const shape = { kind: 'box', halfExtents: [1, 1, 0.01] };
  const seen = await ids(await open({ shape, material: { texture: 'half.png' } }), front);
  expect([pixel(seen, 32) > 0, pixel(seen, 64) > 0]).toEqual([true, false]);
  const material = { ...matt([1, 1, 1]), normalTexture: 'tilted.png' };
  const sun = { sun: { direction: [1, 0, 1], intensity: Math.PI } };
  expect(pixel(await hdr(await open(blackSky, sun, { shape, material }), front))[0]).toBeCloseTo(1, 1);
});

test('decals paint their own textures, with their tops towards −Z, and leave what is transparent', async () => {
  const decal = (x, texture) => at([x, 0, 0], { decal: { texture, halfExtents: [0.45, 0.5, 0.45] } });
  const world = await open(whiteSky, floor(matt([0.2, 0.2, 0.2])), decal(0, 'quarters.png'), decal(1, 'half.png'));
  const picture = await hdr(world, above);
  expect(quartersSeen(picture, 7)).toEqual([0, 1, 2, 3]);
  expect(errorOf(pixel(picture, 73).slice(0, 2), [1, 0.5])).toBeLessThan(0.06);
  expect(errorOf(pixel(picture, 87), [0.2, 0.2, 0.2])).toBeLessThan(0.03);
});
