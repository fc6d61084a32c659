import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RepriseError } from '../../../engine/error.ts';
import { readSnapshot } from '../../../engine/snapshot-reader.ts';
import { boost, contents, createGame } from '../kernel.ts';

const some = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const pick = fc.nat(50);
const name = fc.constantFrom('ann', 'bob', 'cy');
const small = fc.integer({ min: -3, max: 3 });
const parts = (wrap) => ({
  mover: some(wrap(fc.record({ speed: small, position: some(fc.tuple(small, small, small)) }))),
  tag: some(
    wrap(fc.record({ marks: fc.array(small, { maxLength: 3 }), cells: some(small.map((cell) => [[cell, 1]])) })),
  ),
  spark: some(wrap(fc.record({ life: fc.nat(4) }))),
  name: some(wrap(name)),
});
const player = fc.constantFrom('a', 1);
const action = fc.oneof(
  { weight: 3, arbitrary: fc.record({ spawn: fc.record(parts((part) => part)), under: some(pick) }) },
  { weight: 2, arbitrary: fc.record({ set: fc.record(parts((part) => fc.option(part, { freq: 3 }))), pick }) },
  fc.record({ remove: pick }),
  fc.record({ reparent: pick, under: some(pick) }),
  fc.record({ boost: small, pick }),
  { weight: 2, arbitrary: fc.record({ input: small, player, ahead: fc.nat(2) }) },
);
/** The calls made at each tick. */
const history = fc.array(fc.array(action, { maxLength: 4 }), { minLength: 4, maxLength: 14, size: 'max' });
const options = { seed: 'histories', record: { keyframeInterval: 3 } };

function act(world, action) {
  const ids = world.query();
  const idOf = (pick) => (pick === undefined ? undefined : (ids[pick % ids.length] ?? 999));
  try {
    if (action.spawn) world.spawn({ ...action.spawn, parent: idOf(action.under) });
    else if (action.set) world.set(idOf(action.pick), action.set);
    else if ('remove' in action) world.remove(idOf(action.remove));
    else if ('reparent' in action) world.set(idOf(action.reparent), { parent: idOf(action.under) ?? null });
    else if ('boost' in action) world.perform(boost, { id: idOf(action.pick), by: action.boost });
    else world.input(action.player, { push: action.input }, world.tick + action.ahead);
  } catch (error) {
    if (!(error instanceof RepriseError)) throw error;
  }
}

const look = (world) => ({ hash: world.hash(), contents: contents(world), events: world.events });

/** Steps, then makes that tick's calls, for each tick; gives how each ended. */
function play(world, ticks, afterTick) {
  return ticks.map((actions) => {
    world.step();
    for (const action of actions) act(world, action);
    afterTick?.();
    return look(world);
  });
}

const check = (numRuns, ...property) => fc.assert(fc.asyncProperty(...property), { seed: 2, numRuns });

test('a history is of calls of every kind, since a refused one tests nothing', async () => {
  const kinds = new Set();
  await check(10, history, async (ticks) => {
    const world = await createGame(options);
    play(world, ticks);
    for (const { kind } of world.recording.calls) kinds.add(kind);
  });
  expect([...kinds].sort()).toEqual(['command', 'inputs', 'remove', 'set', 'spawn']);
});

function restoredAtEveryTick(copy, numRuns, extra = () => ({})) {
  return check(numRuns, history, async (ticks) => {
    const straight = play(await createGame({ ...options, ...extra() }), ticks);
    let world = await createGame({ ...options, ...extra() });
    for (const [index, actions] of ticks.entries()) {
      expect(play(world, [actions])).toEqual([straight[index]]);
      const checkpoint = copy(world.checkpoint());
      world = await createGame({ ...options, ...extra() });
      world.restore(checkpoint);
      expect(look(world)).toEqual(straight[index]);
    }
  });
}

test('restored at every tick into a fresh world, a history equals the straight run', () =>
  restoredAtEveryTick((checkpoint) => checkpoint, 60));

test('so it does through structuredClone', () => restoredAtEveryTick(structuredClone, 60));

test('control: a system with state of its own is found out', async () => {
  const leaky = () => {
    let runs = 0;
    return { systems: [{ name: 'leak', run: (context) => context.emit({ type: 'count', runs: runs++ }) }] };
  };
  await expect(restoredAtEveryTick(structuredClone, 1, leaky)).rejects.toThrow('Property failed');
});

