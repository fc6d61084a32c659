import { expect, test } from 'vitest';
import { copyTiles, releaseSlabs, smallestSlab } from '../../accelerator/cache/slabs.ts';

const values = Float32Array.from({ length: smallestSlab * 1024 }, (_, cell) => Math.floor(cell / 1024));
const slots = Array.from({ length: smallestSlab }, (_, index) => smallestSlab - 1 - index);
const buffersOf = (tiles) => new Set(tiles.map(({ buffer }) => buffer)).size;

test('many tiles share one buffer, and few have their own', () => {
  const [many, few] = [copyTiles(values, slots, true), copyTiles(values, slots.slice(1), true)];
  expect([buffersOf(many), buffersOf(few)]).toEqual([1, smallestSlab - 1]);
  expect(many.map((tile) => [tile.length, tile[0], tile[1023]])).toEqual(slots.map((slot) => [1024, slot, slot]));
});

test('tiles stay in a buffer while they fill half of it, and then leave it with their values', () => {
  const before = copyTiles(values, slots, true);
  const keeping = (count) => {
    const tiles = before.slice(0, count);
    releaseSlabs(tiles, [...tiles.keys()]);
    return tiles;
  };
  expect(keeping(smallestSlab / 2).every((tile, index) => tile === before[index])).toBe(true);
  const left = keeping(3);
  expect(left.map(({ buffer }) => buffer.byteLength)).toEqual([4096, 4096, 4096]);
  expect(left.map((tile) => [...tile])).toEqual(before.slice(0, 3).map((tile) => [...tile]));
});
