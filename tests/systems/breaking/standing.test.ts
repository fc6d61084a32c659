import { raycast, sampleWater } from 'reprise';
import { expect, test } from 'vitest';
import { building } from '../../../demos/sources/demolition.ts';
import { at, box, eventsOver, flatTerrain, gravity, positionOf, testWorld } from '../things.ts';
import { charge, looseMass, site, wall } from './things.ts';

const concrete = { breakable: { material: 'concrete' } };
const [tension, weight] = [4.5e6, 2400 * gravity];

test('an intact tower stands for ten minutes, fixed or as sleeping bodies', async () => {
  const world = await site();
  for (let storey = 0; storey < 8; storey++) world.spawn(box([0, 1 + 2 * storey, 0], [1, 1, 1], concrete));
  const blocks = [0, 1, 2, 3].map((level) =>
    world.spawn(box([5, 0.5 + level, 0], undefined, { ...concrete, body: {} })),
  );
  expect(eventsOver(world, 600 * 60, 'break')).toEqual([]);
  expect(blocks.map((id) => world.get(id, 'body').asleep)).toEqual([true, true, true, true]);
  expect(positionOf(world, blocks[3])[1]).toBeCloseTo(3.5, 1);
});

test.each([
  [0.8, false],
  [1.25, true],
])('a cantilever of %f times the length at which beam theory breaks it: %s', async (share, falls) => {
  // The stress at the root is 3ρgL²/t.
  const length = share * Math.sqrt((tension * 0.3) / (3 * weight));
  const world = await site();
  world.spawn(box([-1, 3, 0], [1, 3, 1]));
  world.spawn(box([length / 2, 4, 0], [length / 2, 0.15, 0.5], concrete));
  expect(eventsOver(world, 5, 'break').length > 0).toBe(falls);
});

test('a bridge stands with its pier, and falls without it', async () => {
  // With built-in ends the stress is ρgL²/2t, which 0.4 m of concrete bears to a span of 12.4 m.
  const world = await site();
  for (const x of [-10.5, 10.5]) world.spawn(box([x, 2, 0], [1, 2, 2]));
  const pier = world.spawn(box([0, 2, 0], [0.5, 2, 1.5], { breakable: { material: 'stone' } }));
  const deck = world.spawn(box([0, 4.2, 0], [11, 0.2, 1.5], concrete));
  expect(eventsOver(world, 60, 'break')).toEqual([]);
  const standing = world.checkpoint();
  for (const undermine of [() => world.remove(pier), () => world.spawn(charge([0, 1.5, 0], 80))]) {
    world.restore(standing);
    undermine();
    world.step(30);
    const lost = world.query('fragment').filter((id) => world.get(id, 'fragment').source === deck);
    expect(lost.reduce((sum, id) => sum + world.get(id, 'fragment').volume, 0)).toBeGreaterThan(0.7 * 22 * 0.4 * 3);
  }
});

test('a stack of many solids falls when its foot goes, all as one body', async () => {
  const world = await site();
  const foot = world.spawn(box([0, 0.5, 0]));
  for (let level = 1; level <= 60; level++) world.spawn(box([0, 0.75 + level / 2, 0], [0.5, 0.25, 0.5], concrete));
  expect(eventsOver(world, 3, 'break')).toEqual([]);
  world.remove(foot);
  world.step();
  const [stack, another] = world.query('fragment');
  expect([world.childrenOf(stack).length, another]).toEqual([60, undefined]);
  expect(looseMass(world)).toBeCloseTo(60 * 0.5 * 2400, 0);
});

test('a solid that never had support is held where it is, but can be holed', async () => {
  const world = await testWorld();
  const id = world.spawn(box([0, 10, 0], [4, 2, 0.2], concrete));
  expect(eventsOver(world, 5, 'break')).toEqual([]);
  world.spawn(charge([0, 10, 0.25], 3));
  world.step(5);
  expect(looseMass(world)).toBeGreaterThan(0);
  expect(looseMass(world)).toBeLessThan(0.5 * 8 * 4 * 0.4 * 2400);
  expect(world.has(id, 'body')).toBe(false);
});

