import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  createWorld,
  defineComponent,
  defineResource,
  defineSystem,
  field,
  loadReplay,
  loadScene,
  math,
  readReplay,
  saveReplay,
} from 'reprise';
import { comparePictures, compareRuns, diffStates, matchers, syncTest, verifyReplay } from 'reprise/testing';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { playYard } from '../../engine/replay/yard.ts';
import { temporaryFolder } from '../folders.ts';

expect.extend(matchers);
const folder = temporaryFolder();
beforeEach(() => void vi.stubEnv('CI', '').stubEnv('REPRISE_UPDATE', ''));
afterEach(() => void vi.unstubAllEnvs());

const health = defineComponent({
  name: 'health',
  fields: { points: field.number({ default: 100 }), scars: field.optional(field.grid({ minSide: 1, maxSide: 4 })) },
});

/** A game whose system takes `harm(context)` from the hero on each tick. */
function rules(harm) {
  const run = (context) => context.set(2, { health: { points: context.get(2, 'health').points - harm(context) } });
  return { components: [health], systems: [defineSystem({ name: 'damage', after: 'bodies', run })] };
}
const scene = { duration: 1, entities: [{ health: {} }, { name: 'hero', health: {} }] };
const game = (harm, changes = {}) => loadScene({ ...scene, ...changes }, rules(harm));
const hero = { entity: 2, name: 'hero', component: 'health', field: 'points' };

describe('a sync test', () => {
  test('passes the built-in systems, and ends where a plain run does', async () => {
    const [world, plain] = [await playYard(10), await playYard(70)];
    await expect(world).toStayInSync({ ticks: 60 });
    expect(world).toEqualState(plain);
  });

  test('passes a game that keeps the rules, with inputs and calls on the way', async () => {
    const harm = (context) => math.sin(context.tick) + context.random() + (context.input('a') ?? 0);
    const between = (world) => {
      world.input('a', world.tick % 3);
      if (world.tick === 40) world.input('a', 9, 35);
      world.set(2, { health: { points: world.tick } });
    };
    await expect(await game(harm)).toStayInSync({ between });
  });

  test('names a counter that is kept outside the state', async () => {
    let counter = 0;
    const desync = await syncTest(await game(({ tick }) => (tick < 7 ? 0 : ++counter)));
    expect(desync).toMatchObject({ kind: 'rerun', tick: 7, system: 'damage', ...hero, values: [99, 98] });
    expect(desync.message).toMatch(/^tick 7, system "damage": .*\n {2}entity "hero": health.points is 99 and 98$/);
    await expect(expect(await game(() => ++counter)).toStayInSync()).rejects.toThrow('system "damage"');
  });

  test('names what only a longer rewind shows', async () => {
    let latest = 0;
    const harm = ({ tick }) => {
      latest = Math.max(latest, tick);
      return Number(latest >= 40);
    };
    expect(await syncTest(await game(harm))).toMatchObject({ tick: 31, system: 'damage', values: [100, 99] });
  });

  test.each([
    ['Math.sin', () => Math.sin(1)],
    ['Math.random', () => Math.random()],
    ['Date.now', () => Date.now() * 0],
  ])('names a call of %s, and where it is', async (name, call) => {
    const { sin } = Math;
    const desync = await syncTest(await game(({ tick }) => (tick === 3 ? call() : 0)));
    expect(desync).toMatchObject({ kind: 'unportable', tick: 3, system: 'damage' });
    expect(desync.message).toMatch(new RegExp(`calls ${name}.*\\n.*testing.test.ts`));
    expect(Math.sin).toBe(sin);
  });

  test('names a resource that does not restore', async () => {
    const create = () => {
      const live = {
        count: 0,
        capture: () => live.count,
        restore() {},
        hash: () => `${live.count}`,
        diff: (a, b) => [`${a} and ${b}`],
      };
      return live;
    };
    const tally = defineResource({ name: 'tally', create });
    const systems = [defineSystem({ name: 'count', run: (context) => context.resource(tally).count++ })];
    const desync = await syncTest(await createWorld({ resources: [tally], systems }));
    expect(desync).toMatchObject({
      tick: 1,
      message: expect.stringContaining('a rewind did not bring back'),
      component: 'tally',
      differences: [{ text: 'tally: 0 and 1' }],
    });
  });
});

test('a state diff names every kind of difference, with both values', async () => {
  const [a, b] = [await game(() => 0), await game(() => 0, { seed: 'other' })];
  const start = a.checkpoint();
  expect(diffStates(a, start)).toEqual([]);
  a.set(1, { health: { scars: [[1, 2]] }, transform: { position: [1, 2, 3] } });
  b.set(1, { health: { scars: [[1, 5]] }, transform: { position: [1, 2.5, 3] } });
  b.set(2, { sun: {}, name: 'rogue' });
  b.spawn({ light: {} });
  expect(diffStates(a, b).map(({ text }) => text)).toEqual([
    'entity 1: transform.position[1] is 2 and 2.5',
    'entity 1: health.scars[0][1] is 2 and 5',
    'entity "hero": identity.name is "hero" and "rogue"',
    'entity "hero" has sun only in the second',
    'entity 3 (light) is only in the second',
    'seed is "" and "other"',
    'nextCalledId is 3 and 4',
    expect.stringMatching(/^causes\.\w+ is undefined and 1$/),
  ]);
  expect(() => expect(a).toEqualState(b)).toThrow('2 and 2.5');
  expect(() => diffStates(start, start)).toThrow('two worlds, or a world and a checkpoint');
});

