import { loadScene, raycast, readSnapshot, terrainHeights } from 'reprise';
import { expect, test } from 'vitest';
import { at, box, crate, flatTerrain, positionOf, testWorld } from './things.ts';

const heightAt = (reader, x, z = 0) => raycast(reader, [x, 50, z], [0, -1, 0]).point[1];
const charge = (chargeMass, ...position) => ({
  ...at(...position),
  explosion: { chargeMass, crater: true, force: false },
});

test.each([1, 8, 64])('%i kg digs a bowl with a rim, scaled by its cube root; a rewind fills it', async (mass) => {
  const world = await testWorld({ physics: false });
  world.spawn(flatTerrain(20, 100));
  world.step();
  const [hash, scale] = [world.hash(), Math.cbrt(mass)];
  expect(heightAt(world, 0)).toBe(0);
  world.step();
  world.spawn(charge(mass, 0, 0, 0));
  world.step();
  for (const reader of [world, readSnapshot(world.snapshot())]) {
    expect(heightAt(reader, 0)).toBeCloseTo(-0.35 * scale, 5);
    expect(heightAt(reader, 0, 0.8 * scale)).toBeCloseTo(0.07 * scale, 5);
    expect(heightAt(reader, -1.6 * scale)).toBeCloseTo(0, 5);
    expect(raycast(reader, [-9, 0.03 * scale, 0], [1, 0, 0])).toBeDefined();
  }
  world.seek(1);
  expect(heightAt(world, 0)).toBe(0);
  expect(world.hash()).toBe(hash);
});

test('a high burst digs nothing, nor does one without `crater`', async () => {
  const world = await testWorld();
  world.spawn(flatTerrain(20, 40));
  world.spawn(charge(1, 0, 2, 0));
  world.spawn({ explosion: {} });
  world.step();
  expect(heightAt(world, 0)).toBe(0);
});

test('a crater has its size in metres on a scaled terrain, and spans two that meet', async () => {
  const world = await testWorld();
  for (const x of [-10, 10])
    world.spawn({ ...flatTerrain(10, 50), transform: { position: [x, 1, 0], scale: [2, 3, 2] } });
  world.spawn(charge(8, 0.4, 1, 0));
  world.step();
  expect(heightAt(world, 0.4)).toBeCloseTo(0.3, 5);
  expect(heightAt(world, -1e-6)).toBeCloseTo(heightAt(world, 1e-6), 4);
});

test('a sleeping body sinks into a new crater, and one under its rim is not lost', async () => {
  const world = await testWorld();
  // The crater lies across the corner of four of the solver's patches.
  world.spawn(flatTerrain(64, 256));
  const middle = world.spawn(crate([0, 0.5, 0]));
  const pebble = world.spawn(box([3.3, 0.05, 0], [0.05, 0.05, 0.05], { body: { friction: 2 } }));
  world.step(200);
  expect(world.get(middle, 'body').asleep).toBe(true);
  world.spawn(charge(64, 0, 0, 0));
  world.step(120);
  expect(positionOf(world, middle)[1]).toBeCloseTo(-1.4 + 0.5 + 0.08, 1);
  expect(positionOf(world, pebble)[1]).toBeGreaterThan(0.1);
});

test('terrainHeights follows craters forwards and backwards, and writes only the tiles that differ', async () => {
  const heights = Array.from({ length: 100 }, (_, row) => Array(70).fill(row / 100));
  const world = await loadScene({
    entities: [{ name: 'land', shape: { kind: 'terrain', heights, size: [69, 99], heightScale: 2 } }],
  });
  const before = terrainHeights(world, 'land');
  const undug = before.heights.slice();
  expect(before).toMatchObject({ rows: 100, columns: 70, size: [69, 99], changed: [] });
  world.step();
  world.spawn({ transform: { position: [33.5, 2, 48.5] }, explosion: { chargeMass: 20, crater: true } });
  world.step(5);
  const dug = terrainHeights(readSnapshot(world.snapshot()), 'land', before);
  expect(dug.heights).toBe(before.heights);
  expect(dug.changed).toContainEqual({ row: 96, column: 64, rows: 4, columns: 6 });
  expect(dug.changed).toEqual(terrainHeights(world, 'land').changed);
  expect(dug.changed.length).toBeLessThan(5);
  expect(dug.heights[98 * 70 + 68]).toBeCloseTo(9 - raycast(world, [33.5, 9, 48.5], [0, -1, 0]).distance, 5);
  expect(dug.heights[98 * 70 + 68]).toBeLessThan(1.7);
  expect(terrainHeights(world, 'land', dug).changed).toEqual([]);
  world.seek(0);
  expect(terrainHeights(world, 'land', dug)).toMatchObject({ heights: undug, changed: dug.changed });
});
