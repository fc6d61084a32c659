import { readdirSync } from 'node:fs';
import { saveReplay } from 'reprise';
import { loadSceneFile } from 'reprise/node';
import { verifyReplay } from 'reprise/testing';
import { expect, test } from 'vitest';

const scenes = readdirSync('demos/scenes').filter((name) => name.endsWith('.json'));

test.each(scenes)('%s is recorded, and verified with a rewind of every tick', async (name) => {
  const world = await loadSceneFile(`demos/scenes/${name}`);
  // The town is for a GPU, and this is all on the CPU.
  world.step(Math.round((name === 'town.json' ? 2 : world.duration) * world.tickRate));
  expect((await verifyReplay(saveReplay(world)))?.message).toBeUndefined();
  world.dispose();
});
