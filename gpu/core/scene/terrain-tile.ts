// A terrain is drawn as tiles that all have the same triangles. gpu/terrain gives each its vertices.
import type { HeightMap } from '../../../components/shape/height-map.ts';
import type { Geometry } from '../../../components/shape/model.ts';

export const tileCells = 32;
/** Vertices along a side. The outermost make a skirt, which hides the cracks beside a tile of another size. */
export const tileSpan = tileCells + 3;
export const tileVertices = tileSpan * tileSpan;
/** For one terrain in one picture. Past this, all are made coarser. */
const mostTiles = 1024;

export function tileCount({ rows, columns }: HeightMap): number {
  return Math.min(Math.ceil((rows - 1) / tileCells) * Math.ceil((columns - 1) / tileCells), mostTiles);
}

/** Each cell is split as terrain.ts has it. */
export function tileGeometry(): Geometry {
  const indices: number[] = [];
  for (let row = 1; row < tileSpan; row++) {
    for (let here = row * tileSpan + 1; here < (row + 1) * tileSpan; here++)
      indices.push(here - tileSpan - 1, here - 1, here - tileSpan, here - tileSpan, here - 1, here);
  }
  return { positions: new Float32Array(3), normals: new Float32Array(3), indices: Uint32Array.from(indices) };
}
