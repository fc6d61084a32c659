import type { Component } from '../../../engine/component.ts';
import type { Reader } from '../../../engine/context.ts';
import { type TerrainHeights, terrainHeights } from '../../../queries/terrain/heights.ts';
import type { MeshData, Part } from './types.ts';

/** A terrain is cut into squares of this many cells a side, or into `mostSquares` a side if those would be more. */
const leastCells = 64;
const mostSquares = 16;

function squareOf(
  { rows, columns, size, heights }: TerrainHeights,
  top: number,
  left: number,
  cells: number,
): MeshData {
  const [across, down] = [Math.min(cells, columns - 1 - left), Math.min(cells, rows - 1 - top)];
  const [stepX, stepZ] = [size[0] / (columns - 1), size[1] / (rows - 1)];
  const count = (across + 1) * (down + 1);
  const [positions, normals, uvs] = [3, 3, 2].map((parts) => new Float32Array(parts * count));
  const indices = new Uint32Array(6 * across * down);
  let [vertex, index] = [0, 0];
  for (let row = top; row <= top + down; row++) {
    const [back, front] = [Math.max(row - 1, 0), Math.min(row + 1, rows - 1)];
    for (let column = left; column <= left + across; column++, vertex++) {
      const before = Math.max(column - 1, 0);
      const after = Math.min(column + 1, columns - 1);
      const slopeX = (heights[row * columns + after] - heights[row * columns + before]) / ((after - before) * stepX);
      const slopeZ = (heights[front * columns + column] - heights[back * columns + column]) / ((front - back) * stepZ);
      const length = Math.sqrt(slopeX * slopeX + 1 + slopeZ * slopeZ);
      positions.set(
        [column * stepX - size[0] / 2, heights[row * columns + column], row * stepZ - size[1] / 2],
        3 * vertex,
      );
      normals.set([-slopeX / length, 1 / length, -slopeZ / length], 3 * vertex);
      uvs.set([column / (columns - 1), 1 - row / (rows - 1)], 2 * vertex);
      if (row === top || column === left) continue;
      const behind = vertex - across - 1;
      indices.set([behind - 1, vertex - 1, behind, behind, vertex - 1, vertex], index);
      index += 6;
    }
  }
  return { positions, normals, uvs, indices };
}

/** The squares of one terrain. A square's key changes only when a crater touches it, whichever way time has gone. */
export class TerrainParts {
  #heights: TerrainHeights | undefined;
  #parts: Part[] = [];
  #serial = 0;

  read(reader: Reader<Component>, entity: number): readonly Part[] {
    const earlier = this.#heights;
    const now = terrainHeights(reader, entity, earlier);
    this.#heights = now;
    const isSame =
      earlier?.heights === now.heights && `${earlier.size}` === `${now.size}` && this.#parts[0]?.entity === entity;
    if (isSame && now.changed.length === 0) return this.#parts;
    const cells = Math.max(leastCells, Math.ceil((Math.max(now.rows, now.columns) - 1) / mostSquares));
    // A square's normals read one vertex beyond it on each side.
    const overlaps = (start: number, first: number, count: number): boolean =>
      first <= start + cells + 1 && first + count >= start;
    const parts: Part[] = [];
    for (let top = 0; top < now.rows - 1; top += cells) {
      for (let left = 0; left < now.columns - 1; left += cells) {
        const isKept =
          isSame &&
          !now.changed.some((tile) => overlaps(top, tile.row, tile.rows) && overlaps(left, tile.column, tile.columns));
        const build = (): MeshData => squareOf(now, top, left, cells);
        parts.push(isKept ? this.#parts[parts.length] : { key: `square ${this.#serial++}`, entity, build });
      }
    }
    this.#parts = parts;
    return parts;
  }
}
