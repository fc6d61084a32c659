import { loadReplay, saveReplay } from 'reprise';
import { expect, test } from 'vitest';
import { testWorld } from '../things.ts';
import { checkRandomEdits, fairground } from './fairground.ts';

test('a restore at every tick of a scene with every feature equals the straight run', async () => {
  const [world, fresh] = [await fairground(), await testWorld()];
  const [checkpoints, hashes, types] = [[], [], new Set()];
  const [ticks, ahead] = [90, 12];
  for (let tick = 0; tick <= ticks + ahead; tick++) {
    checkpoints.push(structuredClone(world.checkpoint()));
    hashes.push(world.hash());
    world.step();
    for (const { type } of world.events) types.add(type);
  }
  expect([...types]).toEqual(expect.arrayContaining(['contact', 'separate', 'enter', 'exit', 'break', 'blast']));
  for (let tick = 0; tick <= ticks; tick++) {
    fresh.restore(checkpoints[tick]);
    fresh.step(ahead);
    expect(fresh.hash(), `from tick ${tick}`).toBe(hashes[tick + ahead]);
  }
  const replay = await loadReplay(saveReplay(world));
  replay.seek(world.tick);
  expect(replay.hash()).toBe(world.hash());
});

test.each([1, 2, 3])('restores amid random edits equal the straight run: seed %d', (seed) =>
  checkRandomEdits(seed, 120),
);