const steady = () => 1;
const changed = ({ tick }) => (tick === 25 ? 3 : 1);

async function recorded(harm) {
  const world = await game(harm);
  world.step(60);
  return readReplay(saveReplay(world, { keyframeInterval: 20 }));
}

test('verifying a replay under changed code names the tick, and the field at the next keyframe', async () => {
  const replay = await recorded(steady);
  expect(await verifyReplay(replay, rules(steady))).toBeUndefined();
  const found = { kind: 'recording', tick: 25, system: 'damage', ...hero, seenAt: 40, values: [60, 58] };
  expect(await verifyReplay(replay, rules(changed))).toMatchObject(found);
  expect(await verifyReplay(replay, { ...rules(changed), from: 40 })).toBeUndefined();
  const components = [defineComponent({ name: 'health', fields: { points: health.fields.points } })];
  expect((await verifyReplay(replay, { ...rules(steady), components })).message).toContain('cannot be checked');
});

describe('comparing runs', () => {
  test('finds the first field, and names the timeline entry that led to it', async () => {
    const heal = (points) => ({ timeline: [{ time: 0.5, set: { name: 'hero', health: { points } } }] });
    const { parting } = await compareRuns(
      { world: await game(steady, heal(5)) },
      { world: await game(steady, heal(6)) },
    );
    expect(parting).toMatchObject({ tick: 30, ...hero, values: [5, 6] });
    expect(parting.message).toContain('since tick 0, the timeline to come[0].set.health.points is 5 and 6');
  });

  test('goes by what was recorded, where this machine would give something else', async () => {
    const run = async (replay) => ({ replay, world: await loadReplay(replay, rules(steady)) });
    const [ours, theirs] = [await recorded(steady), await recorded(changed)];
    const { parting } = await compareRuns(await run(ours), await run(theirs));
    expect(parting).toMatchObject({ tick: 25, seenAt: 40, ...hero, values: [60, 58] });
    expect(parting.message).toContain('part in health');
    expect(await compareRuns(await run(ours), { world: await game(steady) })).toEqual({
      from: 0,
      to: 60,
      parting: undefined,
    });
  });
});

describe('golden', () => {
  test('hashes are compared tick by tick', async () => {
    const replay = await recorded(steady);
    const hashes = { 20: replay.hashAt(20), 30: replay.hashAt(30) };
    expect(await game(steady)).toHaveHashes(hashes);
    const other = await game(changed);
    expect(() => expect(other).toHaveHashes(hashes)).toThrow(/^tick 30: the hash is/);
  });

  test('replays are written once, and again only when asked', async () => {
    const path = join(folder.path, 'golden/hero.replay');
    vi.stubEnv('CI', 'true');
    await expect(expect(await game(steady)).toMatchGoldenReplay(path)).rejects.toThrow('is missing');
    vi.stubEnv('CI', '');
    for (let run = 0; run < 2; run++) await expect(await game(steady)).toMatchGoldenReplay(path);
    await expect(expect(await game(changed)).toMatchGoldenReplay(path)).rejects.toThrow(
      /tick 25, system "damage".*\n.*70 and 68/,
    );
    await expect(expect(await game(steady)).toMatchGoldenReplay(path, { ticks: 61 })).rejects.toThrow(
      'only ticks 0 to 60',
    );
    vi.stubEnv('REPRISE_UPDATE', '1');
    await expect(await game(changed)).toMatchGoldenReplay(path);
    vi.stubEnv('REPRISE_UPDATE', '');
    await expect(await game(changed)).toMatchGoldenReplay(path);
  });
});

describe('pictures', () => {
  const grey = () => ({ width: 4, height: 2, data: new Uint8Array(32).fill(100) });
  const spotted = grey();
  spotted.data[4 * 6 + 1] = 108;

  test('are compared by pixel, in any output', () => {
    expect(comparePictures(grey(), spotted)).toMatchObject({
      differing: 1,
      share: 1 / 8,
      largest: 8,
      largestAt: [2, 1],
      rootMeanSquare: Math.SQRT2,
    });
    expect(comparePictures(grey(), spotted, { tolerance: 8 }).differing).toBe(0);
    const depth = (...values) => ({ width: 3, height: 1, data: Float32Array.from(values) });
    expect(comparePictures(depth(Infinity, 1, Number.NaN), depth(Infinity, 1, 1)).differing).toBe(1);
    expect(() => comparePictures(grey(), depth(1, 2, 3))).toThrow('cannot be compared');
  });

  test('match a golden file within a tolerance, and leave what differs beside it', async () => {
    const path = join(folder.path, 'grey.png');
    await expect(grey()).toMatchPicture(path);
    await expect(spotted).toMatchPicture(path, { share: 0.125 });
    await expect(spotted).not.toMatchPicture(grey(), { tolerance: 7 });
    await expect(expect(spotted).toMatchPicture(path)).rejects.toThrow('the most is 8, at column 2, row 1');
    expect(['received', 'mask'].map((kind) => existsSync(join(folder.path, `grey.${kind}.png`)))).toEqual([true, true]);
  });
});
