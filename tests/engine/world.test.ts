import { describe, expect, test } from 'vitest';
import { defineCommand } from '../../engine/command.ts';
import { defineComponent } from '../../engine/component.ts';
import { field } from '../../engine/fields/field.ts';
import { boost, contents, createGame, createStill, expectRefusal, hashesOf, mover } from './kernel.ts';

const system = (name, run = () => {}, place = {}) => ({ name, run, ...place });

describe('entities', () => {
  test('set merges fields, replaces arrays, adds and removes components', async () => {
    const world = await createStill();
    const id = world.spawn({ tag: { text: 'a', marks: [1, 2], cells: [[1, 2]] } });
    world.set(id, { tag: { marks: [3] }, mover: { speed: 2 } });
    expect(world.get(id, 'tag')).toEqual({ text: 'a', marks: [3], friend: 0, cells: [[1, 2]] });
    expect(world.get(id, mover)).toEqual({ position: [0, 0, 0], speed: 2 });
    world.set(id, { mover: null, tag: { cells: null } });
    expect([world.get(id, 'mover'), world.get(id, 'tag').cells]).toEqual([undefined, undefined]);
    world.set(id, { mover: {} });
    expect(world.get(id, 'mover').speed).toBe(1);
  });

  test('what goes in and what get returns are copies, and view is read-only', async () => {
    const world = await createStill();
    const marks = [1];
    const id = world.spawn({ tag: { marks }, mover: {} });
    marks.push(2);
    world.get(id, 'tag').marks.push(3);
    world.get(id, 'mover').position[0] = 4;
    world.query('tag').pop();
    expect(() => world.view(id, 'tag').marks.push(5)).toThrow(TypeError);
    world.step();
    world.seek(0);
    expect([world.get(id, 'tag').marks, world.get(id, 'mover').position]).toEqual([[1], [0, 0, 0]]);
    expect(world.query('tag')).toEqual([id]);
  });

  test('ids are never 0 or reused, and queries rise whatever was removed', async () => {
    const world = await createStill();
    const ids = [1, 2, 3, 4, 5].map(() => world.spawn({ mover: {}, tag: { text: 'old' } }));
    world.remove(2);
    expect([ids, world.spawn({ mover: {} })]).toEqual([[1, 2, 3, 4, 5], 6]);
    expect([world.query('mover'), world.query('tag', 'mover')]).toEqual([
      [1, 3, 4, 5, 6],
      [1, 3, 4, 5],
    ]);
    expect([world.get(2, 'mover'), world.get(6, 'tag')]).toEqual([undefined, undefined]);
  });

  test('descendants go with their parent, and names are freed', async () => {
    const world = await createStill();
    const root = world.spawn({ name: 'root' });
    const arm = world.spawn({ name: 'arm', parent: 'root' });
    world.spawn({ name: 'hand', parent: arm });
    const freed = world.spawn({ parent: root });
    world.set(freed, { parent: null, name: 'freed' });
    expect(world.childrenOf(root)).toEqual([arm]);
    world.remove(root);
    expect([world.query(), world.find('hand'), world.find('freed')]).toEqual([[freed], undefined, freed]);
  });

  test('a settle that spawns has its offspring settled too', async () => {
    const settle = (context, id) => context.spawn({ parent: id, spark: {} });
    const world = await createStill({ components: [defineComponent({ name: 'flint', fields: {}, settle })] });
    const [child] = world.childrenOf(world.spawn({ flint: {} }));
    expect(world.get(child, 'spark').seed).toBeTypeOf('number');
  });
});

