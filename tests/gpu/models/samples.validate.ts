import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createWorld, measureModel } from 'reprise';
import { expect, test } from 'vitest';
import { dataPath } from '../../reference-data.ts';
import { sharedRenderer } from '../pictures.ts';
import { compareWithRays } from '../rays.ts';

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
  const { covered, wrong } = compareWithRays(await depth(world, camera), world, camera, 0.001 * size);
  expect(covered).toBeGreaterThan(500);
  expect(wrong).toBeLessThan(0.01);
});
