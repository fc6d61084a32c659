import { RepriseError, TiledGrid } from 'reprise';
import { expect, test } from 'vitest';

test('a tiled grid refuses to read a cell outside it, which would be another cell', () => {
  const grid = new TiledGrid({ rows: 64, columns: 32 });
  grid.set(32, 0, 5);
  expect(() => grid.get(0, 32)).toThrow('a row and a column of a 64 × 32 grid');
  expect(() => grid.get(32, -1)).toThrow(RepriseError);
});