describe('the hash', () => {
  test('changes with each part of the state', async () => {
    const run = (work) => ({ systems: [system('work', work)] });
    const cases = [
      [{}],
      [{ seed: 'other' }],
      [{ tickRate: 30 }],
      [{ gravity: [0, -1, 0] }],
      [run((context) => context.random())],
      [run((context) => context.emit({ type: 'ping' }))],
      [{}, (world) => world.input('a', 1)],
      [{}, (world) => world.remove(world.spawn({}))],
      [{}, (world) => world.spawn({})],
      [{}, (world) => world.spawn({ name: 'a' })],
      [{}, (world) => world.spawn({ name: 'b' })],
      [{}, (world) => world.spawn({ mover: {} })],
      [{}, (world) => world.spawn({ mover: { speed: 1 + Number.EPSILON } })],
      [{}, (world) => world.spawn({ tag: { cells: [[1, 2]] } })],
      [{}, (world) => world.spawn({ tag: { cells: [[1], [2]] } })],
      [{}, undefined, { entities: [], timeline: [{ time: 1, spawn: {} }] }],
      [{}, undefined, { entities: [], defaults: { mover: { speed: 2 } } }],
    ];
    const hashes = new Set();
    for (const [options, call, scene] of cases) {
      const world = await createStill(options, scene);
      call?.(world);
      hashes.add(hashesOf(world, 1)[0]);
    }
    expect(hashes.size).toBe(cases.length);
  });

  test('ignores key order, −0, defaults spelled out and unused components', async () => {
    const [a, b] = [await createStill(), await createStill({ components: [{ name: 'unused', fields: {} }] })];
    a.spawn({ spark: {}, mover: { position: [-0, 0, 0] }, tag: {} });
    b.spawn({ tag: { marks: [], text: '' }, mover: { speed: 1 }, spark: {} });
    expect(a.hash()).toBe(b.hash());
  });

  test('of a fixed run is the same on every machine', async () => {
    const world = await createGame({ seed: 'golden' });
    world.spawn({ name: 'hero', mover: { speed: 0.1 }, tag: { text: 'é', marks: [1], cells: [[0.3]] } });
    world.input('a', { push: 1 / 3 }, 10);
    world.step(100);
    // A change here changes every saved hash, so it needs a new `rulesVersion`.
    expect(world.hash()).toMatchInlineSnapshot(`"0b303c7f755479a3c28afcb44b0aef07"`);
  });
});

describe('systems', () => {
  test('are placed by after and before, and otherwise last', async () => {
    const systems = [
      system('last'),
      system('second', undefined, { after: 'first' }),
      system('first', undefined, { after: 'move' }),
      system('third', undefined, { after: 'move' }),
      system('early', undefined, { before: 'move' }),
    ];
    expect((await createGame({ systems })).systems.join(' ')).toBe('early move first second third burn last');
  });

  test('see the tick being arrived at', async () => {
    const seen = [];
    const watch = system('watch', ({ tick, time, dt }) => seen.push([tick, time, dt]));
    (await createStill({ tickRate: 4, systems: [watch] })).step(2);
    expect(seen).toEqual([
      [1, 0.25, 0.25],
      [2, 0.5, 0.25],
    ]);
  });

  test('draw from streams that are uniform, seeded and independent', async () => {
    const draw = async (seed, stream, disturb) => {
      const drawn = [];
      const work = (context) => drawn.push(context.random(stream)) && disturb && context.random('other');
      (await createStill({ seed, systems: [system('draw', work)] })).step(4000);
      return drawn;
    };
    const plain = await draw(1, 'a');
    expect(await draw(1, 'a', true)).toEqual(plain);
    expect((await draw(2, 'a'))[0]).not.toBe(plain[0]);
    expect((await draw(1, 'b'))[0]).not.toBe(plain[0]);
    const chiSquared = (values) =>
      Array.from({ length: 10 }, (_, bin) => values.filter((value) => Math.floor(value * 10) === bin).length).reduce(
        (sum, count) => sum + (count - 400) ** 2 / 400,
        0,
      );
    // 27.88 is the 99.9th percentile with nine degrees of freedom.
    expect(chiSquared(plain)).toBeLessThan(27.88);
    expect(chiSquared(plain.map((value) => value ** 1.2))).toBeGreaterThan(27.88);
  });
});

