import type { HeightMap } from '../../components/shape/height-map.ts';
import { type Terrain, terrainSurface, vertexHeight } from '../../components/shape/terrain.ts';
import { endless, type Form, type Ray, slack } from '../../engine/geometry/ray.ts';
import type { vec3 } from '../../engine/math/index.ts';
import { type TiledGridData, tileIndex, tileSide } from '../../engine/tiled-grid.ts';

/** Cells to the side of a block. A ray passes over a block in one step if it stays above the block's highest vertex. */
const blockSide = 8;

/** With more blocks around a ray than this, it is quicker to walk along it. */
const mostBlocksAtOnce = 16;

function greatest(values: ArrayLike<number>, factor: number, step = 1): number {
  let most = -Infinity;
  for (let at = 0; at < values.length; at += step) if (values[at] * factor > most) most = values[at] * factor;
  return most;
}

function highestOf(map: HeightMap, heightScale: number): number {
  if (map.type === 'grid') return greatest(map.values, heightScale);
  return (greatest(map.samples, heightScale < 0 ? -1 : 1, map.channels) / map.white) * Math.abs(heightScale);
}

/** A terrain with its craters. It is struck from above, and all that lies under its surface is inside it. */
export class TerrainForm implements Form {
  readonly min: vec3.Vec3;
  readonly max: vec3.Vec3;
  /** Its highest vertex, before any crater. */
  readonly #highest: number;
  readonly #across: number;
  readonly #down: number;
  readonly #blocksAcross: number;
  readonly #blocksDown: number;
  /** Cells to the metre. */
  readonly #perX: number;
  readonly #perZ: number;
  /** Each block's highest vertex; NaN until it is asked for. */
  readonly #tops: Float64Array;

