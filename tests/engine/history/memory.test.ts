import {
  createWorld,
  defineComponent,
  defineResource,
  field,
  loadCheckpoint,
  loadReplay,
  readReplay,
  saveCheckpoint,
  saveReplay,
} from 'reprise';
import { describe, expect, test } from 'vitest';
import { png } from '../../components/files.ts';
import { isCollected } from '../../memory.ts';
import { boost, createGame, createStill, expectRefusal } from '../kernel.ts';

describe('the budget counts', () => {
  const record = { keyframeInterval: 1, memoryBudget: 1_000_000 };
  const numbers = (tick) => Array.from({ length: 10_000 }, (_, index) => tick + index + 0.5);

  async function keyframesKept(options, entity) {
    const world = await createStill({ record, ...options });
    world.spawn(entity);
    world.step(60);
    return world.recording.keyframeTicks.length;
  }

  // Each keyframe holds 10,000 doubles of its own, so no more than 12 fit, beside the first.
  test.each([
    ['lists', field.list(field.number(), { default: [], maxLength: 10_000 }), numbers],
    ['grids', field.optional(field.grid({ minSide: 1, maxSide: 10_000 })), (tick) => [numbers(tick)]],
    ['text', field.string({ default: '' }), (tick) => String(tick).padEnd(80_000)],
  ])('%s', async (_, spec, valueAt) => {
    const held = defineComponent({ name: 'held', fields: { value: spec } });
    const run = (context) => context.set(1, { held: { value: valueAt(context.tick) } });
    expect(await keyframesKept({ components: [held], systems: [{ name: 'fill', run }] }, { held: {} })).toBeLessThan(
      14,
    );
  });

  test.each([
    ['a map', (tick) => new Map([[1, Float64Array.from(numbers(tick))]])],
    ['a set', (tick) => new Set(numbers(tick))],
    ['the whole buffer under a view', (tick) => Float64Array.from(numbers(tick)).subarray(0, 100)],
  ])('%s in a resource', async (_, valueAt) => {
    const create = (context) => ({ capture: () => valueAt(context.tick), restore() {}, hash: () => '' });
    expect(await keyframesKept({ resources: [defineResource({ name: 'held', create })] }, {})).toBeLessThan(14);
  });
});

test('a grid goes when the last tick that used it leaves the window', async () => {
  const world = await createStill({ record: { window: 1 } });
  world.spawn({ tag: { cells: [[1]] } });
  const first = new WeakRef(world.view(1, 'tag').cells);
  world.step(30);
  world.set(1, { tag: { cells: [[2]] } });
  expect(await isCollected(first)).toBe(false);
  world.step(120);
  expect(await isCollected(first)).toBe(true);
});

test('packed calls are listed, sought through and amended by late inputs as fresh ones are', async () => {
  async function play(isLate) {
    const world = await createGame({}, { entities: [{ mover: {} }] });
    for (let tick = 0; tick < 600; tick++) {
      for (let count = 0; count < 8; count++) world.perform(boost, { id: 1, by: ((tick + count) % 2) - 0.5 });
      if (tick === 3 && !isLate) world.input('a', { push: 1 });
      world.step();
    }
    if (isLate) world.input('a', { push: 1 }, 3);
    return world;
  }
  const [late, inOrder] = [await play(true), await play(false)];
  expect(late.recording.calls).toHaveLength(600 * 8 + 1);
  expect(late.recording.calls).toEqual(inOrder.recording.calls);
  for (const tick of [600, 17, 333]) expect(late.hashAt(tick)).toBe(inOrder.hashAt(tick));
});

describe('files', () => {
  const hills = (height) =>
    png([
      [height, 0],
      [0, 0],
    ]);
  const land = { name: 'land', shape: { kind: 'terrain', src: 'hills.png' } };

  async function withHills(height, record) {
    const world = await createWorld({ physics: false, record });
    await world.load('hills.png', hills(height));
    world.spawn(land);
    return world;
  }

  test('can be unloaded once no kept tick uses them', async () => {
    const world = await withHills(1, { window: 1 });
    const asset = new WeakRef(world.view('land', 'shape').src);
    world.step(30);
    world.remove('land');
    expectRefusal(world, () => world.unload('hills.png'), 'cannot be unloaded');
    world.step(120);
    world.unload('hills.png');
    expect(await isCollected(asset)).toBe(true);
    expectRefusal(world, () => world.spawn(land), 'not loaded');
    await expect(world.load('hills.png', hills(2))).rejects.toThrow('other content');
  });

  test('that came with a foreign state under a name that was taken go with that state', async () => {
    const world = await withHills(1);
    for (const height of [2, 3, 4]) world.restore((await withHills(height)).checkpoint());
    const played = await loadReplay(saveReplay(world));
    expect(played.view('land', 'shape').src.samples[0]).toBe(4);
    expect(readReplay(saveReplay(world)).files()).toHaveLength(2);
  });

  test('are not kept from a checkpoint that is refused', async () => {
    const [world, other] = [await withHills(1), await createWorld({ physics: false })];
    await other.load('extra.png', hills(5));
    await other.load('hills.png', hills(2));
    await expect(loadCheckpoint(world, saveCheckpoint(other))).rejects.toThrow('other content');
    expect(readReplay(saveReplay(world)).files()).toHaveLength(1);
  });
});
