import { loadScene } from 'reprise';
import { expect, test } from 'vitest';
import { folder } from '../../components/files.ts';
import { pixel, placesWhere, sharedRenderer } from '../pictures.ts';
import { compareWithRays } from '../rays.ts';

const { renderer, depth, ids, normals } = await sharedRenderer({ plantSamples: 0 });
const [size, heightScale] = [2000, 200];
const hills = (x, z) => 0.5 + 0.3 * Math.sin(x / 170) * Math.cos(z / 130) + 0.02 * Math.sin(x / 23 + z / 31);

function land(side) {
  const metres = (index) => (index / (side - 1) - 0.5) * size;
  const heights = new Uint16Array(side * side).map((_, at) =>
    Math.round(0xffff * hills(metres(at % side), metres(Math.floor(at / side)))),
  );
  const shape = { kind: 'terrain', src: 'land.r16', size: [size, size], heightScale };
  const files = folder({ 'land.r16': new Uint8Array(heights.buffer) });
  return loadScene({ entities: [{ shape, material: {} }] }, { ...files, physics: false });
}

// Neither side is a whole number of tiles.
const [coarse, fine] = [await land(500), await land(2000)];
const overview = { position: [0, 400, 900], target: [0, 0, 400], fov: 40 };

test('sixteen times the heights take about as many tiles, and none that is out of view', async () => {
  const tilesOf = async (world, camera) => {
    await depth(world, camera);
    return renderer.diagnostics.counts.terrainTiles;
  };
  expect(await tilesOf(fine, overview)).toBeLessThan(1.5 * (await tilesOf(coarse, overview)));
  expect(await tilesOf(fine, { position: [0, 900, 0], target: [0, 2000, 1] })).toBe(0);
});

test('it is drawn within a pixel of where rays meet it, with the slopes of its formula', async () => {
  const camera = { position: [0, 900, 0], target: [0, 0, 0], up: [0, 0, -1], orthoHeight: 320 };
  expect(compareWithRays(await depth(fine, camera), fine, camera, 320 / 64)).toEqual({ covered: 96 * 64, wrong: 0 });
  const wrong = placesWhere(await normals(fine, camera), ([across, up], [column, row]) => {
    const [x, z] = [5 * (column - 47.5), 5 * (row - 31.5)];
    return Math.abs(-across / up - heightScale * (hills(x + 0.5, z) - hills(x - 0.5, z))) > 0.02;
  });
  expect(wrong).toEqual([]);
});

test('no crack shows between tiles, and what was drawn before does not change the picture', async () => {
  const from = (x) => ({ position: [x, heightScale * hills(x, 0) + 30, 0], target: [x + 60, 40, -60], fov: 30 });
  const first = await depth(fine, from(0));
  for (const x of [-700, -310, 45, 420]) expect(placesWhere(await ids(fine, from(x)), (id) => id === 0)).toEqual([]);
  expect(await depth(fine, from(0))).toEqual(first);
});

test('a crater in it is drawn where rays meet it, and a rewind fills it in', async () => {
  const ground = heightScale * hills(0, 0);
  const camera = { position: [0, ground + 30, 0], target: [0, 0, 0], up: [0, 0, -1], orthoHeight: 20 };
  const before = await depth(fine, camera);
  fine.step();
  fine.spawn({ transform: { position: [0, ground, 0] }, explosion: { chargeMass: 500, crater: true } });
  fine.step(2);
  renderer.configure({ sparks: false });
  const after = await depth(fine, camera);
  expect(pixel(after) - pixel(before)).toBeGreaterThan(1);
  expect(compareWithRays(after, fine, camera, 20 / 64).wrong).toBe(0);
  fine.seek(0);
  expect(await depth(fine, camera)).toEqual(before);
});
