import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadCheckpoint, saveCheckpoint } from '../../../engine/replay/open.ts';
import { recordReplay, saveReplay } from '../../../engine/replay/recorder.ts';
import { readReplay } from '../../../engine/replay/replay.ts';
import { defineSystem } from '../../../engine/system.ts';
import { contents, createGame, createStill, hashesOf } from '../kernel.ts';
import { gameScene, openGame, playGame, recordInMemory } from './games.ts';

const recordedHashes = (replay) =>
  Array.from({ length: replay.lastTick - replay.firstTick + 1 }, (_, index) => replay.hashAt(replay.firstTick + index));

test('a replay holds the scene and the hashes, and plays to the same state at every tick', async () => {
  const { world, hashes, bytes } = await playGame(150, { keyframeInterval: 40, modules: ['game.js'] });
  const replay = readReplay(bytes);
  expect(replay).toMatchObject({ firstTick: 0, lastTick: 150, isComplete: true, header: { modules: ['game.js'] } });
  expect(replay.keyframes.map(({ tick }) => tick)).toEqual([0, 40, 80, 120, 150]);
  expect(replay.scene()).toMatchObject(gameScene);
  expect(replay.calls).toEqual(world.recording.calls);
  expect(recordedHashes(replay)).toEqual(hashes);

  const played = await openGame(bytes);
  expect([played.hash(), ...hashesOf(played, 150)]).toEqual(hashes);
  expect(contents(played)).toEqual(contents(world));
  expect([played.duration, played.recording.approximate]).toEqual([2.5, undefined]);
  expect(hashesOf(played, 20)).toEqual(hashesOf(world, 20));
});

test('after one pass through a long replay, keyframes are spread over all of it, or else are near the playhead', async () => {
  const world = await createStill();
  world.step(6000);
  const bytes = saveReplay(world, { keyframeInterval: 200, hashInterval: 200 });
  const gapsWith = async (keyframeCount) => {
    const measured = await openGame(bytes, { record: { keyframeInterval: 10 } });
    measured.step(1000);
    const memoryBudget = (keyframeCount * measured.recording.keyframeBytes) / 100;
    const played = await openGame(bytes, { record: { keyframeInterval: 10, memoryBudget } });
    played.step(6000);
    return played.recording.keyframeTicks.map((tick, index, ticks) => tick - (ticks[index - 1] ?? 0));
  };
  // 200 keyframes would be 30 ticks apart, and thinning by halves can leave twice that.
  expect(Math.max(...(await gapsWith(200)))).toBeLessThanOrEqual(60);
  const few = await gapsWith(20);
  expect([few[1], ...few.slice(-5)]).toEqual([200, 10, 10, 10, 10, 10]);
});

test('a seek starts from the keyframe in the file, in any order', async () => {
  const { hashes, bytes } = await playGame(150, { keyframeInterval: 40 });
  let ticksRun = 0;
  const played = await openGame(bytes, { afterSystem: (name) => (ticksRun += Number(name === 'move')) });
  played.seek(125);
  expect(ticksRun).toBe(5);
  for (const tick of [125, 3, 150, 80, 79, 41, 0, 120, 40]) {
    played.seek(tick);
    expect(played.hash()).toBe(hashes[tick]);
  }
});

test('the file follows any mix of calls, late inputs, seeks and restores', async () => {
  const move = fc.tuple(
    fc.constantFrom('step', 'step', 'spawn', 'input', 'seek', 'save', 'restore', 'clone'),
    fc.nat(70),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(move, { maxLength: 16, size: 'max' }), async (moves) => {
      const world = await createGame({}, gameScene);
      const { recorder, bytes } = recordInMemory(world, { keyframeInterval: 25 });
      const saved = [world.checkpoint()];
      for (const [kind, amount] of moves) {
        const { firstTick, lastTick } = world.recording;
        if (kind === 'step') world.step(amount);
        if (kind === 'spawn') world.spawn({ mover: { speed: amount } });
        if (kind === 'input') world.input('a', { push: amount % 2 }, Math.max(world.tick - amount, firstTick));
        if (kind === 'seek') world.seek(firstTick + (amount % (lastTick - firstTick + 1)));
        if (kind === 'save') saved.push(world.checkpoint());
        if (kind === 'restore') world.restore(saved[amount % saved.length]);
        if (kind === 'clone') world.restore(structuredClone(saved[amount % saved.length]));
      }
      recorder.finish();
      const replay = readReplay(bytes());
      const played = await openGame(replay);
      expect(replay.lastTick).toBe(world.recording.lastTick);
      for (let tick = replay.firstTick; tick <= replay.lastTick; tick++) {
        world.seek(tick);
        expect([played.hash(), replay.hashAt(tick) ?? played.hash()]).toEqual([world.hash(), world.hash()]);
        played.step();
      }
      for (const { tick } of replay.keyframes) {
        world.seek(tick);
        played.restore(await loadCheckpoint(played, replay, tick));
        expect(played.hash()).toBe(world.hash());
      }
    }),
    { seed: 7, numRuns: 40 },
  );
});

