import { clamp } from '../../engine/math/index.ts';
import { readTiled } from '../../engine/tiled-grid.ts';
import type { HeldHeights } from '../../queries/terrain/heights.ts';
import { packVertices } from '../core/scene/mesh-pool.ts';
import { tileCells, tileSpan, tileVertices } from '../core/scene/terrain-tile.ts';
import type { Tile } from './selection.ts';

/** The vertices of a tile, in its terrain's frame. Those past the terrain's edge, and those of an unused skirt, lie on others. */
export function packTile({ heights, terrain }: HeldHeights, { level, x, z, skirts, skirtDepth }: Tile): ArrayBuffer {
  const { grid, size, dug } = terrain;
  const { rows, columns } = grid;
  const [stepX, stepZ] = [size[0] / (columns - 1), size[1] / (rows - 1)];
  const [positions, normals, uvs] = [3, 3, 2].map((count) => new Float32Array(count * tileVertices));
  for (let down = -1, vertex = 0; down < tileSpan - 1; down++) {
    const row = Math.min((z * tileCells + clamp(down, 0, tileCells)) << level, rows - 1);
    const back = Math.max(row - 1, 0);
    const front = Math.min(row + 1, rows - 1);
    const rowSides = (down < 0 ? 4 : 0) | (down > tileCells ? 8 : 0);
    for (let across = -1; across < tileSpan - 1; across++, vertex++) {
      const column = Math.min((x * tileCells + clamp(across, 0, tileCells)) << level, columns - 1);
      const left = Math.max(column - 1, 0);
      const right = Math.min(column + 1, columns - 1);
      const hangs = skirts & (rowSides | (across < 0 ? 1 : 0) | (across > tileCells ? 2 : 0));
      positions[vertex * 3] = column * stepX - size[0] / 2;
      positions[vertex * 3 + 1] = heights[row * columns + column] - (hangs ? skirtDepth : 0);
      positions[vertex * 3 + 2] = row * stepZ - size[1] / 2;
      normals[vertex * 3] = (heights[row * columns + left] - heights[row * columns + right]) / ((right - left) * stepX);
      normals[vertex * 3 + 1] = 1;
      normals[vertex * 3 + 2] =
        (heights[back * columns + column] - heights[front * columns + column]) / ((front - back) * stepZ);
      // Textures are laid on ground by position, so this says how far the earth has been moved.
      if (dug) uvs[vertex * 2] = Math.abs(readTiled(dug, row, column));
    }
  }
  return packVertices({ positions, normals, uvs });
}