test('a post falls when a crater takes the ground from under it', async () => {
  const world = await testWorld();
  world.spawn(flatTerrain(16, 32));
  const post = world.spawn(box([0, 1, 0], [0.1, 1, 0.1], { breakable: { material: 'steel' } }));
  world.step(2);
  world.spawn({ ...at(0.7, 0, 0), explosion: { chargeMass: 60, crater: true, force: false } });
  expect(eventsOver(world, 3, 'break')).toMatchObject([{ source: post, by: 'load' }]);
});

/** A channel along Z, with water of some depth behind a wall at z = 0. */
async function dammed(dam, level) {
  const world = await site();
  const id = world.spawn(dam);
  world.spawn({ rubble: { budget: 0 } });
  world.spawn({
    water: { shape: 'rectangle', halfExtents: [4, 12], depth: 1 },
    flow: {
      cellSize: 0.25,
      edges: { minX: 'closed', maxX: 'closed', minZ: { level } },
      initial: { level: [[level], [-1]] },
    },
  });
  return { world, id };
}

test.each([
  [0.75, false],
  [1.3, true],
])('water %f times as deep as a wall can hold by beam theory: %s', async (share, fails) => {
  // The stress at the foot is ρgh³/t², less that of its own weight. Brick bears 0.8 MPa.
  const depth = share * Math.cbrt(((0.8e6 + 1900 * gravity * 3) * 0.3 ** 2) / (1000 * gravity));
  const { world } = await dammed(wall('brick', [8.4, 3, 0.3]), depth);
  expect(eventsOver(world, 70, 'break').length > 0).toBe(fails);
  expect(sampleWater(world, [0, 1.5]).depth > 0.05).toBe(fails);
});

test('water pours through a hole under an arch, and widens it', async () => {
  const { world, id } = await dammed(wall('brick', [8.4, 5, 0.6]), 2.5);
  world.step(2);
  world.spawn(charge([0, 0.7, 0.4], 12));
  world.step(10);
  expect(raycast(world, [0, 4.8, 2], [0, 0, -1]).entity).toBe(id);
  const opened = world.get(id, 'shape').pieces.kept.length;
  const breaks = eventsOver(world, 300, 'break');
  expect(sampleWater(world, [0, 3]).depth).toBeGreaterThan(0.1);
  expect(breaks.map(({ by }) => by)).toContain('load');
  expect(world.get(id, 'shape').pieces.kept.length).toBeLessThan(opened);
  expect(raycast(world, [3.9, 1, 2], [0, 0, -1]).entity).toBe(id);
});

test('the buried foot of a wall stays in the ground, and nothing falls through it', async () => {
  const world = await testWorld();
  world.spawn(flatTerrain(60, 16));
  const id = world.spawn(box([0, 0.2, 0], [1, 0.8, 0.15], { breakable: { material: 'brick' } }));
  world.spawn(charge([0, 0.1, 0.3], 1.5));
  world.step(90);
  expect(world.get(id, 'shape').pieces.kept.length).toBeGreaterThan(0);
  const near = world
    .query('fragment')
    .map((piece) => positionOf(world, piece))
    .filter(([x, , z]) => Math.hypot(x, z) < 25);
  expect(near.length).toBeGreaterThan(0);
  expect(Math.min(...near.map(([, y]) => y))).toBeGreaterThan(0);
});

test('a building of more solids than are modelled closely at once stands with no crack', async () => {
  const world = await site();
  for (const entity of building) world.spawn(entity);
  world.step(30);
  const solids = world.query('breakable').map((id) => world.get(id, 'breakable'));
  expect(solids.length).toBeGreaterThan(100);
  expect(solids.filter(({ damage, checked }) => damage || !checked)).toEqual([]);
});
