import fc from 'fast-check';
import { expect, test } from 'vitest';
import { defineComponent } from '../../../engine/component.ts';
import { field } from '../../../engine/fields/field.ts';
import { loadCheckpoint, saveCheckpoint } from '../../../engine/replay/open.ts';
import { readReplay } from '../../../engine/replay/replay.ts';
import { createGame } from '../kernel.ts';
import { openGame, recordInMemory } from './games.ts';

/** What a recording should hold, kept by the test alone: its span, its calls, and the beginning that it goes back to. */
const startAt = (tick, origin) => ({ origin, first: tick, last: tick, calls: [] });

/** The history up to the end of a tick. That tick's inputs belong to the step that leaves it. */
function cutAt(history, tick) {
  const calls = history.calls.filter((call) => call.tick < tick || (call.tick === tick && call.kind !== 'inputs'));
  return { ...history, last: tick, calls };
}

function withInput(history, tick, player, value) {
  const isOld = (call) => call.kind === 'inputs' && call.tick === tick;
  const values = { ...history.calls.find(isOld)?.values, [player]: value };
  const calls = [...history.calls.filter((call) => !isOld(call)), { kind: 'inputs', tick, values }];
  return { ...history, calls: calls.sort((a, b) => a.tick - b.tick) };
}

const pick = fc.nat(1000);
const move = fc.oneof(
  { weight: 4, arbitrary: fc.record({ step: fc.integer({ min: 1, max: 50 }), push: fc.boolean() }) },
  { weight: 2, arbitrary: fc.record({ spawn: fc.constantFrom(1, 1, 1, 3, 12) }) },
  { weight: 2, arbitrary: fc.record({ late: pick, repeats: fc.constantFrom(false, false, true) }) },
  { weight: 2, arbitrary: fc.record({ seek: pick }) },
  { weight: 3, arbitrary: fc.record({ save: fc.constantFrom('checkpoint', 'clone', 'bytes') }) },
  { weight: 3, arbitrary: fc.record({ restore: pick }) },
  fc.record({ foreign: fc.nat(40) }),
  fc.constantFrom({ branch: true }, { flush: true }, { hashAt: true }),
);

const bulk = defineComponent({ name: 'bulk', fields: { list: field.list(field.number(), { maxLength: 300 }) } });
const definitions = { components: [bulk] };

/** So heavy that a dozen of them fill a block of the log. */
const bulky = (number) => ({ name: `thing ${number}`, bulk: { list: Array(300).fill(number) } });

class Game {
  ended = [];
  saved = [];
  count = 0;

  constructor(world) {
    Object.assign(this, { world, history: startAt(0, 0) });
  }

  /** The part of the history that the world itself can still seek in. */
  reachable(choice, last) {
    const { firstTick } = this.world.recording;
    return firstTick + (choice % (last - firstTick + 1));
  }

  give(player, value, tick) {
    this.world.input(player, value, tick);
    this.history = withInput(this.history, tick, player, value);
  }

  /** Goes on from another history. The game has branched the present one away only if both have one beginning. */
  goOnFrom(history) {
    if (history.origin !== this.history.origin) this.ended.push(this.history);
    this.history = history;
  }

