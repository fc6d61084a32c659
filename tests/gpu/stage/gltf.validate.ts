import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createWorld, measureModel, raycast } from 'reprise';
import { cameraRay } from 'reprise/gpu';
import { expect, test } from 'vitest';
import { dataPath } from '../../reference-data.ts';
import { pixel, placesWhere, sharedRenderer } from '../pictures.ts';

const folder = dataPath('gltf');
const models = readdirSync(folder, { recursive: true }).filter((name) => /\.(glb|gltf)$/.test(name));
const { depth } = await sharedRenderer({ width: 192, height: 128 });

// A ray cast meets either side of a triangle, so a model that was drawn inside out would show its far side.
test.each(models)('%s is drawn where rays meet it', async (name) => {
  const src = join(folder, name);
  const world = await createWorld({ physics: false });
  const { min, max } = measureModel(await world.load(src)).bounds;
  world.spawn({ shape: { kind: 'mesh', src } });
  const size = Math.hypot(...max.map((high, axis) => high - min[axis]));
  const target = max.map((high, axis) => (high + min[axis]) / 2);
  const camera = { position: target.map((part, axis) => part + [0.5, 0.4, 1][axis] * size), target, orthoHeight: size };
  const picture = await depth(world, camera);
  const expected = (x, y) => {
    const { origin, direction } = cameraRay(camera, 192, 128, x + 0.5, y + 0.5);
    return raycast(world, origin, direction, 3 * size)?.distance ?? Infinity;
  };
  const covered = placesWhere(picture, (_, [x, y]) => expected(x, y) < Infinity);
  const wrong = covered.filter(([x, y]) => Math.abs(pixel(picture, x, y) - expected(x, y)) > 0.001 * size);
  expect(covered.length).toBeGreaterThan(500);
  expect(wrong.length / covered.length).toBeLessThan(0.01);
});
