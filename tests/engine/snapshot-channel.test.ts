import { createSnapshotReceiver, createSnapshotSender, readSnapshot } from 'reprise';
import { expect, test } from 'vitest';
import { contents, createStill, expectRefusal } from './kernel.ts';

test('a channel sends each asset once', async () => {
  const world = await createStill();
  world.spawn({ name: 'hero', mover: {}, tag: {} });
  const [send, receive] = [createSnapshotSender(), createSnapshotReceiver()];
  const sent = [[[1, 2]], [[1, 2]], [[3]], [[1, 2]]].map((cells) => {
    world.set(1, { tag: { cells } });
    const message = structuredClone(send(world.snapshot()));
    expect(contents(readSnapshot(receive(message)))).toEqual(contents(world));
    return Object.keys(message.snapshot.assets).length;
  });
  expect(sent).toEqual([1, 0, 1, 0]);
  expect(() => createSnapshotReceiver()(send(world.snapshot()))).toThrow('which this receiver did not get');
});

test('a world in place of its snapshot, and an event in place of its message, are refused by name', async () => {
  const world = await createStill();
  const send = createSnapshotSender();
  expectRefusal(world, () => send(world), 'world.snapshot()');
  expectRefusal(world, () => createSnapshotReceiver()({ data: send(world.snapshot()) }), 'message is { data:');
});
