import { expect, test } from 'vitest';
import { createSnapshot, createWorld, readSnapshot, snapshotAt } from '../../index.ts';
import { contents, createGame, createStill, mover, tag } from './kernel.ts';

const xAt = (snapshot, id = 1) => readSnapshot(snapshot).get(id, 'mover').position[0];

async function moving(options) {
  const world = await createGame({ tickRate: 10, ...options });
  world.spawn({ name: 'hero', mover: { speed: 10 }, tag: { cells: [[1, 2]], marks: [3] } });
  world.step(3);
  return world;
}

test('a snapshot, or its clone, reads as the world did, whatever happens next', async () => {
  const world = await moving();
  world.spawn({ parent: 'hero', spark: {} });
  const [snapshot, then, checkpoint] = [world.snapshot(), contents(world), world.checkpoint()];
  const clone = structuredClone(snapshot);
  world.step(5);
  world.restore(checkpoint);
  world.set(1, { mover: { speed: 0 }, tag: { cells: [[9]] } });
  world.step(5);
  world.remove(1);
  expect(snapshot).toEqual(clone);
  expect([contents(readSnapshot(snapshot)), contents(readSnapshot(clone))]).toEqual([then, then]);
  for (const part of [
    snapshot,
    snapshot.gravity,
    snapshot.events,
    snapshot.tables.tag,
    snapshot.tables.tag.groups[0].pages[0].boxes,
  ])
    expect([typeof part, Object.isFrozen(part)]).toEqual(['object', true]);
});

test('alpha places time and interpolated fields between the last two ticks, also after a restore', async () => {
  const [world, fresh] = [await moving(), await createGame({ tickRate: 10 })];
  fresh.restore(world.checkpoint());
  for (const alpha of [0, 0.25, 1]) {
    for (const snapshot of [world.snapshot(alpha), fresh.snapshot(alpha), snapshotAt(world.snapshot(0.9), alpha)]) {
      expect(xAt(snapshot)).toBeCloseTo(2 + alpha, 12);
      expect(snapshot.time).toBeCloseTo(0.2 + alpha / 10, 12);
    }
  }
  expect((await createGame()).snapshot(0).time).toBe(0);
});

test('a set between ticks teleports, and what has stopped stays still', async () => {
  const nudge = {
    name: 'nudge',
    run: (context) => context.tick === 1 && context.set(1, { mover: { position: [4, 0, 0] } }),
  };
  const world = await createStill({ systems: [nudge] });
  world.spawn({ mover: {} });
  world.step();
  expect(xAt(world.snapshot(0.5))).toBe(2);
  world.step();
  expect(xAt(world.snapshot(0.5))).toBe(4);
  world.set(1, { mover: { position: [100, 0, 0] } });
  expect(xAt(world.snapshot(0))).toBe(100);
});

test('a system teleports by asking, and what it spawns does not slide in', async () => {
  const jump = (context) => {
    context.set(1, { mover: { position: [8, 0, 0] } });
    context.teleport(1);
    context.remove(2);
    context.spawn({ name: 'new', mover: { position: [5, 0, 0] } });
  };
  const world = await createStill({ systems: [{ name: 'jump', run: jump }] });
  for (const _ of [1, 2]) world.spawn({ mover: {} });
  world.step();
  expect([xAt(world.snapshot(0)), xAt(world.snapshot(0), world.find('new'))]).toEqual([8, 5]);
});

test('a rotation is blended the short way round', async () => {
  const turn = (context) => context.set(1, { transform: { rotation: [0, -Math.SQRT1_2, 0, -Math.SQRT1_2] } });
  const world = await createWorld({ systems: [{ name: 'turn', run: turn }] });
  world.spawn({ transform: {} });
  world.step();
  const { rotation } = readSnapshot(world.snapshot(0.5)).get(1, 'transform');
  const eighth = [0, Math.sin(Math.PI / 8), 0, Math.cos(Math.PI / 8)];
  for (const [index, part] of eighth.entries()) expect(rotation[index]).toBeCloseTo(part, 12);
});

test("createSnapshot stands at the host's time, with defaults, names and a game's components", () => {
  const entities = [
    { parent: 'gun', explosion: { startTime: 1000 }, tag: { friend: 'gun' } },
    { name: 'gun', mover: {}, air: { wind: [2, 0, 0] } },
  ];
  const make = () =>
    createSnapshot({ time: 1001.5, entities, defaults: { mover: { speed: 7 } } }, { components: [mover, tag] });
  const reader = readSnapshot(snapshotAt(structuredClone(make()), 0.5));
  expect([reader.time, reader.parentOf(1), reader.get(1, tag).friend]).toEqual([1001.5, 2, 2]);
  expect(reader.get(reader.find('gun'), 'mover').speed).toBe(7);
  expect(reader.get(1, 'explosion')).toMatchObject({ startTime: 1000, burst: 'air', drift: [3, 0, 0] });
  expect(make()).toEqual(make());
  expect(() => readSnapshot({})).toThrow('what world.snapshot() or createSnapshot() returned');
});
