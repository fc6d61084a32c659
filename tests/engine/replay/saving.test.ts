import { defineComponent, field, loadCheckpoint, saveCheckpoint, saveReplay } from 'reprise';
import { expect, test } from 'vitest';
import { World } from '../../../engine/world.ts';
import { createGame, createStill } from '../kernel.ts';

test('a replay whose saving is broken off leaves no recorder on the world', async () => {
  const world = await createGame();
  world.step(10);
  const onProgress = () => {
    throw new Error('cancelled');
  };
  expect(() => saveReplay(world, { onProgress })).toThrow('cancelled');
  expect([world.tick, World.partsOf(world).history.watchers.size]).toEqual([10, 0]);
});

test("a checkpoint's file is saved even if this world has another of that name", async () => {
  const options = {
    components: [defineComponent({ name: 'sign', fields: { src: field.asset(['text']) } })],
    assetTypes: [{ type: 'text', extensions: ['.txt'], decode: async (bytes) => ({ first: bytes[0] }) }],
  };
  const [source, world, reader] = await Promise.all([1, 2, 3].map(() => createStill(options)));
  await source.load('a.txt', Uint8Array.of(1));
  await world.load('a.txt', Uint8Array.of(2));
  const id = source.spawn({ sign: { src: 'a.txt' } });
  world.restore(source.checkpoint());
  reader.restore(await loadCheckpoint(reader, saveCheckpoint(world)));
  expect([reader.hash(), reader.view(id, 'sign').src.first]).toEqual([source.hash(), 1]);
  expect((await reader.load('a.txt')).first).toBe(2);
});
