import { refuseValue } from './error.ts';
import { hashOf } from './hash.ts';

export const tileSide = 32;

/** A square of a grid. Once captured it never changes, and `hash` is its version. */
export interface Tile {
  readonly values: Float32Array;
  readonly hash: string;
}

/** A captured grid: tiles in rows, `undefined` where all is 0. */
export interface TiledGridData {
  readonly rows: number;
  readonly columns: number;
  readonly tiles: readonly (Tile | undefined)[];
}

export function tileIndex(columns: number, row: number, column: number): number {
  return Math.floor(row / tileSide) * Math.ceil(columns / tileSide) + Math.floor(column / tileSide);
}

function isIndex(index: number, length: number): boolean {
  return Number.isInteger(index) && index >= 0 && index < length;
}

function cellIndex(row: number, column: number): number {
  return (row % tileSide) * tileSide + (column % tileSide);
}

export function readTiled({ columns, tiles }: TiledGridData, row: number, column: number): number {
  return tiles[tileIndex(columns, row, column)]?.values[cellIndex(row, column)] ?? 0;
}

export function hashTiled({ rows, columns, tiles }: TiledGridData): string {
  return hashOf([rows, columns, tiles.map((tile) => tile?.hash ?? '')]);
}

/** The first cell that differs in each tile that does. Both grids must have one size. */
export function diffTiled(a: TiledGridData, b: TiledGridData): string[] {
  const across = Math.ceil(a.columns / tileSide);
  return a.tiles.flatMap((tile, index) => {
    if (tile?.hash === b.tiles[index]?.hash) return [];
    for (let cell = 0; cell < tileSide * tileSide; cell++) {
      const row = Math.floor(index / across) * tileSide + Math.floor(cell / tileSide);
      const column = (index % across) * tileSide + (cell % tileSide);
      const [first, second] = [readTiled(a, row, column), readTiled(b, row, column)];
      if (first !== second) return [`row ${row}, column ${column}: ${first} and ${second}`];
    }
    return [];
  });
}

/** A large grid of f32 for resources. Tiles are copied when first written, so a capture costs what changed. */
export class TiledGrid {
  #captured: TiledGridData;
  readonly #written = new Map<number, Float32Array>();

  constructor(size: { readonly rows: number; readonly columns: number } | TiledGridData) {
    const { rows, columns } = size;
    const length = Math.ceil(rows / tileSide) * Math.ceil(columns / tileSide);
    this.#captured = 'tiles' in size ? size : { rows, columns, tiles: Array.from({ length }, () => undefined) };
  }

  get(row: number, column: number): number {
    const written = this.#written.get(this.#tileOf(row, column));
    return written ? written[cellIndex(row, column)] : readTiled(this.#captured, row, column);
  }

  set(row: number, column: number, value: number): void {
    const index = this.#tileOf(row, column);
    // Adding 0 turns −0 into 0: the two are equal, so they must hash alike.
    const stored = Math.fround(value) + 0;
    if (!Number.isFinite(stored)) throw refuseValue(['value'], value, 'finite in single precision');
    const values =
      this.#written.get(index) ?? this.#captured.tiles[index]?.values.slice() ?? new Float32Array(tileSide * tileSide);
    this.#written.set(index, values);
    values[cellIndex(row, column)] = stored;
  }

  capture(): TiledGridData {
    if (this.#written.size === 0) return this.#captured;
    const tiles = [...this.#captured.tiles];
    for (const [index, values] of this.#written)
      tiles[index] = values.some(Boolean) ? Object.freeze({ values, hash: hashOf(values) }) : undefined;
    this.#written.clear();
    this.#captured = Object.freeze({ ...this.#captured, tiles: Object.freeze(tiles) });
    return this.#captured;
  }

  #tileOf(row: number, column: number): number {
    const { rows, columns } = this.#captured;
    if (!isIndex(row, rows) || !isIndex(column, columns))
      throw refuseValue(['cell'], [row, column], `a row and a column of a ${rows} × ${columns} grid`);
    return tileIndex(columns, row, column);
  }
}
