// Levels of detail for a terrain (Ulrich 2002, "Rendering Massive Terrains using Chunked Level of Detail Control").
// A node of level n is a tile whose cells are 2ⁿ of the terrain's own.
import type { TiledGridData } from '../../engine/tiled-grid.ts';
import { changedTiles, type HeldHeights, type TerrainTile } from '../../queries/terrain/heights.ts';
import { tileCells } from '../core/scene/terrain-tile.ts';

/** The nodes of one level, in rows. */
export interface Level {
  readonly across: number;
  readonly down: number;
  readonly lows: Float32Array;
  readonly highs: Float32Array;
  /** No less than the most that a node's triangles are off the terrain by, in height. */
  readonly errors: Float32Array;
  /** Rises when a node's vertices change. */
  readonly versions: Uint32Array;
}

export class Quadtree {
  /** The finest comes first, and the last has one node. */
  readonly levels: Level[] = [];
  readonly #lastRow: number;
  readonly #lastColumn: number;
  #dug: TiledGridData | undefined;

  constructor(readonly held: HeldHeights) {
    const { rows, columns } = held.terrain.grid;
    [this.#lastRow, this.#lastColumn, this.#dug] = [rows - 1, columns - 1, held.terrain.dug];
    for (let cells = tileCells; this.levels.at(-1)?.lows.length !== 1; cells *= 2) {
      const [across, down] = [Math.ceil(this.#lastColumn / cells), Math.ceil(this.#lastRow / cells)];
      const [lows, highs, errors] = [0, 1, 2].map(() => new Float32Array(across * down));
      this.levels.push({ across, down, lows, highs, errors, versions: new Uint32Array(across * down) });
    }
    this.#measure([{ row: 0, column: 0, rows, columns }]);
  }

  /** Measures again the nodes that craters have changed. */
  update(): void {
    const { terrain } = this.held;
    const changed = changedTiles(terrain, this.#dug, terrain.dug);
    this.#dug = terrain.dug;
    if (changed.length > 0) this.#measure(changed);
  }

  #measure(areas: readonly TerrainTile[]): void {
    for (const [level, { across, down, versions }] of this.levels.entries()) {
      const cells = tileCells << level;
      // A node shares its edges with its neighbours, and its normals read one vertex beyond.
      const span = (first: number, count: number, nodes: number): number[] => [
        Math.max(Math.floor((first - 2) / cells), 0),
        Math.min(Math.floor((first + count) / cells), nodes - 1),
      ];
      const nodes = new Set<number>();
      for (const { row, column, rows, columns } of areas) {
        const [[top, bottom], [left, right]] = [span(row, rows, down), span(column, columns, across)];
        for (let z = top; z <= bottom; z++) for (let x = left; x <= right; x++) nodes.add(z * across + x);
      }
      for (const node of nodes) {
        versions[node]++;
        if (level === 0) this.#measureLeaf(node % across, Math.floor(node / across));
        else this.#measureBranch(level, node % across, Math.floor(node / across));
      }
    }
  }

  #measureLeaf(x: number, z: number): void {
    const { heights } = this.held;
    const [right, bottom] = [
      Math.min((x + 1) * tileCells, this.#lastColumn),
      Math.min((z + 1) * tileCells, this.#lastRow),
    ];
    let [low, high] = [Infinity, -Infinity];
    for (let row = z * tileCells; row <= bottom; row++) {
      const first = row * (this.#lastColumn + 1);
      for (let at = first + x * tileCells; at <= first + right; at++) {
        if (heights[at] < low) low = heights[at];
        if (heights[at] > high) high = heights[at];
      }
    }
    const { across, lows, highs } = this.levels[0];
    lows[z * across + x] = low;
    highs[z * across + x] = high;
  }

  #measureBranch(level: number, x: number, z: number): void {
    const [finer, own] = [this.levels[level - 1], this.levels[level]];
    let [low, high, error] = [Infinity, -Infinity, 0];
    for (let row = 2 * z; row < Math.min(2 * z + 2, finer.down); row++) {
      for (let column = 2 * x; column < Math.min(2 * x + 2, finer.across); column++) {
        low = Math.min(low, finer.lows[row * finer.across + column]);
        high = Math.max(high, finer.highs[row * finer.across + column]);
        error = Math.max(error, finer.errors[row * finer.across + column]);
      }
    }
    own.lows[z * own.across + x] = low;
    own.highs[z * own.across + x] = high;
    own.errors[z * own.across + x] = error + this.#offFinerLevel(level, x, z);
  }

  /** The most that a node's triangles are off the vertices that the next finer level adds. */
  #offFinerLevel(level: number, x: number, z: number): number {
    const { heights } = this.held;
    const [lastRow, lastColumn, step] = [this.#lastRow, this.#lastColumn, 1 << level];
    const [endRow, endColumn] = [
      Math.min((z + 1) * tileCells * step, lastRow),
      Math.min((x + 1) * tileCells * step, lastColumn),
    ];
    let most = 0;
    for (let row = z * tileCells * step; row < endRow; row += step) {
      const top = row * (lastColumn + 1);
      const middle = Math.min(row + step / 2, lastRow) * (lastColumn + 1);
      const bottom = Math.min(row + step, lastRow) * (lastColumn + 1);
      for (let left = x * tileCells * step; left < endColumn; left += step) {
        const center = Math.min(left + step / 2, lastColumn);
        const right = Math.min(left + step, lastColumn);
        const a = heights[top + left];
        const b = heights[top + right];
        const c = heights[bottom + left];
        const d = heights[bottom + right];
        most = Math.max(
          most,
          Math.abs(2 * heights[top + center] - a - b),
          Math.abs(2 * heights[middle + left] - a - c),
          Math.abs(2 * heights[middle + center] - b - c),
          Math.abs(2 * heights[middle + right] - b - d),
          Math.abs(2 * heights[bottom + center] - c - d),
        );
      }
    }
    return most / 2;
  }
}
