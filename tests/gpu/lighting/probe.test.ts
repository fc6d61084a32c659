import { createSnapshot, encodeHdr, loadScene } from 'reprise';
import { expect, test } from 'vitest';
import { folder } from '../../components/files.ts';
import {
  at,
  blackSky,
  centroid,
  changedPlaces,
  errorOf,
  glowing,
  pixel,
  placesWhere,
  sharedRenderer,
  still,
  uniformSky,
} from '../pictures.ts';

const { renderer, hdr } = await sharedRenderer({ width: 16, height: 16 });
const ball = (position, color) => at(position, { shape: { kind: 'sphere', radius: 1 }, material: glowing(color) });
const probe = (entities, position = [0, 0, 0], more = {}) =>
  renderer.captureProbe(still(entities), position, { width: 96, ...more });

test('a probe has each thing at its longitude and latitude, and no seam', async () => {
  const offsets = [
    [4, 0, 0],
    [3, 3, 3],
    [-2, -3, 1],
    [0, 1, -4],
  ];
  for (const [x, y, z] of offsets) {
    const panorama = await probe([blackSky, ball([x + 7, y + 8, z + 9], [5, 0, 0])], [7, 8, 9]);
    const [column, row] = centroid(placesWhere(panorama, ([red]) => red > 2.5));
    expect(Math.abs(column - 96 * (Math.atan2(z, x) / (2 * Math.PI) + 0.5))).toBeLessThan(0.6);
    expect(Math.abs(row - (48 * Math.acos(y / Math.hypot(x, y, z))) / Math.PI)).toBeLessThan(0.6);
  }
  const { width, height, data } = await probe([uniformSky([0.25, 0.5, 2])]);
  expect([width, height, renderer.width]).toEqual([96, 48, 16]);
  expect(data.every((value, index) => Math.abs(value - [0.25, 0.5, 2, 1][index % 4]) < 1e-5)).toBe(true);
});

test('water and effects are in it, unless it is told not to see them', async () => {
  const scene = [
    uniformSky([1, 1, 1]),
    { water: { preset: 'ocean' } },
    at([5, 6, 0], { explosion: { burst: 'air', startTime: -0.1 } }),
  ];
  const [all, dry, clear] = [
    await probe(scene, [0, 2, 0]),
    await probe(scene, [0, 2, 0], { sees: { water: false } }),
    await probe(scene, [0, 2, 0], { sees: { smoke: false } }),
  ];
  expect(pixel(dry, 10, 40)).toEqual(pixel(dry, 10, 5).map((value) => expect.closeTo(value, 4)));
  expect(pixel(all, 10, 40)[0]).toBeLessThan(0.3);
  const [column] = centroid(changedPlaces(all, clear, 0.5));
  expect(Math.abs(column - 48)).toBeLessThan(4);
});

test('saved and loaded as a sky, it shows what was there', async () => {
  const panorama = await probe([uniformSky([0.01, 0.02, 0.03]), ball([0, 1, 2], [3, 2, 1])]);
  const scene = { entities: [{ sky: { kind: 'map', src: 'probe.hdr' } }] };
  const world = await loadScene(scene, { ...folder({ 'probe.hdr': encodeHdr(panorama) }), physics: false });
  const toward = async (target) => pixel(await hdr(world, { position: [0, 0, 0], target }));
  expect(errorOf(await toward([0, 1, 2]), [3, 2, 1])).toBeLessThan(0.02);
  expect(errorOf(await toward([0, 1, -2]), [0.01, 0.02, 0.03])).toBeLessThan(0.02);
  world.dispose();
});

test('bad input is refused by name', async () => {
  const empty = createSnapshot({ time: 0, entities: [] });
  await expect(renderer.captureProbe(empty, [0, 0])).rejects.toThrow(/position/);
  await expect(renderer.captureProbe(empty, [0, 0, 0], { width: 1e5 })).rejects.toThrow(/options\.width/);
  expect(() => encodeHdr({ width: 1, height: 1, data: new Uint8Array(4) })).toThrow(/RGBA floats/);
});
