import { expect, test } from 'vitest';
import { createPlayer } from '../../engine/player.ts';
import { readSnapshot } from '../../engine/snapshot-reader.ts';
import { mover } from './kernel.ts';
import { openGame, playGame } from './replay/games.ts';

const { hashes, bytes } = await playGame(150, { keyframeInterval: 50 });

async function countingPlayer(options = {}) {
  const count = { ticks: 0 };
  const world = await openGame(bytes, { afterSystem: (name) => (count.ticks += Number(name === 'move')) });
  return { player: createPlayer(world, options), world, count };
}

test('a seek shows the keyframe at once, and reaches the tick in slices', async () => {
  const { player, world, count } = await countingPlayer();
  player.seek(140);
  expect([count.ticks, player.snapshot().tick, player.isExact, player.progress]).toEqual([0, 100, false, 0]);
  const shares = [];
  while (!player.catchUp(() => world.tick % 10 !== 0)) shares.push(player.progress);
  expect(shares).toEqual([0.25, 0.5, 0.75]);
  expect([world.hash(), player.progress, count.ticks]).toEqual([hashes[140], 1, 40]);
  player.seek(1e9);
  expect([player.position, player.hasEnded]).toEqual([150, true]);
  expect(() => player.seek(Number.NaN)).toThrow('position is NaN');
});

test('spare time makes going back past a keyframe of the file cheap', async () => {
  const costOfGoingBack = async (prepare) => {
    const { player, world, count } = await countingPlayer();
    player.seek(102);
    player.catchUp();
    while (prepare && !player.prepare(() => false)) expect(world.hash()).toBe(hashes[102]);
    count.ticks = 0;
    player.seek(97);
    player.catchUp();
    expect(world.hash()).toBe(hashes[97]);
    return count.ticks;
  };
  expect([await costOfGoingBack(false), await costOfGoingBack(true)]).toEqual([47, 7]);
});

test('slow motion lies between the ticks', async () => {
  const { player, world } = await countingPlayer({ speed: 0.25 });
  const x = (reader) => reader.get(1, mover).position[0];
  world.seek(10);
  const from = x(world);
  world.step();
  const to = x(world);
  player.seek(10);
  player.catchUp();
  player.update(1 / 60);
  expect(player.snapshot().time).toBeCloseTo(10.25 / 60, 12);
  expect(x(readSnapshot(player.snapshot()))).toBeCloseTo(from + (to - from) / 4, 12);
});

test('reverse shows every tick, and simulates each at most twice', async () => {
  const { player, world, count } = await countingPlayer({ speed: -1 });
  player.seek(150);
  const seen = [world.hash()];
  while (!player.hasEnded) {
    player.update(1 / 60);
    seen.push(world.hash());
  }
  expect(seen.slice(0, 151)).toEqual(hashes.toReversed());
  expect(count.ticks).toBeLessThan(2 * 150);
});

test('playing gives each event once, however it is sliced, and stops at the end', async () => {
  const { player, world } = await countingPlayer({ speed: 7 });
  const events = [];
  while (!player.hasEnded) events.push(...player.update(1 / 60, () => world.tick % 4 !== 0));
  expect(world.tick).toBe(150);
  const expected = [];
  for (world.seek(0); world.tick < 150; expected.push(...world.events)) world.step();
  expect(expected.length).toBeGreaterThan(20);
  expect(events).toEqual(expected);
});

test('a branch drops the recorded future, and plays on live', async () => {
  const { player, world } = await countingPlayer();
  player.seek(55);
  player.branch();
  expect([world.hash(), world.recording.lastTick]).toEqual([hashes[55], 55]);
  player.update(2);
  expect([world.tick, world.find('at 60'), world.hashAt(55)]).toEqual([175, undefined, hashes[55]]);
});