test('seek, hashAt and snapshots give each tick as it was played, in any order', () =>
  check(60, history, fc.array(pick, { minLength: 8 }), async (ticks, visits) => {
    const world = await createGame(options);
    const snapshots = [];
    const played = play(world, ticks, () => snapshots.push(world.snapshot()));
    for (const visit of visits) {
      const index = visit % ticks.length;
      world.seek(index + 1);
      expect(world.hashAt((index >> 1) + 1)).toBe(played[index >> 1].hash);
      expect(look(world)).toEqual(played[index]);
      expect(contents(readSnapshot(snapshots[index]))).toEqual(played[index].contents);
    }
  }));

test('after restores across branches, the recording still leads to the live state', () => {
  const move = fc.oneof(
    { weight: 4, arbitrary: fc.record({ play: fc.array(fc.array(action, { maxLength: 2 }), { maxLength: 5 }) }) },
    fc.record({ call: action }),
    fc.record({ seek: pick }),
    fc.record({ late: pick, player, push: small }),
    { weight: 2, arbitrary: fc.record({ restore: pick }) },
  );
  const records = fc.constantFrom({}, { memoryBudget: 12000 }, { window: 0.1 });
  return check(150, fc.array(move, { minLength: 10, maxLength: 20 }), records, async (moves, record) => {
    const world = await createGame({ record: { keyframeInterval: 2, ...record } });
    const saved = [[world.checkpoint(), look(world)]];
    for (const move of moves) {
      const { firstTick, lastTick } = world.recording;
      if (move.play) play(world, move.play);
      else if (move.call) act(world, move.call);
      else if ('seek' in move) world.seek(firstTick + (move.seek % (lastTick - firstTick + 2)));
      else if ('late' in move)
        world.input(move.player, { push: move.push }, firstTick + (move.late % (world.tick - firstTick + 1)));
      else {
        const [checkpoint, then] = saved[move.restore % saved.length];
        world.restore(checkpoint);
        expect(look(world)).toEqual(then);
        expect(world.recording.lastTick).toBe(checkpoint.tick);
      }
      saved.push([world.checkpoint(), look(world)]);
    }
    // Stepping uses no keyframe but the first, so it is the reference for every other.
    const [now, live] = [world.tick, look(world)];
    const stepped = new Map();
    for (world.seek(world.recording.firstTick); world.tick < now; world.step()) stepped.set(world.tick, world.hash());
    expect(look(world)).toEqual(live);
    for (const [tick, hash] of stepped) expect(world.hashAt(tick)).toBe(hash);
  });
});

test('inputs give one result however late, early or often corrected they arrive', () => {
  const input = fc.record({ tick: fc.nat(11), player, push: small, arrives: fc.nat(12), wrongFirst: fc.boolean() });
  const inputs = fc.uniqueArray(input, { selector: ({ tick, player }) => `${tick} ${player}`, minLength: 3 });
  return check(80, inputs, async (inputs) => {
    const run = async (give) => {
      const world = await createGame(options);
      for (let tick = 0; tick <= 12; tick++) {
        if (tick) world.step();
        give(world, tick);
        if (tick % 3 === 0) world.spawn({ name: `at ${tick}`, mover: { speed: tick } });
        if (tick % 3 === 1) world.perform(boost, { id: world.find(`at ${tick - 1}`), by: 2 });
        if (tick === 8) world.remove(world.find('at 3'));
      }
      return [look(world), Array.from({ length: 13 }, (_, tick) => world.hashAt(tick))];
    };
    const inOrder = await run((world, now) => {
      for (const { tick, player, push } of inputs) if (tick === now) world.input(player, { push });
    });
    const anyhow = await run((world, now) => {
      for (const { tick, player, push, arrives, wrongFirst } of inputs.toReversed()) {
        if (wrongFirst && now === arrives >> 1) world.input(player, { push: 9 }, tick);
        if (now === arrives) world.input(player, { push }, tick);
      }
    });
    expect(anyhow).toEqual(inOrder);
    expect(await run(() => {})).not.toEqual(inOrder);
  });
});
