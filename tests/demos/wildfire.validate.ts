import { burnAt } from 'reprise';
import { loadSceneFile } from 'reprise/node';
import { expect, test } from 'vitest';

test('the grass fire sets off the depot, and stops at the stream', async () => {
  const world = await loadSceneFile('demos/scenes/wildfire.json', { record: false });
  const owners = [];
  while (world.time < 34) {
    world.step();
    for (const { type, owner } of world.events) if (type === 'explosion') owners.push(world.nameOf(owner));
  }
  expect(owners).toContain('drum 0');
  for (const z of [-4, 0, 4])
    expect([11, 22].map((x) => burnAt(world, 'prairie', [x, 0, z]) !== undefined)).toEqual([true, false]);
  world.dispose();
});
