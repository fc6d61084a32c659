import {
  createWorld,
  diffCheckpoints,
  flowStateOf,
  loadReplay,
  loadScene,
  readFlow,
  readSnapshot,
  resetFlow,
  sampleWater,
  saveReplay,
  waterVolume,
} from 'reprise';
import { expect, test } from 'vitest';
import { statePlanes, stillWet, wallHeight } from '../../../components/flow/planes.ts';
import { loadDigest } from '../../../engine/hash.ts';
import { flows } from '../../../systems/flow/resource.ts';
import { advance, badRestores, eventful } from './rewind.ts';
import { block, pool } from './scenes.ts';

async function after(ticks) {
  const world = await loadScene(eventful);
  while (world.tick < ticks) advance(world);
  return { world, id: world.find('water') };
}

function nudged(checkpoint) {
  const copy = structuredClone(checkpoint);
  for (const { state } of Object.values(copy.state.resources.flows)) state.tiles.depth[0][700] += 1e-6;
  return copy;
}

test('a restore at any tick, with blocks asleep, equals the straight run', async () => {
  expect(await badRestores(120, 8)).toEqual([]);
  const { world, id } = await after(90);
  const grid = world.resource(flows).cellsOf(id);
  const blocks = Array.from({ length: 72 }, (_, block) => [8 * (block % 6), 8 * Math.floor(block / 6)]);
  const asleep = blocks.filter(([row, column]) => !grid.mayBeWet([row, column, row + 8, column + 8]));
  expect(asleep.length / blocks.length).toBeGreaterThan(0.1);
});

test('control: a micrometre in one cell is noticed, and named', async () => {
  expect(await badRestores(4, 2, nudged)).toEqual([1, 2, 3]);
  const { world } = await after(10);
  const checkpoint = world.checkpoint();
  expect(JSON.stringify([...diffCheckpoints(world, checkpoint, nudged(checkpoint))])).toContain(
    'depth at row 21, column 28',
  );
});

test('looking at the water changes nothing', async () => {
  const watched = await loadScene(eventful);
  while (watched.tick < 110) {
    sampleWater(watched, [-9, 0]);
    watched.snapshot();
    advance(watched);
  }
  expect(watched.hash()).toBe((await after(110)).world.hash());
});

test('a replay repeats it, with its reset', async () => {
  const { world } = await after(130);
  const replayed = await loadReplay(saveReplay(world, { keyframeInterval: 50 }));
  replayed.step(130);
  expect(replayed.hash()).toBe(world.hash());
});

test('the neutral form restores it', async () => {
  const { world } = await after(30);
  const [resource, digest] = [world.resource(flows), await loadDigest()];
  const [hash, neutral] = [resource.hash(digest), structuredClone(resource.exportNeutral(resource.capture()))];
  world.step(5);
  expect(resource.hash(digest)).not.toBe(hash);
  resource.importNeutral(neutral);
  expect(resource.hash(digest)).toBe(hash);
  for (const { state } of Object.values(neutral)) state.rows = 1e6;
  expect(() => resource.importNeutral(neutral)).toThrow('96 × 1000000 cells');
});

test('a reset starts the water over at once', async () => {
  const { world, id } = await pool([4, 4], { sources: [{ flowRate: 2 }] });
  world.step(60);
  expect(sampleWater(world, [0, 0]).height).toBeGreaterThan(0.01);
  resetFlow(world, id);
  expect(sampleWater(world, [0, 0]).height).toBe(0);
  world.step(30);
  expect(waterVolume(world, id)).toBeCloseTo(65, 5);
});

test('a snapshot samples as its world did, in any thread and ever after', async () => {
  const { world, id } = await after(60);
  const points = Array.from({ length: 200 }, (_, index) => [0.113 * index - 12, 5 * Math.sin(index)]);
  const look = (source) => [waterVolume(source, id), ...points.map((point) => sampleWater(source, point))];
  const [expected, snapshot] = [look(world), world.snapshot()];
  world.step(20);
  expect(look(readSnapshot(structuredClone(snapshot)))).toEqual(expected);
  expect(look(world)).not.toEqual(expected);
});

test('a snapshot shares the tiles that have not changed', async () => {
  const { world, id } = await pool([16, 4], { sources: [{ position: [-15, 0] }] });
  const tilesAfter = (ticks) => {
    world.step(ticks);
    return flowStateOf(readSnapshot(world.snapshot()), id).tiles;
  };
  const [before, now] = [tilesAfter(2), tilesAfter(1)];
  expect(now.bed).toBe(before.bed);
  expect(now.depth[0]).not.toBe(before.depth[0]);
  expect(now.depthBefore[0]).toBe(before.depth[0]);
  for (const plane of statePlanes) expect(now[plane][3]).toBe(before[plane][3]);
});

test('the state tells what blocks a cell, when it dried, and where it foams', async () => {
  const initial = { level: [[0, -9, -9, -9]] };
  const [white, clear] = await Promise.all(
    [0.6, 0].map((foamStrength) => pool([8, 2], { initial, foamStrength, bedCeiling: 2 })),
  );
  const { world, id } = white;
  world.spawn(block([6.125, 0, 0.125], [0.2, 5, 0.2]));
  world.spawn(block([7.125, -0.75, 0.125], [0.25, 0.25, 0.25], {}));
  for (const made of [white, clear]) made.world.step(60);
  const cell = (plane, column, from = world) => readFlow(flowStateOf(from, id), plane, 8, column);
  expect([cell('ground', 56), cell('ground', 60), cell('bed', 60)]).toEqual([wallHeight, -1, -0.5]);
  expect([cell('foam', 2), cell('foam', 28, clear.world)]).toEqual([0, 0]);
  expect(cell('foam', 28)).toBeGreaterThan(0.2);
  expect([cell('wetUntil', 2), cell('wetUntil', 50)]).toEqual([Math.fround(stillWet), 0]);
  world.set(id, { flow: { sources: [{ radius: 99, flowRate: -1e5 }] } });
  world.step(30);
  expect(cell('wetUntil', 2)).toBeCloseTo(61 / 60, 5);
});

test('a world without the solver refuses flowing water, has still water, and so does its replay', async () => {
  const world = await createWorld({ flow: false });
  const pond = { water: { shape: 'rectangle', halfExtents: [2, 2] } };
  world.spawn(pond);
  world.step(3);
  for (const each of [world, await loadReplay(saveReplay(world))])
    expect(() => each.spawn({ ...pond, flow: {} })).toThrow(/a flow needs the solver of floods.*flow: false/);
});
