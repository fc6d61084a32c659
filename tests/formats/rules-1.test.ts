// The release with rules version 1 wrote these files, in a game that used every component. Never write them again.
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { createWorld, loadCheckpoint, loadReplay, readReplay, saveReplay } from 'reprise';
import { expect, test } from 'vitest';
import * as game from './game.ts';
import { observe } from './observe.ts';

const stored = (ending) => readFileSync(new URL(`rules-1.${ending}`, import.meta.url));
const told = JSON.parse(gunzipSync(stored('json.gz')).toString());
const options = { ...game, read: () => expect.unreachable('the file holds all that it needs') };

/** As JSON keeps it. A component may have gained fields since, so those are not compared. */
const expectState = (world, state) => expect(JSON.parse(JSON.stringify(observe(world)))).toMatchObject(state);

test('the stored states have craters, a mesh hull, a dry hull and flowing water to lose', () => {
  const [first, last] = [told.keyframes[0], told.keyframes.at(-1)];
  const wedge = last.entities.find(({ name }) => name === 'wedge').id;
  expect(last.craters.filter(([, depth], at) => depth > first.craters[at][1] + 0.05).length).toBeGreaterThan(10);
  expect(last.meshHull.surface.some(([entity]) => entity === wedge)).toBe(true);
  expect(told.keyframes.map(({ dryHull }) => dryHull)).toContainEqual([false, true]);
  expect(last.flow.volume).toBeGreaterThan(10);
});

test('the replay has every tick, call and asset', async () => {
  const replay = readReplay(stored('replay'));
  expect(replay).toMatchObject({ isComplete: true, firstTick: 0, lastTick: 180, header: { rulesVersion: 1 } });
  expect(told.hashes.map((_, tick) => replay.hashAt(tick))).toEqual(told.hashes);
  expect(replay.calls).toEqual(told.calls);
  const world = await loadReplay(replay, options);
  expect(world.recording).toMatchObject({ firstTick: 0, lastTick: 180, calls: told.calls });
  for (const [src, hash] of told.assets) expect((await world.load(src)).hash).toBe(hash);
});

test('it has the state of each keyframe, whether played to or sought', async () => {
  const world = await loadReplay(stored('replay'), options);
  for (const state of told.keyframes) {
    world.step(state.tick - world.tick);
    expectState(world, state);
  }
  for (const state of told.keyframes.toReversed()) {
    world.seek(state.tick);
    expectState(world, state);
  }
});

test('saved again, it keeps those states', async () => {
  const again = saveReplay(await loadReplay(stored('replay'), options), { keyframeInterval: 45 });
  const world = await loadReplay(again, options);
  for (const state of told.keyframes) {
    world.seek(state.tick);
    expectState(world, state);
  }
});

test('the checkpoint has its state and its waiting input, and the game goes on from it', async () => {
  const world = await createWorld(options);
  const checkpoint = await loadCheckpoint(world, stored('checkpoint'));
  expect(checkpoint.pendingInputs).toEqual({ 95: { ann: { throttle: -1 } } });
  world.restore(checkpoint);
  expectState(world, told.keyframes[2]);
  world.step(45);
  // Only the game's own system, its inputs and its random stream decide the score, so no change of rules moves it.
  const { components } = told.keyframes[3].entities.find(({ name }) => name === 'scorer');
  expect(world.get(world.find('scorer'), 'score')).toEqual(components.score);
});