test('a recording that is never finished opens, and lacks at most 60 ticks', async () => {
  const world = await createGame({ record: false }, gameScene);
  const { recorder, bytes } = recordInMemory(world, { hashInterval: 10 });
  const hashes = [world.hash(), ...hashesOf(world, 700)];
  const killed = readReplay(bytes());
  expect(killed.isComplete).toBe(false);
  expect(killed.lastTick).toBeGreaterThanOrEqual(640);
  expect([killed.hashAt(630), killed.hashAt(631)]).toEqual([hashes[630], undefined]);
  recorder.flush();
  const played = await openGame(bytes());
  played.seek(played.recording.lastTick);
  expect([played.tick, played.hash()]).toEqual([699, hashes[699]]);
});

test('a write that fails stops the recorder and not the world', async () => {
  const world = await createGame();
  let room = 5;
  const recorder = recordReplay(world, () => {
    if (room-- === 0) throw new Error('no space left');
  });
  world.step(200);
  expect(world.tick).toBe(200);
  expect(() => recorder.finish()).toThrow('no space left');
});

test('saving gives the file that recording would have, and leaves the world as it was', async () => {
  const { world, hashes, bytes } = await playGame(130);
  world.seek(77);
  const shares = [];
  expect(saveReplay(world, { onProgress: (share) => shares.push(share) })).toEqual(bytes);
  expect([world.hash(), world.recording.lastTick, shares.at(-1)]).toEqual([hashes[77], 130, 1]);
});

test('a branch leaves the later keyframes of the file behind, and can be saved', async () => {
  const { world, hashes, bytes } = await playGame(150, { keyframeInterval: 40 });
  const played = await openGame(bytes);
  for (const each of [world, played]) {
    each.seek(80);
    each.spawn({ mover: { speed: 9 } });
    each.seek(140);
  }
  expect(played.hash()).toBe(world.hash());
  expect(played.hash()).not.toBe(hashes[140]);
  const branch = readReplay(saveReplay(played));
  expect([branch.hashAt(79), branch.hashAt(140), branch.lastTick]).toEqual([hashes[79], world.hash(), 140]);
  expect(branch.scene()).toMatchObject(gameScene);
});

test("a replay names the game's definitions and modules that it is opened without", async () => {
  const systems = [defineSystem({ name: 'score', run() {} })];
  const bytes = saveReplay(await createGame({ systems }), { modules: ['rules/score.js'] });
  await expect(openGame(bytes)).rejects.toThrow(
    `needs a game's system score; it was recorded with --module "rules/score.js"`,
  );
  expect((await openGame(bytes, { systems })).systems).toContain('score');
});

test('a checkpoint goes through bytes with its timeline, grids and waiting inputs', async () => {
  const world = await createGame({}, gameScene);
  world.step(12);
  world.input('a', { push: 4 }, 15);
  const checkpoint = world.checkpoint();
  const expected = hashesOf(world, 30);
  const other = await createGame();
  const before = other.hash();
  const loaded = await loadCheckpoint(other, saveCheckpoint(world, checkpoint));
  expect([other.hash(), loaded.approximate]).toEqual([before, undefined]);
  other.restore(loaded);
  expect(hashesOf(other, 30)).toEqual(expected);
  expect(contents(other)).toEqual(contents(world));
  await expect(loadCheckpoint(await createGame({ tickRate: 30 }), saveCheckpoint(world))).rejects.toThrow('at 60 Hz');
});
