import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createPlayer } from '../../../engine/player.ts';
import { extendReplay } from '../../../engine/replay/open.ts';
import { readReplay } from '../../../engine/replay/replay.ts';
import { readReplayStream } from '../../../engine/replay/stream.ts';
import { createGame } from '../kernel.ts';
import { gameScene, openGame, playGame, recordInMemory } from './games.ts';

const { bytes, hashes } = await playGame(130, { keyframeInterval: 50 });

async function* piecesOf(all, size) {
  for (let at = 0; at < all.length; at += size) yield all.subarray(at, at + size);
}

async function collect(stream) {
  const replays = [];
  for await (const replay of readReplayStream(stream)) replays.push(replay);
  return replays;
}

test.each([1, 97, 1e6])('in pieces of %i bytes, a follower has every tick as it comes', async (size) => {
  let player;
  const ends = [];
  for await (const replay of readReplayStream(ReadableStream.from(piecesOf(bytes, size)))) {
    if (player) await extendReplay(player.world, replay);
    else player = createPlayer(await openGame(replay));
    player.update(10);
    expect([player.world.tick, player.world.hash()]).toEqual([replay.lastTick, hashes[replay.lastTick]]);
    ends.push([replay.lastTick, replay.isComplete]);
  }
  expect(ends.at(-1)).toEqual([130, true]);
  expect(ends.length > 4).toBe(size < 1e6);
  expect(player.world.recording.calls).toEqual(readReplay(bytes).calls);
  for (const tick of [101, 50, 3]) {
    player.world.seek(tick);
    expect(player.world.hash()).toBe(hashes[tick]);
  }
});

test('a follower ends as the recorded world does, through late inputs, calls and restores', async () => {
  const elsewhere = await createGame({ seed: 'elsewhere' }, gameScene);
  const action = fc.tuple(fc.constantFrom('step', 'step', 'late', 'spawn', 'save', 'load', 'leave'), fc.nat(25));
  await fc.assert(
    fc.asyncProperty(fc.array(action, { minLength: 6, maxLength: 12 }), async (actions) => {
      const world = await createGame({}, gameScene);
      const { recorder, written } = recordInMemory(world, { keyframeInterval: 10 });
      let saved = world.checkpoint();
      async function* live() {
        for (const [kind, amount] of actions) {
          if (kind === 'late') world.input('a', { push: amount }, Math.max(world.tick - amount, world.confirmedTick));
          if (kind === 'spawn') world.spawn({ mover: { speed: amount } });
          if (kind === 'save') saved = world.checkpoint();
          if (kind === 'load') world.restore(saved);
          if (kind === 'leave' && amount < 8) world.restore(elsewhere.checkpoint());
          world.step(amount);
          recorder.flush();
          yield* written.splice(0);
        }
        recorder.finish();
        yield* written;
      }
      let follower;
      for await (const replay of readReplayStream(live())) {
        if (follower) await extendReplay(follower, replay);
        else follower = await openGame(replay);
        follower.seek(replay.lastTick);
        expect(follower.hash()).toBe(replay.hashAt(replay.lastTick) ?? follower.hash());
      }
      expect([follower.tick, follower.hash()]).toEqual([world.tick, world.hash()]);
    }),
    { seed: 1, numRuns: 12 },
  );
});

test('a stream that breaks off gives what was whole, and one that is damaged or no replay is refused', async () => {
  const cut = (await collect(piecesOf(bytes.subarray(0, bytes.length - 200), 500))).at(-1);
  expect([cut.isComplete, cut.lastTick > 50]).toEqual([false, true]);
  await expect(collect(piecesOf(bytes.subarray(0, 100), 7))).rejects.toThrow('cut short at byte 100');
  await expect(collect(piecesOf(bytes.with(2000, bytes[2000] ^ 1), 500))).rejects.toThrow('fails its checksum');
  await expect(collect(piecesOf(new TextEncoder().encode('<html>'), 2))).rejects.toThrow('not a replay');
  await expect(collect(bytes)).rejects.toThrow('async iterable');
});

test('a branch of the follower is not overwritten, and another file does not extend it', async () => {
  const [first, ...later] = await collect(piecesOf(bytes, 300));
  const world = await openGame(first);
  await expect(extendReplay(world, readReplay(bytes))).rejects.toThrow('not from the stream');
  world.spawn({ name: 'own' });
  await expect(extendReplay(world, later.at(-1))).rejects.toThrow('a history of its own');
  expect(world.find('own')).toBeDefined();
});
