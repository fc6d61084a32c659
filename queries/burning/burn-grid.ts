/** The cells along a side of a tile. */
export const burnTileSide = 16;

/** The empty cells round a live grid, so that a look at a cell's surroundings needs no test of bounds. */
export const gridMargin = 5;

/**
 * Where a ground has burnt. A tile has two times for each of its cells, in seconds after `epoch`. The first is when
 * it caught, or 0. The second is when its flames end, and is negated if they were put out. For a cell that has not
 * caught, the second is when to look at it again, or 0 if no fire is near.
 */
export interface Burn {
  readonly columns: number;
  readonly rows: number;
  readonly epoch: number;
  readonly isAlight: boolean;
  /** In rows. A tile never changes, and is `undefined` if all its times are 0. */
  readonly tiles: readonly (Float32Array | undefined)[];
}

export const tilesAlong = (cells: number): number => Math.ceil(cells / burnTileSide);

/** A cell's two times. */
export function timesAt({ columns, tiles }: Burn, column: number, row: number): [number, number] {
  const tile = tiles[Math.floor(row / burnTileSide) * tilesAlong(columns) + Math.floor(column / burnTileSide)];
  const at = 2 * ((row % burnTileSide) * burnTileSide + (column % burnTileSide));
  return tile ? [tile[at], tile[at + 1]] : [0, 0];
}

/** A `Burn` that can be changed. Its cells lie in one array, and a capture copies only the tiles that were written. */
export class BurnGrid {
  readonly times: Float32Array;
  /** The numbers in a row of `times`. */
  readonly stride: number;
  /** For each tile: no cell of it is to be looked at before the first, and none is in flames after the second. */
  readonly nextLook: Float32Array;
  readonly lastFlame: Float32Array;
  isAlight = false;
  #saved: Burn;
  readonly #across: number;
  readonly #written = new Set<number>();

  constructor(
    readonly columns: number,
    readonly rows: number,
    public epoch: number,
  ) {
    this.#across = tilesAlong(columns);
    const length = this.#across * tilesAlong(rows);
    this.stride = 2 * (this.#across * burnTileSide + 2 * gridMargin);
    this.times = new Float32Array(this.stride * (tilesAlong(rows) * burnTileSide + 2 * gridMargin));
    this.nextLook = new Float32Array(length).fill(Infinity);
    this.lastFlame = new Float32Array(length);
    this.#saved = { columns, rows, epoch, isAlight: false, tiles: Array.from({ length }, () => undefined) };
  }

  indexOf(column: number, row: number): number {
    return (row + gridMargin) * this.stride + 2 * (column + gridMargin);
  }

  /** The column and the row of a tile's first cell. */
  cornerOf(tile: number): [number, number] {
    return [(tile % this.#across) * burnTileSide, Math.floor(tile / this.#across) * burnTileSide];
  }

  set(column: number, row: number, caught: number, second: number): void {
    const at = this.indexOf(column, row);
    const tile = Math.floor(row / burnTileSide) * this.#across + Math.floor(column / burnTileSide);
    this.times[at] = caught;
    this.times[at + 1] = second;
    this.#written.add(tile);
    this.#note(tile, at);
  }

  /** Visits a tile's cells that have a second time, and makes its `nextLook` and `lastFlame` exact. */
  sweep(tile: number, visit?: (column: number, row: number, caught: number, second: number) => void): void {
    const { times } = this;
    const [left, top] = this.cornerOf(tile);
    this.nextLook[tile] = Infinity;
    this.lastFlame[tile] = 0;
    for (let row = top; row < top + burnTileSide; row++) {
      for (let column = left, at = this.indexOf(left, row); column < left + burnTileSide; column++, at += 2) {
        if (times[at + 1] === 0) continue;
        visit?.(column, row, times[at], times[at + 1]);
        this.#note(tile, at);
      }
    }
  }

  /** Whether any cell is yet to be looked at. */
  isWaiting(): boolean {
    return this.nextLook.some((time, tile) => {
      if (time < Infinity) this.sweep(tile);
      return this.nextLook[tile] < Infinity;
    });
  }

  capture(): Burn {
    const { isAlight } = this;
    if (this.#written.size === 0 && isAlight === this.#saved.isAlight) return this.#saved;
    const tiles = [...this.#saved.tiles];
    for (const tile of this.#written) {
      const values = new Float32Array(2 * burnTileSide * burnTileSide);
      this.#eachRow(tile, (at, start, end) => values.set(this.times.subarray(at, at + end - start), start));
      tiles[tile] = values.some(Boolean) ? values : undefined;
    }
    this.#written.clear();
    this.#saved = { ...this.#saved, isAlight, tiles };
    return this.#saved;
  }

  /** `saved` must be of the same size. */
  restore(saved: Burn): void {
    for (const [tile, values] of saved.tiles.entries()) {
      if (values === this.#saved.tiles[tile] && !this.#written.has(tile)) continue;
      this.#eachRow(tile, (at, start, end) =>
        values ? this.times.set(values.subarray(start, end), at) : this.times.fill(0, at, at + end - start),
      );
      this.sweep(tile);
    }
    this.#written.clear();
    this.#saved = saved;
    this.epoch = saved.epoch;
    this.isAlight = saved.isAlight;
  }

  #note(tile: number, at: number): void {
    const second = this.times[at + 1];
    if (this.times[at]) this.lastFlame[tile] = Math.max(this.lastFlame[tile], second);
    else if (second) this.nextLook[tile] = Math.min(this.nextLook[tile], second);
  }

  /** Gives where each row of a tile starts in `times`, and where it starts and ends in the tile. */
  #eachRow(tile: number, visit: (at: number, start: number, end: number) => void): void {
    const first = this.indexOf(...this.cornerOf(tile));
    for (let row = 0; row < burnTileSide; row++)
      visit(first + row * this.stride, 2 * burnTileSide * row, 2 * burnTileSide * (row + 1));
  }
}
