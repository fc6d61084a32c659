import type { Geometry } from '../../../components/shape/model.ts';
import { type Terrain, vertexHeight } from '../../../components/shape/terrain.ts';
import { vec3 } from '../../../engine/math/index.ts';
import { readTiled, tileIndex, tileSide } from '../../../engine/tiled-grid.ts';
import type { MeshSource } from './shapes.ts';

/** Cells along a side of the pieces that terrain is culled and rebuilt in. */
const chunkCells = 32;

function chunkGeometry(terrain: Terrain, firstRow: number, firstColumn: number): Geometry {
  const { grid, size, dug } = terrain;
  const [across, down] = [
    Math.min(chunkCells, grid.columns - 1 - firstColumn),
    Math.min(chunkCells, grid.rows - 1 - firstRow),
  ];
  const [stepX, stepZ] = [size[0] / (grid.columns - 1), size[1] / (grid.rows - 1)];
  const [positions, normals, uvs, indices]: number[][] = [[], [], [], []];
  for (let row = firstRow; row <= firstRow + down; row++) {
    for (let column = firstColumn; column <= firstColumn + across; column++) {
      const [left, right] = [Math.max(column - 1, 0), Math.min(column + 1, grid.columns - 1)];
      const [back, front] = [Math.max(row - 1, 0), Math.min(row + 1, grid.rows - 1)];
      const slopeX = (vertexHeight(terrain, row, right) - vertexHeight(terrain, row, left)) / ((right - left) * stepX);
      const slopeZ =
        (vertexHeight(terrain, front, column) - vertexHeight(terrain, back, column)) / ((front - back) * stepZ);
      const here = positions.length / 3;
      positions.push(column * stepX - size[0] / 2, vertexHeight(terrain, row, column), row * stepZ - size[1] / 2);
      normals.push(...vec3.normalize([-slopeX, 1, -slopeZ]));
      // Terrain has no textures, so this says how far the earth has been moved.
      uvs.push(dug ? Math.abs(readTiled(dug, row, column)) : 0, 0);
      if (row > firstRow && column > firstColumn)
        indices.push(here - across - 2, here - 1, here - across - 1, here - across - 1, here - 1, here);
    }
  }
  return {
    positions: Float32Array.from(positions),
    normals: Float32Array.from(normals),
    uvs: Float32Array.from(uvs),
    indices: Uint32Array.from(indices),
  };
}

/** The versions of the dug tiles under a chunk and the ring of vertices that its normals read. */
function diggingKey({ dug }: Terrain, firstRow: number, firstColumn: number): string {
  if (!dug) return '';
  let key = '';
  for (
    let row = Math.max(firstRow - tileSide, 0);
    row < Math.min(firstRow + chunkCells + 2, dug.rows);
    row += tileSide
  ) {
    for (
      let column = Math.max(firstColumn - tileSide, 0);
      column < Math.min(firstColumn + chunkCells + 2, dug.columns);
      column += tileSide
    ) {
      const index = tileIndex(dug.columns, row, column);
      if (dug.tiles[index]) key += ` ${index} ${dug.tiles[index].hash}`;
    }
  }
  return key;
}

/** Each chunk's key names its content, so a crater rebuilds only the chunks that it touches. */
export function terrainChunks(terrain: Terrain): MeshSource[] {
  const { grid, size, heightScale } = terrain;
  const whole = `${grid.hash} ${size} ${heightScale}`;
  const chunks: MeshSource[] = [];
  for (let row = 0; row < grid.rows - 1; row += chunkCells)
    for (let column = 0; column < grid.columns - 1; column += chunkCells)
      chunks.push({
        key: `${whole} ${row} ${column}${diggingKey(terrain, row, column)}`,
        build: () => chunkGeometry(terrain, row, column),
      });
  return chunks;
}
