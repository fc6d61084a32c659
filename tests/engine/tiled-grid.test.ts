import { hashTiled, RepriseError, readTiled, TiledGrid } from 'reprise';
import { expect, test } from 'vitest';

const size = { rows: 70, columns: 100 };

test('every cell of a tiled grid is its own', () => {
  const grid = new TiledGrid(size);
  const cells = Array.from({ length: 7000 }, (_, index) => [Math.floor(index / 100), index % 100]);
  for (const [index, cell] of cells.entries()) grid.set(...cell, index);
  expect(cells.map((cell) => grid.get(...cell))).toEqual([...cells.keys()]);
  expect(cells.map((cell) => readTiled(grid.capture(), ...cell))).toEqual([...cells.keys()]);
});

test("a tiled grid's hash follows its values and not its past", () => {
  const [grid, untouched] = [new TiledGrid(size), new TiledGrid(size)];
  for (const each of [grid, untouched]) each.set(0, 0, 1);
  grid.set(50, 50, 1);
  expect(hashTiled(grid.capture())).not.toBe(hashTiled(untouched.capture()));
  grid.set(50, 50, 0);
  grid.set(0, 1, -1e-60);
  expect(hashTiled(grid.capture())).toBe(hashTiled(untouched.capture()));
});

test('a tiled grid refuses to read a cell outside it, which would be another cell', () => {
  const grid = new TiledGrid({ rows: 64, columns: 32 });
  grid.set(32, 0, 5);
  expect(() => grid.get(0, 32)).toThrow('a row and a column of a 64 × 32 grid');
  expect(() => grid.get(32, -1)).toThrow(RepriseError);
});
