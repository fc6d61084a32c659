import { deserialize, serialize } from 'node:v8';
import { changes, createSnapshotReceiver, createSnapshotSender, createWorld, readSnapshot } from 'reprise';
import { expect, test } from 'vitest';
import { png } from '../components/files.ts';
import { createStill, expectRefusal } from './kernel.ts';

test('a channel sends what has changed, and the rest keeps its identity', async () => {
  const world = await createStill();
  const cells = Array(4).fill([1, 2, 3, 4]);
  for (let index = 0; index < 5000; index++) world.spawn({ mover: {}, tag: index < 9 ? { cells } : undefined });
  const [send, receive] = [createSnapshotSender(), createSnapshotReceiver()];
  const pass = () => {
    const bytes = serialize(send(world.snapshot()));
    const snapshot = receive(deserialize(bytes));
    for (const name of ['mover', 'tag']) expect(readSnapshot(snapshot).get(2, name)).toEqual(world.get(2, name));
    return { size: bytes.length, snapshot };
  };
  const first = pass();
  world.set(2, { mover: { speed: 7 } });
  const second = pass();
  // One page of 128 rows, of 4 doubles each, against 5,000 rows.
  expect(second.size).toBeLessThan(3 * 128 * 4 * 8);
  expect(first.size).toBeGreaterThan(5000 * 4 * 8);
  expect(changes(first.snapshot, second.snapshot)).toEqual([2]);
  expect(second.snapshot.tables.tag).toBe(first.snapshot.tables.tag);
  expect(() => createSnapshotReceiver()(send(world.snapshot()))).toThrow('which this receiver did not get');
});

test('a file is sent once, even if its entity goes and comes back', async () => {
  const world = await createWorld({ physics: false });
  const row = Array.from({ length: 200 }, (_, column) => (column * 7) % 256);
  await world.load('hills.png', png(Array(200).fill(row)));
  const [send, receive] = [createSnapshotSender(), createSnapshotReceiver()];
  const hasHeights = [true, true, false, true].map((isThere) => {
    for (const id of world.query()) world.remove(id);
    if (isThere) world.spawn({ name: 'land', shape: { kind: 'terrain', src: 'hills.png' } });
    const bytes = serialize(send(world.snapshot()));
    expect(readSnapshot(receive(deserialize(bytes))).view('land', 'shape')).toEqual(world.view('land', 'shape'));
    return bytes.includes(Uint8Array.from(row));
  });
  expect(hasHeights).toEqual([true, false, false, false]);
});

test('a world in place of its snapshot, and an event in place of its message, are refused by name', async () => {
  const world = await createStill();
  const send = createSnapshotSender();
  expectRefusal(world, () => send(world), 'world.snapshot()');
  expectRefusal(world, () => createSnapshotReceiver()({ data: send(world.snapshot()) }), 'message is { data:');
});