describe('events', () => {
  const ring = system('ring', (context) => {
    if (context.tick !== 2) return;
    for (const loud of [true, false]) context.emit({ type: 'ring', position: [1, 2, 3], source: 'bell', loud });
    context.emit({ type: 'ring', key: 'mine' });
  });

  test('last one tick, carry details and come back with a seek', async () => {
    const world = await createStill({ systems: [ring] });
    const source = world.spawn({ name: 'bell' });
    world.step(2);
    const { events } = world;
    const expected = { tick: 2, type: 'ring', position: [1, 2, 3], source, target: 0, loud: true };
    expect(events[0]).toEqual({ key: expect.any(String), ...expected });
    expect(new Set(events.map(({ key }) => key)).size).toBe(3);
    expect(events[2].key).toBe('mine');
    world.step();
    expect(world.events).toEqual([]);
    world.seek(2);
    expect(world.events).toEqual(events);
  });

  test('have keys that do not depend on ids', async () => {
    const [a, b] = [await createStill({ systems: [ring] }), await createStill({ systems: [ring] })];
    b.spawn({});
    for (const world of [a, b]) {
      world.spawn({ name: 'bell' });
      world.step(2);
    }
    expect(a.events[0].source).not.toBe(b.events[0].source);
    expect(a.events.map(({ key }) => key)).toEqual(b.events.map(({ key }) => key));
  });
});

describe('commands', () => {
  test('apply at once and again on a replay', async () => {
    const world = await createStill();
    const id = world.spawn({ mover: {} });
    world.step();
    world.perform(boost, { id, by: 2 });
    const speeds = [1, 0, 1].map((tick) => {
      world.seek(tick);
      return world.get(id, 'mover').speed;
    });
    expect(speeds).toEqual([3, 1, 3]);
  });

  test('from a system are not recorded', async () => {
    const world = await createStill({
      systems: [system('push', (context) => context.perform(boost, { id: 1, by: 1 }))],
    });
    world.spawn({ mover: {} });
    world.step(3);
    expect([world.get(1, 'mover').speed, world.recording.calls.length]).toEqual([4, 1]);
  });

  test('that fail part of the way through are undone', async () => {
    const half = defineCommand({ name: 'half', run: (context) => context.remove(context.spawn({}) + 1) });
    const world = await createGame({ commands: [half] });
    world.step(5);
    expectRefusal(world, () => world.perform(half), 'half: id is 2');
    expectRefusal(world, () => world.perform({ name: 'stray', run() {} }), 'lacks the command "stray"');
    expectRefusal(world, () => world.perform(boost, { by: NaN }), 'boost.by is NaN');
  });
});

describe('scale', () => {
  test('two hundred worlds share nothing', async () => {
    const worlds = await Promise.all(Array.from({ length: 200 }, (_, index) => createGame({ seed: index % 100 })));
    for (const world of worlds) world.spawn({ mover: {} });
    for (let tick = 0; tick < 5; tick++) for (const world of worlds) world.step();
    const hashes = worlds.map((world) => world.hash());
    expect(hashes.slice(100)).toEqual(hashes.slice(0, 100));
    expect(new Set(hashes).size).toBe(100);
  });

  test('a hundred thousand entities in one chain load, step, restore and go', async () => {
    const entities = Array.from({ length: 100_000 }, (_, index) => ({ parent: index, mover: { speed: index % 7 } }));
    const [world, fresh] = [await createGame({}, { entities }), await createGame()];
    world.step();
    fresh.restore(world.checkpoint());
    expect(hashesOf(fresh, 1)).toEqual(hashesOf(world, 1));
    expect(fresh.get(100_000, 'mover').position[0]).toBeCloseTo((2 * (99_999 % 7)) / 60, 12);
    fresh.remove(2);
    expect(fresh.query().filter((id) => id <= 100_000)).toEqual([1]);
  });

  test('a hundred components are told apart', async () => {
    const fields = { value: field.number() };
    const components = Array.from({ length: 100 }, (_, index) => defineComponent({ name: `c${index}`, fields }));
    const [world, fresh] = [await createStill({ components }), await createStill({ components })];
    for (let value = 0; value < 100; value++) world.spawn({ [`c${value}`]: { value }, c99: { value } });
    fresh.restore(world.checkpoint());
    for (let value = 0; value < 99; value++) expect(fresh.query(`c${value}`, 'c99')).toEqual([value + 1]);
    expect(contents(fresh)).toEqual(contents(world));
  });
});
