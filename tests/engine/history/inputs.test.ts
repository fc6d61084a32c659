import { describe, expect, test } from 'vitest';
import { RepriseError } from '../../../engine/error.ts';
import { readReplay } from '../../../engine/replay/replay.ts';
import { createGame, createStill, expectRefusal, hashesOf } from '../kernel.ts';
import { recordInMemory } from '../replay/games.ts';
import { played } from './played.ts';

describe('inputs', () => {
  test('hold until replaced, from the step that leaves their tick', async () => {
    const seen = [];
    const world = await createStill({ systems: [{ name: 'watch', run: (context) => seen.push(context.input(7)) }] });
    world.input('7', 'later', 3);
    world.step();
    world.input(7, 'now');
    world.step(4);
    expect(seen).toEqual([undefined, 'now', 'now', 'later', 'later']);
  });

  test('are copied', async () => {
    const [[world], [twin]] = [await played(0), await played(0)];
    const value = { push: 1 };
    world.input('a', value);
    value.push = 2;
    twin.input('a', { push: 1 });
    expect(hashesOf(world, 2)).toEqual(hashesOf(twin, 2));
  });

  test('one given after a rewind is not jumped over by a seek', async () => {
    const [[world, old], [inOrder]] = [await played(100), await played(15)];
    world.seek(10);
    world.input('a', { push: 3 }, 15);
    world.seek(100);
    inOrder.input('a', { push: 3 });
    inOrder.step(85);
    expect(world.hash()).toBe(inOrder.hash());
    expect(world.hash()).not.toBe(old[100]);
  });

  test('a call that names an entity follows the name when a late input changes its id', async () => {
    const run = async (late) => {
      const boss = { name: 'boss', run: (context) => context.tick === 10 && context.spawn({ name: 'boss' }) };
      const world = await createGame({ systems: [boss] });
      if (!late) world.input('a', { push: 1 });
      world.step(10);
      const before = world.find('boss');
      const child = world.spawn({ parent: 'boss' });
      if (late) world.input('a', { push: 1 }, 0);
      expect(world.parentOf(child)).toBe(world.find('boss'));
      expect(world.find('boss') !== before).toBe(late);
      return world.hash();
    };
    expect(await run(true)).toBe(await run(false));
  });

  test('a call whose entity a late input has removed is passed over', async () => {
    const kill = { name: 'kill', run: (context) => context.input('b') && context.has(1) && context.remove(1) };
    const [[world], [inOrder]] = [await played(5, { systems: [kill] }), await played(2, { systems: [kill] })];
    world.set(1, { tag: {} });
    world.input('b', true, 2);
    inOrder.input('b', true);
    inOrder.step(3);
    expect([world.has(1), world.hash()]).toEqual([false, inOrder.hash()]);
  });

  test('a spawn that a late input makes invalid leaves later spawns their ids', async () => {
    const kill = { name: 'kill', run: (context) => context.input('b') && context.has(1) && context.remove(1) };
    const [world] = await played(5, { systems: [kill] });
    const [child, other] = [world.spawn({ parent: 1 }), world.spawn({ name: 'other' })];
    world.set(other, { tag: { text: 'kept' } });
    const last = world.spawn({ parent: 1 });
    world.input('b', true, 2);
    expect([world.has(child), world.find('other'), world.get(other, 'tag').text]).toEqual([false, other, 'kept']);
    expect(world.spawn({})).toBe(last + 1);
  });

  test('a late one runs few more ticks than it must, and several rewind once', async () => {
    let ticksRun = 0;
    const [world] = await played(50, { afterSystem: (name) => (ticksRun += Number(name === 'move')) });
    const cost = (...ages) => {
      world.step();
      ticksRun = 0;
      world.inputs(ages.map((age) => ({ player: 'a', value: { push: world.tick }, tick: world.tick - age })));
      return ticksRun;
    };
    cost(8);
    expect(Array.from({ length: 40 }, () => cost(8))).toEqual(Array(40).fill(8));
    for (const age of [2, 7, 5, 12, 1, 9]) expect(cost(1, age)).toBeLessThan(age + 4);
    expectRefusal(
      world,
      () => world.inputs([{ player: 'a', value: 1, tick: 60 }, { player: 'a' }]),
      'input is missing',
    );
  });

  test('one that was rightly predicted runs nothing, and still counts once an earlier one comes', async () => {
    let ticksRun = 0;
    const [[world], [inOrder]] = [await played(0, { afterSystem: () => ticksRun++ }), await played(0)];
    for (const each of [world, inOrder]) each.input('a', { push: 1 }, 1);
    inOrder.input('a', { push: 5 }, 10);
    inOrder.input('a', { push: 1 }, 20);
    for (const each of [world, inOrder]) {
      each.step(25);
      each.spawn({ mover: {} });
      each.step(40);
    }
    const hash = world.hash();
    ticksRun = 0;
    world.input('a', { push: 1 }, 20);
    expect([ticksRun, world.hash()]).toEqual([0, hash]);
    world.seek(31);
    world.step(34);
    expect(world.hash()).toBe(hash);
    world.input('a', { push: 5 }, 10);
    expect(world.hash()).toBe(inOrder.hash());
  });

  test.each([new TypeError('no such power'), new RepriseError('no such power')])(
    'a late one that makes a system throw a %s is refused with the rest of its batch, and nothing is lost',
    async (error) => {
      const run = (context) => {
        if (context.input('b') && context.tick === 90) throw error;
      };
      const [[world], [, hashes]] = [await played(0, { systems: [{ name: 'picky', run }] }), await played(120)];
      const file = recordInMemory(world);
      world.step(120);
      world.seek(100);
      const batch = [
        { player: 'a', value: { push: 1 }, tick: 5 },
        { player: 'b', value: true, tick: 50 },
        { player: 'a', value: { push: 2 } },
      ];
      expectRefusal(
        world,
        () => world.inputs(batch),
        'of "b" for tick 50 is refused, since it makes tick 90 throw: no such',
      );
      expect(world.recording).toMatchObject({ lastTick: 120, keyframeTicks: [0, 30, 60, 90, 120] });
      file.recorder.finish();
      const replay = readReplay(file.bytes());
      expect(hashes.map((_, tick) => replay.hashAt(tick))).toEqual(hashes);
    },
  );

  test('a call that gave a name follows it when a late input gives it to another id', async () => {
    const boss = { name: 'boss', run: (context) => context.tick === 10 && context.spawn({ name: 'boss' }) };
    const world = await createGame({ systems: [boss] });
    world.step(10);
    const before = world.find('boss');
    world.set('boss', { tag: { text: 'crowned' } });
    world.input('a', { push: 1 }, 0);
    expect([world.find('boss') === before, world.get('boss', 'tag').text]).toEqual([false, 'crowned']);
  });

  test('what is confirmed stays so after a seek, until the game branches', async () => {
    const [world, hashes] = await played(100);
    world.confirm(90);
    world.seek(10);
    expect(world.confirmedTick).toBe(90);
    expectRefusal(world, () => world.input('a', { push: 1 }, 20), 'it must be at least 90');
    expectRefusal(world, () => world.input('a', { push: 1 }), 'it must be at least 90');
    expectRefusal(world, () => world.spawn({}), 'would change what is confirmed up to tick 90');
    world.seek(90);
    expect(world.hash()).toBe(hashes[90]);
    world.seek(10);
    world.branch();
    world.spawn({});
    expect(world.confirmedTick).toBe(10);
  });

  test('confirm ends the window, and hashAt reads without moving', async () => {
    const [world, hashes] = await played(50);
    world.confirm(20);
    expectRefusal(world, () => world.input('a', 1, 19), 'tick is 19; it must be at least 20');
    expectRefusal(world, () => world.confirm(51), 'from 0 to 50');
    expectRefusal(world, () => world.hashAt(51), 'from 0 to 50');
    world.input('a', { push: 1 }, 20);
    const now = world.hash();
    expect(world.hashAt(20)).toBe(hashes[20]);
    expect(world.hashAt(21)).not.toBe(hashes[21]);
    expect([world.tick, world.hash()]).toEqual([50, now]);
  });
});
