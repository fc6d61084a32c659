import { readdir, readFile } from 'node:fs/promises';
import { readCamera } from 'reprise';
import { loadSceneFile } from 'reprise/node';
import { expect, test } from 'vitest';
import { sceneFiles } from '../../demos/sources/files.ts';

const files = await sceneFiles();

test('demos/scenes holds what demos/sources makes; `npm run gallery -- --scenes-only` writes it', async () => {
  expect((await readdir('demos/scenes')).sort()).toEqual(Object.keys(files).sort());
  for (const [name, content] of Object.entries(files))
    expect((await readFile(`demos/scenes/${name}`)).equals(Buffer.from(content)), name).toBe(true);
});

test.each(Object.keys(files).filter((name) => name.endsWith('.json')))('%s has a camera, and rewinds', async (name) => {
  const world = await loadSceneFile(`demos/scenes/${name}`);
  expect(readCamera(world).position).toHaveLength(3);
  world.step(100);
  const hash = world.hash();
  world.step(100);
  world.seek(100);
  expect(world.hash()).toBe(hash);
  world.dispose();
});
