import { createSnapshotReceiver, createSnapshotSender } from 'reprise';
import { test } from 'vitest';
import { createStill, expectRefusal } from './kernel.ts';

test('a world in place of its snapshot, and an event in place of its message, are refused by name', async () => {
  const world = await createStill();
  const send = createSnapshotSender();
  expectRefusal(world, () => send(world), 'world.snapshot()');
  expectRefusal(world, () => createSnapshotReceiver()({ data: send(world.snapshot()) }), 'message is { data:');
});
