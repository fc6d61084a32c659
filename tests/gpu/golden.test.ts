// `REPRISE_UPDATE=1 npx vitest run tests/gpu/golden` draws the pictures again.
import { loadScene } from 'reprise';
import { readPng } from 'reprise/node';
import { comparePictures, matchers } from 'reprise/testing';
import { expect, test } from 'vitest';
import { at, box, floor, matt, sharedRenderer, uniformSky } from './pictures.ts';

expect.extend(matchers);
const { renderer, color } = await sharedRenderer({ width: 480, height: 270 });

/** Levels, and the share of pixels that may be further off. SwiftShader and lavapipe agree within it. */
const allowed = { tolerance: 10, share: 0.002 };

// Most scenes share a sky, whose maps are then made once.
const daylight = [uniformSky([0.25, 0.4, 0.7]), { sun: { direction: [-0.7, 0.5, 0.4] } }];
const yard = [...daylight, floor(matt([0.2, 0.18, 0.15]))];
const view = (position, target, fov = 50) => ({ position, target, fov });
const burst = (more) => at([0, 0.3, 0], { explosion: { chargeMass: 3, seed: 1, ...more } });
const ocean = { water: { preset: 'ocean' } };
const ball = (position, radius, material) => at(position, { shape: { kind: 'sphere', radius }, material });
const heights = Array.from({ length: 9 }, (_, row) =>
  Array.from({ length: 9 }, (__, column) => 40 + Math.max(3 - row, 0) * (25 + 14 * ((column * 5) % 3))),
);

/** The control is the scene with the settings `off`, or else without its last entity. */
const features = {
  shadows: {
    entities: [
      ...yard,
      box([-2, 1, 0], [1, 1, 0.3], { surface: 'masonry' }),
      box([0.3, 0.5, 1], [0.5, 0.5, 0.5], { surface: 'planks' }),
      ball([2, 0.7, 0], 0.7, { color: [0.9, 0.7, 0.3], metallic: 1, roughness: 0.3 }),
    ],
    camera: view([1, 3, 5], [0, 0.5, 0], 40),
    off: { shadows: false },
  },
  terrain: {
    entities: [
      ...daylight,
      at([0, -40.5, -200], {
        shape: { kind: 'terrain', size: [600, 600], heights },
        material: { surface: 'highland' },
      }),
      {
        shape: {
          kind: 'terrain',
          size: [120, 120],
          heights: [
            [0, 0],
            [0, 0],
          ],
        },
      },
    ],
    camera: view([0, 1.2, 0], [0, 1.4, -9]),
    off: { plantSamples: 0 },
  },
  explosion: { entities: [...yard, burst()], time: 0.3, camera: view([0, 2, 8], [0, 1.8, 0]) },
  sparks: {
    entities: [...yard, burst()],
    time: 0.5,
    camera: view([0, 3, 16], [0, 4, 0]),
    off: { sparks: false },
  },
  smoke: { entities: [...yard, burst()], time: 3, camera: view([0, 3, 11], [0, 3, 0]) },
  stylized: { entities: [...yard, burst({ style: 'stylized' })], time: 0.3, camera: view([0, 2, 7], [0, 1.2, 0]) },
  fire: {
    entities: [...yard, { fire: { size: 1, seed: 1, startTime: -4 } }],
    camera: view([0, 1.5, 4.5], [0, 1.5, 0]),
  },
  gunfire: {
    entities: [...yard, at([-2, 1, 0], { projectile: { velocity: [90, 0, 0], mass: 14, diameter: 0.1, seed: 1 } })],
    time: 0.04,
    camera: view([-1.6, 1.1, 1.8], [-0.9, 1, 0]),
  },
  ocean: { entities: [...daylight, ocean], camera: view([0, 3, 0], [-9, 0.5, 5]) },
  'under-water': {
    entities: [
      ...daylight,
      floor(matt([0.5, 0.45, 0.3]), -3),
      box([0, -2.4, -4], [0.6, 0.6, 0.6], matt([0.6, 0.1, 0.1])),
      ocean,
    ],
    camera: view([1, -1.6, 0], [0, -1.4, -4], 70),
  },
  flow: {
    entities: [
      ...yard,
      box([0.5, 0.4, 0], [0.3, 0.4, 0.3], matt([0.6, 0.1, 0.1])),
      at([0, 0.8, 0], {
        water: { preset: 'calmLake', shape: 'rectangle', halfExtents: [4, 2], depth: 1 },
        flow: { cellSize: 0.1, edges: 'closed', initial: { level: [[0.7, -1, -1]] } },
      }),
    ],
    time: 0.8,
    camera: view([3, 3, 3.5], [0, 0, 0]),
  },
  bounce: {
    entities: [
      ...daylight,
      floor(matt([0.8, 0.8, 0.8])),
      box([1.6, 1.2, 0], [0.1, 1.2, 2], matt([0.8, 0.05, 0.05])),
      box([0, 1.2, -2], [1.7, 1.2, 0.1], matt([0.8, 0.8, 0.8])),
      box([0.4, 2.5, -1], [1.3, 0.1, 1.1], matt([0.8, 0.8, 0.8])),
      at([-1.2, 0.5, -1.4], { probeGrid: { spacing: [1.1, 1.3, 1.3], counts: [3, 2, 3] } }),
    ],
    camera: view([-1.5, 1.2, 3], [0.5, 1.2, -1]),
  },
  sky: {
    entities: [{ sun: { direction: [-0.5, 0.25, -0.8] } }, { sky: { clouds: 0.55 } }],
    camera: view([0, 0, 0], [0, 0.45, -1]),
  },
};

async function pictureOf({ entities, time = 0, camera }) {
  const world = await loadScene({ entities }, { physics: false });
  world.step(Math.round(time * world.tickRate));
  const picture = await color(world, camera);
  world.dispose();
  return picture;
}

test.each(Object.entries(features))('%s looks as it did, and not with the feature left out', async (name, feature) => {
  const path = `tests/gpu/golden/${name}.png`;
  await expect(await pictureOf(feature)).toMatchPicture(path, allowed);
  renderer.configure(feature.off ?? {});
  const control = await pictureOf(feature.off ? feature : { ...feature, entities: feature.entities.slice(0, -1) });
  expect(comparePictures(control, await readPng(path), allowed).share).toBeGreaterThan(2 * allowed.share);
});
