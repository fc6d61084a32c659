import { assetHashes, createWorld, loadCheckpoint, loadReplay, readReplay, saveCheckpoint, saveReplay } from 'reprise';
import { verifyReplay } from 'reprise/testing';
import { expect, test } from 'vitest';
import { createGame } from '../kernel.ts';
import { gameScene, openGame, playGame, recordInMemory } from './games.ts';
import { playYard } from './yard.ts';

test.each([
  [0, 90],
  [14, 63],
  [40, 40],
  [70, 90],
])('a clip of ticks %i to %i has those and no others', async (from, to) => {
  const { world, hashes } = await playGame(90);
  const bytes = saveReplay(world, { from, to });
  expect([world.tick, world.hash(), world.recording.lastTick]).toEqual([90, hashes[90], 90]);
  const replay = readReplay(bytes);
  expect([replay.firstTick, replay.lastTick, replay.isComplete]).toEqual([from, to, true]);
  expect(replay.calls.filter(({ kind, tick }) => tick < from || tick + Number(kind === 'inputs') > to)).toEqual([]);
  const played = await openGame(bytes);
  for (let tick = from; tick <= to; tick++) {
    played.seek(tick);
    expect([played.hash(), replay.hashAt(tick)]).toEqual([hashes[tick], hashes[tick]]);
  }
});

test('a span outside the recording is refused', async () => {
  const { world } = await playGame(10);
  expect(() => saveReplay(world, { from: 11 })).toThrow('from is 11');
  expect(() => saveReplay(world, { from: 5, to: 4 })).toThrow('to is 4');
  expect(() => world.checkpoint(11)).toThrow('tick is 11');
});

test('clips and past checkpoints disturb neither the match nor its recorder', async () => {
  const [world, calm] = [await createGame({ record: false }, gameScene), await createGame({}, gameScene)];
  for (const one of [world, calm]) one.step(30);
  const file = recordInMemory(world);
  for (let tick = 30; tick < 130; tick++) {
    for (const one of [world, calm]) {
      one.input('a', { push: tick % 3 }, tick - 4);
      one.input('b', { push: 1 }, tick + 2);
    }
    if (tick % 10 === 0) saveReplay(world, { from: tick - 20, to: tick - 5 });
    if (tick % 15 === 0) world.checkpoint(tick - 12);
    for (const one of [world, calm]) one.step();
  }
  file.recorder.finish();
  const replay = readReplay(file.bytes());
  expect([world.hash(), replay.hashAt(130), replay.segments.length]).toEqual([calm.hash(), calm.hash(), 1]);
});

test('a checkpoint of a past tick catches up on the inputs that wait in it', async () => {
  const [host, joiner] = [await createGame({}, gameScene), await createGame()];
  for (let tick = 0; tick < 50; tick++) {
    host.input('a', { push: (tick % 3) - 1 }, tick + 2);
    host.step();
  }
  const before = host.hash();
  const past = host.checkpoint(37);
  expect([host.tick, host.hash(), past.tick]).toEqual([50, before, 37]);
  joiner.restore(await loadCheckpoint(joiner, saveCheckpoint(host, past)));
  expect(joiner.hash()).toBe(host.hashAt(37));
  for (const world of [host, joiner]) world.seek(55);
  expect(joiner.hash()).toBe(host.hash());
  host.restore(past);
  expect(host.recording).toMatchObject({ firstTick: 0, lastTick: 37 });
});

test('with bodies and files, a clip verifies, and a checkpoint leaves out what the reader has', async () => {
  const world = await playYard(60);
  expect(await verifyReplay(saveReplay(world, { from: 25, to: 45 }), { rewind: false })).toBeUndefined();
  const other = await loadReplay(saveReplay(world, { to: 0 }));
  const bytes = saveCheckpoint(world, world.checkpoint(50), { without: assetHashes(other) });
  expect(readReplay(bytes).files()).toEqual([]);
  other.restore(await loadCheckpoint(other, bytes));
  other.step(10);
  expect(other.hash()).toBe(world.hash());
  await expect(loadCheckpoint(await createWorld(), bytes)).rejects.toThrow('which is not in the file');
});
