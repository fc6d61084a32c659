import { expect, test } from 'vitest';
import {
  defineCommand,
  defineResource,
  diffTiled,
  hashTiled,
  readSnapshot,
  readTiled,
  TiledGrid,
} from '../../index.ts';
import { createStill, expectRefusal, hashesOf } from './kernel.ts';

const size = { rows: 70, columns: 100 };

const paint = defineResource({
  name: 'paint',
  create: async () => ({
    grid: new TiledGrid(size),
    told: [],
    capture() {
      return this.grid.capture();
    },
    view() {
      return this.capture();
    },
    restore(saved) {
      this.grid = new TiledGrid(saved);
    },
    hash() {
      return hashTiled(this.capture());
    },
    diff: diffTiled,
    exportNeutral: (saved) => saved,
    importNeutral(neutral) {
      this.restore(neutral);
    },
    edited(id, components) {
      this.told.push(`${id}: ${components}`);
    },
    removing(id) {
      this.told.push(`${id} goes`);
    },
    dispose() {
      this.told.push('disposed');
    },
  }),
});

const dab = defineCommand({ name: 'dab', run: (context, cell) => context.resource(paint).grid.set(...cell) });
const drip = { name: 'drip', run: (context) => context.perform(dab, [0, context.tick % 100, context.random()]) };
const createPainted = (options) => createStill({ resources: [paint], commands: [dab], ...options });

test('a resource is hashed, restored and replayed with the rest', async () => {
  const [world, fresh] = [await createPainted({ systems: [drip] }), await createPainted({ systems: [drip] })];
  world.step(35);
  const before = world.hash();
  world.perform(dab, [69, 99, 2]);
  expect(world.hash()).not.toBe(before);
  fresh.restore(structuredClone(world.checkpoint()));
  const hashes = hashesOf(world, 40);
  expect(hashesOf(fresh, 40)).toEqual(hashes);
  world.seek(34);
  expect(world.resource(paint).grid.get(69, 99)).toBe(0);
  world.seek(36);
  expect([world.hash(), world.resource(paint).grid.get(69, 99)]).toEqual([hashes[0], 2]);
});

test('snapshots share the tiles that did not change, and keep those that did', async () => {
  const world = await createPainted();
  const view = () => readSnapshot(world.snapshot()).viewResource(paint);
  world.perform(dab, [0, 0, 1]);
  world.perform(dab, [40, 70, 2]);
  const before = view();
  expect(view()).toBe(before);
  world.perform(dab, [40, 70, 3]);
  const after = view();
  expect(after.tiles[0]).toBe(before.tiles[0]);
  expect([readTiled(before, 40, 70), readTiled(after, 40, 70)]).toEqual([2, 3]);
  expect(diffTiled(before, after)).toEqual(['row 40, column 70: 2 and 3']);
  expect(diffTiled(after, structuredClone(after))).toEqual([]);
});

test('the neutral form gives the same hash in another world', async () => {
  const [world, fresh] = [await createPainted(), await createPainted()];
  world.perform(dab, [33, 64, 0.1]);
  const live = world.resource(paint);
  expect(fresh.hash()).not.toBe(world.hash());
  fresh.resource(paint).importNeutral(structuredClone(live.exportNeutral(live.capture())));
  expect(fresh.hash()).toBe(world.hash());
});

test('a resource is told of edits, removals and disposal', async () => {
  const world = await createPainted();
  const { told } = world.resource(paint);
  world.spawn({ spark: {}, mover: {} });
  world.set(world.spawn({}), { parent: 1, tag: null });
  world.remove(1);
  world.dispose();
  expect(told).toEqual(['1: mover,spark', '2: ', '2: parent,tag', '2 goes', '1 goes', 'disposed']);
});

test('a checkpoint that a resource cannot restore changes nothing', async () => {
  const world = await createPainted({ systems: [drip] });
  const broken = structuredClone(world.checkpoint());
  broken.state.resources.paint = undefined;
  world.spawn({ mover: {} });
  const [hash] = hashesOf(world, 3).slice(-1);
  expect(() => world.restore(broken)).toThrow();
  expect([world.tick, world.hash()]).toEqual([3, hash]);
});

test('a tiled grid refuses a cell outside it, and a value that it cannot hold', async () => {
  const world = await createPainted();
  expectRefusal(world, () => world.perform(dab, [0, 100, 1]), 'a row and a column of a 70 × 100 grid');
  expectRefusal(world, () => world.perform(dab, [0.5, 0, 1]), 'cell is [0.5, 0]');
  expectRefusal(world, () => world.perform(dab, [0, 0, 1e40]), 'finite in single precision');
});
