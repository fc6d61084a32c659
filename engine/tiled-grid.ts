import { hashOf } from './hash.ts';

export const tileSide = 32;

/** A square of a grid. Once captured it never changes, and `hash` is its version. */
export interface Tile {
  readonly values: Float32Array;
  readonly hash: string;
}

/** A captured grid: tiles in rows, `undefined` where nothing was ever written and all is 0. */
export interface TiledGridData {
  readonly rows: number;
  readonly columns: number;
  readonly tiles: readonly (Tile | undefined)[];
}

export function tileIndex(columns: number, row: number, column: number): number {
  return Math.floor(row / tileSide) * Math.ceil(columns / tileSide) + Math.floor(column / tileSide);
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
    const written = this.#written.get(tileIndex(this.#captured.columns, row, column));
    return written ? written[cellIndex(row, column)] : readTiled(this.#captured, row, column);
  }

  set(row: number, column: number, value: number): void {
    const index = tileIndex(this.#captured.columns, row, column);
    const values =
      this.#written.get(index) ?? this.#captured.tiles[index]?.values.slice() ?? new Float32Array(tileSide * tileSide);
    this.#written.set(index, values);
    values[cellIndex(row, column)] = value;
  }

  capture(): TiledGridData {
    if (this.#written.size === 0) return this.#captured;
    const tiles = [...this.#captured.tiles];
    for (const [index, values] of this.#written) tiles[index] = { values, hash: hashOf(values) };
    this.#written.clear();
    this.#captured = { ...this.#captured, tiles };
    return this.#captured;
  }
}
