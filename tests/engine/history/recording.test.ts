import { describe, expect, test } from 'vitest';
import { boost, createGame, createStill, expectRefusal, hashesOf } from '../kernel.ts';
import { played } from './played.ts';

describe('seeking', () => {
  test('after a seek back, the recording repeats itself unless the world branches', async () => {
    async function repeats(goOn) {
      const [world] = await played(10);
      world.spawn({ name: 'late' });
      world.seek(5);
      goOn(world);
      world.step(10);
      return world.find('late') !== undefined;
    }
    expect([await repeats(() => {}), await repeats((world) => world.branch())]).toEqual([true, false]);
  });

  test('tick 120 is the same by playing, by rewinding from 300 and by a cold load', async () => {
    const [world, hashes] = await played(300);
    const [cold] = await played(0);
    world.seek(120);
    cold.seek(120);
    expect([world.hash(), cold.hash()]).toEqual([hashes[120], hashes[120]]);
    expect(world.snapshot()).toEqual(cold.snapshot());
    expect(new Set(hashes).size).toBe(301);
  });

  test('stepping on replays recorded calls, and a new call cuts them off', async () => {
    const [world] = await played(40);
    const late = world.spawn({ name: 'late' });
    world.step(40);
    world.seek(10);
    expect([world.has(late), world.recording.lastTick]).toEqual([false, 80]);
    world.step(30);
    expect(world.find('late')).toBe(late);
    world.seek(10);
    world.spawn({ name: 'other' });
    expect(world.recording).toMatchObject({ lastTick: 10, keyframeTicks: [0] });
    world.seek(80);
    expect([world.find('late'), world.find('other')]).toEqual([undefined, late]);
  });

  test('only calls are recorded, as plain data', async () => {
    const [world] = await played(20);
    world.input('a', { push: 1 });
    world.perform(boost, { id: 1, by: 2 });
    world.step();
    world.remove(1);
    expect(JSON.parse(JSON.stringify(world.recording.calls))).toEqual([
      { kind: 'spawn', tick: 0, id: 1, entity: { name: 'hero', mover: {} } },
      { kind: 'command', tick: 20, name: 'boost', args: { id: 1, by: 2 } },
      { kind: 'inputs', tick: 20, values: { a: { push: 1 } } },
      { kind: 'remove', tick: 21, id: 1 },
    ]);
  });

  test('a checkpoint from an abandoned branch brings back its past', async () => {
    const [world] = await played(10);
    const fork = world.checkpoint();
    world.set(1, { mover: { speed: 5 } });
    const first = hashesOf(world, 60);
    const end = world.checkpoint();
    world.restore(fork);
    expect(hashesOf(world, 60)[30]).not.toBe(first[30]);
    world.restore(end);
    world.seek(41);
    expect(world.hash()).toBe(first[30]);
  });

  test("another world's checkpoint starts a recording of its own", async () => {
    const [[source], world] = [await played(50), await createGame()];
    world.restore(source.checkpoint());
    expect(world.recording).toMatchObject({ firstTick: 50, lastTick: 50, calls: [] });
    expectRefusal(world, () => world.seek(49), 'tick is 49; it must be a whole number of at least 50');
  });
});

describe('keyframes', () => {
  async function crowd(record) {
    const world = await createGame({ record: { keyframeInterval: 5, ...record } });
    for (let index = 0; index < 100; index++) world.spawn({ mover: {} });
    return world;
  }

  test('stay within their budget, denser near the playhead, and every tick can still be reached', async () => {
    const [world, unbounded] = [await crowd({ memoryBudget: 100_000 }), await crowd({})];
    for (let round = 0; round < 60; round++) {
      world.step(10);
      expect(world.recording.keyframeBytes).toBeLessThanOrEqual(100_000);
    }
    unbounded.step(600);
    // Each of 120 keyframes has 100 rows of 4 doubles, for this tick and the one before.
    expect(unbounded.recording.keyframeBytes).toBeGreaterThan(120 * 100 * 4 * 8 * 2);
    const ticks = world.recording.keyframeTicks;
    expect(ticks.filter((tick) => tick > 300).length).toBeGreaterThan(ticks.length / 2);
    for (const tick of [3, 599, 217, 0]) {
      world.seek(tick);
      expect(world.hash()).toBe(unbounded.hashAt(tick));
      expect(world.recording.keyframeBytes).toBeLessThanOrEqual(100_000);
    }
  });

  test('that the budget allows are spread over all of a long advance', async () => {
    const [world, unbounded] = [await crowd({ memoryBudget: 100_000 }), await crowd({})];
    for (const each of [world, unbounded]) await each.advance(600);
    expect(unbounded.recording.keyframeTicks).toHaveLength(121);
    const ticks = world.recording.keyframeTicks;
    expect(ticks.at(-1)).toBe(600);
    expect(Math.max(...ticks.slice(1).map((tick, index) => tick - ticks[index]))).toBeLessThanOrEqual(200);
    world.seek(217);
    expect(world.hash()).toBe(unbounded.hashAt(217));
  });

  test('share a table that does not change', async () => {
    const world = await createStill();
    for (let index = 0; index < 2000; index++) world.spawn({ mover: {} });
    world.step(30);
    const one = world.recording.keyframeBytes;
    world.step(300);
    expect(world.recording.keyframeTicks).toHaveLength(12);
    expect(world.recording.keyframeBytes).toBeLessThan(one * 1.2);
  });

  test('record: false keeps ten seconds, and the same state', async () => {
    const [world, whole] = [await createGame({ record: false, tickRate: 10 }), await createGame({ tickRate: 10 })];
    const start = world.checkpoint();
    for (let tick = 0; tick < 600; tick++) {
      for (const each of [world, whole]) {
        each.input('a', { push: tick % 3 });
        each.step();
      }
    }
    expect(world.recording).toMatchObject({ firstTick: 480, keyframeTicks: [480, 510, 540, 570, 600] });
    expect(world.recording.calls).toHaveLength(120);
    for (const each of [world, whole]) each.input('a', { push: -1 }, 500);
    expect(world.hash()).toBe(whole.hash());
    expectRefusal(world, () => world.input('a', 1, 479), 'at least 480');
    world.restore(start);
    whole.restore(start);
    expect(hashesOf(world, 5)).toEqual(hashesOf(whole, 5));
  });
});