  constructor(public terrain: Terrain) {
    const { size, grid } = terrain;
    this.min = [-size[0] / 2, -endless, -size[1] / 2];
    this.#highest = highestOf(grid, terrain.heightScale);
    this.max = [size[0] / 2, this.#highest, size[1] / 2];
    this.#across = grid.columns - 1;
    this.#down = grid.rows - 1;
    this.#perX = this.#across / size[0];
    this.#perZ = this.#down / size[1];
    this.#blocksAcross = Math.ceil(this.#across / blockSide);
    this.#blocksDown = Math.ceil(this.#down / blockSide);
    this.#tops = new Float64Array(this.#blocksAcross * this.#blocksDown).fill(Number.NaN);
  }

  /** Takes up other craters, and forgets the blocks that share a vertex with a tile that differs. */
  dig(dug: TiledGridData | undefined): void {
    const { grid, dug: before } = this.terrain;
    this.terrain = { ...this.terrain, dug };
    const rims = dug?.tiles.map((tile) => (tile ? greatest(tile.values, 1) : 0)) ?? [];
    this.max[1] = this.#highest + Math.max(greatest(rims, 1), 0);
    for (let row = 0; row < grid.rows; row += tileSide) {
      for (let column = 0; column < grid.columns; column += tileSide) {
        const tile = tileIndex(grid.columns, row, column);
        if (before?.tiles[tile]?.hash === dug?.tiles[tile]?.hash) continue;
        for (let line = Math.max(row / blockSide - 1, 0); line < (row + tileSide) / blockSide; line++) {
          const block = line * this.#blocksAcross + column / blockSide;
          this.#tops.fill(Number.NaN, Math.max(block - 1, 0), block + tileSide / blockSide);
        }
      }
    }
  }

  cast(ray: Ray): boolean {
    if (this.#staysAbove(ray)) return false;
    const { max } = this;
    const sideX = ray.dx < 0 ? -max[0] : max[0];
    const sideZ = ray.dz < 0 ? -max[2] : max[2];
    let from = 0;
    let to = ray.reach;
    if (ray.dx !== 0) {
      from = Math.max(from, (-sideX - ray.x) / ray.dx);
      to = Math.min(to, (sideX - ray.x) / ray.dx);
    }
    if (ray.dz !== 0) {
      from = Math.max(from, (-sideZ - ray.z) / ray.dz);
      to = Math.min(to, (sideZ - ray.z) / ray.dz);
    }
    return from <= to && this.#walk(ray, blockSide, from, to);
  }

  contains({ x, y, z }: Ray): boolean {
    if (y >= this.#top(this.#blockRow(z), this.#blockColumn(x))) return false;
    return y < (terrainSurface(this.terrain, x, z)?.height ?? -Infinity) - slack;
  }

  #blockColumn(x: number): number {
    return Math.min(Math.max(((x + this.max[0]) * this.#perX) / blockSide, 0), this.#blocksAcross - 1) | 0;
  }

  #blockRow(z: number): number {
    return Math.min(Math.max(((z + this.max[2]) * this.#perZ) / blockSide, 0), this.#blocksDown - 1) | 0;
  }

  /** A quick answer for most rounds in most ticks: a short ray that is higher than every block around it. */
  #staysAbove({ x, y, z, dx, dy, dz, reach }: Ray): boolean {
    const firstColumn = this.#blockColumn(dx < 0 ? x + dx * reach : x);
    const lastColumn = this.#blockColumn(dx < 0 ? x : x + dx * reach);
    const firstRow = this.#blockRow(dz < 0 ? z + dz * reach : z);
    const lastRow = this.#blockRow(dz < 0 ? z : z + dz * reach);
    if ((lastColumn - firstColumn + 1) * (lastRow - firstRow + 1) > mostBlocksAtOnce) return false;
    const lowest = (dy < 0 ? y + dy * reach : y) - slack;
    for (let row = firstRow; row <= lastRow; row++)
      for (let column = firstColumn; column <= lastColumn; column++) if (lowest <= this.#top(row, column)) return false;
    return true;
  }

  /** Visits in order the squares, of `side` cells, that the ray crosses between two values of t. */
  #walk(ray: Ray, side: number, from: number, to: number): boolean {
    const u = ((ray.x + this.max[0]) * this.#perX) / side;
    const v = ((ray.z + this.max[2]) * this.#perZ) / side;
    const du = (ray.dx * this.#perX) / side;
    const dv = (ray.dz * this.#perZ) / side;
    const columns = Math.ceil(this.#across / side);
    const rows = Math.ceil(this.#down / side);
    let column = Math.min(Math.max(Math.floor(u + du * from), 0), columns - 1);
    let row = Math.min(Math.max(Math.floor(v + dv * from), 0), rows - 1);
    for (let enter = from; column >= 0 && column < columns && row >= 0 && row < rows; ) {
      const nextColumn = du === 0 ? Infinity : (column + (du > 0 ? 1 : 0) - u) / du;
      const nextRow = dv === 0 ? Infinity : (row + (dv > 0 ? 1 : 0) - v) / dv;
      const leave = Math.min(nextColumn, nextRow, to);
      if (side === 1) {
        if (this.#castCell(ray, row, column, u - column, v - row, du, dv)) return true;
      } else if (ray.y + ray.dy * (ray.dy < 0 ? leave : enter) <= this.#top(row, column) + slack) {
        if (this.#walk(ray, 1, enter, leave)) return true;
      }
      if (!(leave < to)) break;
      if (nextColumn < nextRow) column += du > 0 ? 1 : -1;
      else row += dv > 0 ? 1 : -1;
      enter = leave;
    }
    return false;
  }

  /** `u` and `v` place the ray's origin from the cell's first corner, in cells. */
  #castCell(ray: Ray, row: number, column: number, u: number, v: number, du: number, dv: number): boolean {
    const { terrain } = this;
    const alongX = vertexHeight(terrain, row, column + 1);
    const alongZ = vertexHeight(terrain, row + 1, column);
    let struck = false;
    for (let far = 0; far < 2; far++) {
      const corner = vertexHeight(terrain, row + far, column + far);
      const riseX = far ? corner - alongZ : alongX - corner;
      const riseZ = far ? corner - alongX : alongZ - corner;
      const descent = riseX * du + riseZ * dv - ray.dy;
      if (!(descent > 0)) continue;
      const t = (ray.y - corner - riseX * (u - far) - riseZ * (v - far)) / descent;
      const a = (u + du * t - far) * (1 - 2 * far);
      const b = (v + dv * t - far) * (1 - 2 * far);
      if (a >= -slack && b >= -slack && a + b <= 1 + slack)
        struck = ray.strike(t, -riseX * this.#perX, 1, -riseZ * this.#perZ) || struck;
    }
    return struck;
  }

  #top(blockRow: number, blockColumn: number): number {
    const block = blockRow * this.#blocksAcross + blockColumn;
    if (Number.isNaN(this.#tops[block]))
      this.#tops[block] = this.#findTop(blockRow * blockSide, blockColumn * blockSide);
    return this.#tops[block];
  }

  #findTop(firstRow: number, firstColumn: number): number {
    let top = -Infinity;
    for (let row = firstRow; row <= Math.min(firstRow + blockSide, this.#down); row++)
      for (let column = firstColumn; column <= Math.min(firstColumn + blockSide, this.#across); column++)
        top = Math.max(top, vertexHeight(this.terrain, row, column));
    return top;
  }
}

/** A rectangle of a terrain's cells. */
export interface TerrainWindow {
  readonly row: number;
  readonly column: number;
  readonly rows: number;
  readonly columns: number;
}

/** Names the craters that reach a window. */
export function cratersIn({ grid, dug }: Terrain, { row, column, rows, columns }: TerrainWindow): string {
  const hashes: (string | undefined)[] = [];
  for (let down = row - (row % tileSide); down <= row + rows; down += tileSide)
    for (let across = column - (column % tileSide); across <= column + columns; across += tileSide)
      hashes.push(dug?.tiles[tileIndex(grid.columns, down, across)]?.hash);
  return hashes.join('');
}
