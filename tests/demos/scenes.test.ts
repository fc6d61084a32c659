import { readdirSync } from 'node:fs';
import { readCamera, sampleWater } from 'reprise';
import { loadSceneFile } from 'reprise/node';
import { expect, test } from 'vitest';

test.each(readdirSync('demos/scenes').filter((name) => name.endsWith('.json')))(
  '%s has a camera, and rewinds',
  async (name) => {
    const world = await loadSceneFile(`demos/scenes/${name}`);
    expect(readCamera(world).position).toHaveLength(3);
    // The town is for a GPU.
    const ticks = name === 'town.json' ? 2 : 100;
    world.step(ticks);
    const hash = world.hash();
    world.step(ticks);
    world.seek(ticks);
    expect(world.hash()).toBe(hash);
    world.dispose();
  },
);

test('in the showcase, the shell lets out a flood that carries the stores off and puts out the fires', async () => {
  const world = await loadSceneFile('demos/scenes/dam.json');
  const [drum, fires] = [world.find('drum 1'), [world.find('fire 1'), world.find('fire 2')]];
  const downstream = () => world.get(drum, 'transform').position[2];
  world.step(90);
  const start = downstream();
  expect(sampleWater(world, [0, -5]).wet).toBe(false);
  world.step(390);
  expect(sampleWater(world, [0, -5]).depth).toBeGreaterThan(0.3);
  expect(downstream() - start).toBeGreaterThan(5);
  for (const id of fires) expect(world.get(id, 'fire').dousedAge).toBeGreaterThan(0);
  expect(world.query('body').length).toBeGreaterThanOrEqual(50);
  world.dispose();
});