describe('a system that throws', () => {
  const faulty = (fails) => ({
    systems: [
      {
        name: 'faulty',
        run(context) {
          if (fails(context)) throw new Error('broken');
        },
      },
    ],
  });

  test('leaves the end of the last whole tick, and loses no input', async () => {
    let armed = true;
    const [[world], [clean]] = [
      await played(
        0,
        faulty(({ tick }) => armed && tick === 40),
      ),
      await played(39),
    ];
    for (const each of [world, clean]) each.input('a', { push: 2 }, 39);
    expect(() => world.step(50)).toThrow('broken');
    expect([world.tick, world.hash()]).toEqual([39, clean.hash()]);
    await expect(world.advance()).rejects.toThrow('broken');
    expect(world.hash()).toBe(clean.hash());
    armed = false;
    for (const each of [world, clean]) each.spawn({ tag: {} });
    expect(hashesOf(world, 3)).toEqual(hashesOf(clean, 3));
  });

  test('on every tick from now on, still leaves a whole tick with the recording intact', async () => {
    let armed = false;
    const [world, hashes] = await played(
      40,
      faulty(() => armed),
    );
    armed = true;
    expect(() => world.step()).toThrow('broken');
    expect([world.tick, world.hash()]).toEqual([30, hashes[30]]);
    armed = false;
    world.seek(40);
    expect(world.hash()).toBe(hashes[40]);
  });

  test('because it called the world, is told to use its context', async () => {
    const world = await createStill({ systems: [{ name: 'rude', run: () => world.spawn({}) }] });
    expectRefusal(world, () => world.step(), 'through its context');
  });
});

describe('advance', () => {
  const draw = (context) => context.emit({ type: 'draw', value: context.random() });
  const waiting = (ran) => ({
    name: 'waiting',
    after: 'move',
    run: draw,
    async runAsync(context) {
      await new Promise(setImmediate);
      ran.push('async');
      draw(context);
    },
  });

  test('runs the same list as step, with the hook after each system', async () => {
    const ran = [];
    const [world] = await played(0, { systems: [waiting(ran)], afterSystem: (name) => ran.push(name) });
    const [, hashes] = await played(35, { systems: [waiting([])] });
    await world.advance();
    expect(ran).toEqual(['move', 'async', 'waiting', 'burn']);
    await world.advance(34);
    expect([world.hash(), world.hashAt(7)]).toEqual([hashes[35], hashes[7]]);
  });

  test('refuses other calls until it resolves', async () => {
    const [[world], [, hashes]] = [
      await played(0, { systems: [waiting([])] }),
      await played(2, { systems: [waiting([])] }),
    ];
    const checkpoint = world.checkpoint();
    const advancing = world.advance(2);
    const calls = { spawn: [{}], set: [1, {}], remove: [1], input: ['a', 1], step: [], seek: [0], confirm: [0] };
    Object.assign(calls, { hashAt: [0], checkpoint: [], restore: [checkpoint], snapshot: [], dispose: [] });
    for (const [call, args] of Object.entries({ ...calls, perform: [boost, { id: 1, by: 1 }] }))
      expect(() => world[call](...args), call).toThrow('the world is advancing');
    await expect(world.advance()).rejects.toThrow('the world is advancing');
    await advancing;
    expect(world.hash()).toBe(hashes[2]);
  });
});