  async play(move, file) {
    const { world, history } = this;
    const { tick } = world;
    if (move.step) {
      if (move.push) this.give('a', { push: ++this.count / 100 }, tick);
      world.step(move.step);
      this.history = { ...this.history, last: Math.max(history.last, world.tick) };
    } else if (move.spawn) {
      this.history = cutAt(history, tick);
      for (let count = 0; count < move.spawn; count++) {
        const entity = bulky(this.count++);
        this.history.calls.push({ kind: 'spawn', tick, id: world.spawn(entity), entity });
      }
    } else if ('late' in move && tick > world.recording.firstTick) {
      const at = this.reachable(move.late, tick - 1);
      const held = history.calls.findLast((call) => call.tick <= at && call.values?.a)?.values.a;
      // One that repeats what was held is rightly predicted: it runs nothing again, and must still reach the file.
      this.give('a', move.repeats && held ? held : { push: ++this.count / 100 }, at);
    } else if ('seek' in move) world.seek(this.reachable(move.seek, history.last));
    else if (move.save) {
      const copies = { checkpoint: () => world.checkpoint(), clone: () => structuredClone(world.checkpoint()) };
      const checkpoint = copies[move.save]?.() ?? (await loadCheckpoint(world, saveCheckpoint(world)));
      this.saved.push({ checkpoint, hash: world.hash(), history: cutAt(history, tick) });
    } else if ('restore' in move && this.saved.length) {
      const { hash, checkpoint, history: past } = this.saved[move.restore % this.saved.length];
      world.restore(checkpoint);
      expect(world.hash()).toBe(hash);
      this.goOnFrom(past);
    } else if ('foreign' in move) {
      const other = await createGame({ ...definitions, seed: `other ${this.count++}` });
      other.step(move.foreign);
      world.restore(other.checkpoint());
      this.goOnFrom(startAt(move.foreign, this.count));
    } else if (move.branch) {
      world.branch();
      this.history = cutAt(history, tick);
    } else if (move.flush) file.recorder.flush();
    else if (move.hashAt) world.hashAt(this.reachable(7, tick));
  }
}

async function expectWhole(moves, record, hashInterval) {
  const world = await createGame({ ...definitions, record }, { entities: [{ mover: {} }] });
  const [file, game] = [recordInMemory(world, { keyframeInterval: 25, hashInterval }), new Game(world)];
  for (const each of moves) await game.play(each, file);
  const { firstTick, calls: ownCalls } = world.recording;
  file.recorder.finish();
  world.seek(game.history.last);

  const replay = readReplay(file.bytes());
  const hasRestored = moves.some((each) => 'restore' in each);
  // A repeated input changes no state, so a copy of a checkpoint from before it may come back with it or without.
  const isCertain = ({ kind }) => kind !== 'inputs' || !hasRestored || !moves.some(({ repeats }) => repeats);
  const summary = (first, last, calls) => {
    const listed = calls.filter(isCertain).map((call) => [call.tick, call.entity?.name ?? call.values]);
    return `${first} to ${last}: ${JSON.stringify(listed)}`;
  };
  const found = replay.segments.map((one) => summary(one.firstTick, one.lastTick, one.calls));
  const expected = [...game.ended, game.history].map(({ first, last, calls }) => summary(first, last, calls));
  expect(found.at(-1)).toBe(expected.at(-1));
  expect(found).toEqual(expect.arrayContaining(expected));
  if (game.ended.length === 0) expect(found).toHaveLength(1);
  if (!hasRestored) expect(ownCalls).toEqual(game.history.calls.filter(({ tick }) => tick >= firstTick));
  for (const segment of replay.segments) {
    const played = await openGame(segment, definitions);
    for (const tick of Array.from(
      { length: segment.lastTick - segment.firstTick + 1 },
      (_, at) => segment.firstTick + at,
    )) {
      played.step(tick - played.tick);
      expect(segment.hashAt(tick) ?? played.hash()).toBe(played.hash());
    }
    const last = played.hash();
    for (const { tick } of segment.keyframes.toReversed()) {
      played.restore(await loadCheckpoint(played, segment, tick));
      expect(played.recording.firstTick, `the keyframe of tick ${tick} is on the way`).toBe(segment.firstTick);
    }
    if (segment === replay) expect(last).toBe(world.hash());
  }
}

test.each([
  ['the whole history', { keyframeInterval: 10 }],
  ['a short window', { keyframeInterval: 10, window: 0.3 }],
])('a live recording of a world that keeps %s holds every tick and call that was not branched away', (_, record) =>
  fc.assert(
    fc.asyncProperty(fc.array(move, { minLength: 12, maxLength: 30 }), fc.constantFrom(1, 7), (moves, hashInterval) =>
      expectWhole(moves, record, hashInterval),
    ),
    { seed: 5, numRuns: 40 },
  ),
);
