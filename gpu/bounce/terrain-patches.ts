import { mat4d, vec3d } from 'wgpu-matrix';
import { type Terrain, vertexHeight } from '../../components/shape/terrain.ts';
import { clamp, lerp, type vec3 } from '../../engine/math/index.ts';
import { hashTiled } from '../../engine/tiled-grid.ts';
import { FrameCache } from '../core/device/cache.ts';
import type { GridBox } from './layout.ts';
import { tableWidth } from './solid.wesl';

/** The most cells along a side of a patch. */
const patchSide = tableWidth;

/** A rectangle of terrain. Its own axes are in cells across it, and in the terrain's units upwards. */
export interface TerrainPatch {
  readonly key: string;
  /** In the terrain's frame. */
  readonly center: vec3.Vec3;
  readonly cell: vec3.Vec3;
  readonly halfExtents: vec3.Vec3;
  /** The greatest rise over one cell. */
  readonly slope: number;
  /** Rows of cells, each with the heights of its four corners above `center`. */
  readonly corners: Float32Array;
}

/** The first and last vertex along X, then along Z. */
type Window = readonly (readonly [number, number])[];

/** Vertices inside `hole` are sunk, out of the way of the finer patch that lies there. */
function patchOf(key: string, terrain: Terrain, window: Window, headroom: number, hole?: Window): TerrainPatch {
  const { size, grid } = terrain;
  const lengths = [grid.columns - 1, grid.rows - 1];
  const [across, down] = window.map(([first, last]) => Math.min(last - first, patchSide));
  const [columns, rows] = [across, down].map((cells, axis) => {
    const [first, last] = window[axis];
    return Array.from({ length: cells + 1 }, (_, index) => Math.round(first + ((last - first) * index) / cells));
  });
  const place = (axis: number, share: number): number =>
    (lerp(...window[axis], share) / lengths[axis] - 0.5) * size[axis];
  const heights = new Float64Array(rows.length * columns.length).map((_, index) =>
    vertexHeight(terrain, rows[Math.floor(index / columns.length)], columns[index % columns.length]),
  );
  const lowest = heights.reduce((a, b) => Math.min(a, b)) - headroom;
  const highest = heights.reduce((a, b) => Math.max(a, b)) + headroom;
  if (hole) {
    // Its rim stays, except where that is the terrain's own edge.
    const inside = (vertices: number[], axis: number): number[] => {
      const [first, last] = hole[axis];
      return [...vertices.keys()].filter(
        (index) => (first === 0 || vertices[index] > first) && (last === lengths[axis] || vertices[index] < last),
      );
    };
    const sunk = inside(columns, 0);
    for (const row of inside(rows, 1))
      for (const column of sunk) heights[row * columns.length + column] = lowest - headroom;
  }
  const middle = (lowest + highest) / 2;
  const corners = new Float32Array(across * down * 4);
  let slope = 0;
  for (let cell = 0; cell < across * down; cell++) {
    const first = cell + Math.floor(cell / across);
    const [a, b, c, d] = [heights[first], heights[first + 1], heights[first + across + 1], heights[first + across + 2]];
    corners.set([a - middle, b - middle, c - middle, d - middle], cell * 4);
    slope = Math.max(slope, Math.sqrt((b - a) ** 2 + (c - a) ** 2), Math.sqrt((d - c) ** 2 + (d - b) ** 2));
  }
  return {
    key,
    center: [place(0, 0.5), middle, place(1, 0.5)],
    cell: [(place(0, 1) - place(0, 0)) / across, 1, (place(1, 1) - place(1, 0)) / down],
    halfExtents: [across / 2, (highest - lowest) / 2, down / 2],
    slope,
    corners,
  };
}

/** Terrain as rays meet it: whole, or if it is too large, coarsely, with a fine patch round the probes. */
export class TerrainPatches {
  readonly #patches = new FrameCache<TerrainPatch[]>();

  /** `matrix` takes the terrain's frame to the grid's, in which `lit` is. */
  of(terrain: Terrain, matrix: Float64Array, lit: GridBox): TerrainPatch[] {
    const { grid, size, heightScale, dug } = terrain;
    const lengths = [grid.columns - 1, grid.rows - 1];
    const inverse = mat4d.inverse(matrix);
    const center = vec3d.transformMat4(lit.center, inverse);
    const reach = (row: number): number =>
      lit.halfExtents.reduce((sum, half, axis) => sum + Math.abs(inverse[axis * 4 + row] * half), 0);
    const near = lengths.map((length, axis): [number, number] => {
      const middle = (center[axis * 2] / size[axis] + 0.5) * length;
      const half = Math.max((reach(axis * 2) / size[axis] + 2 / patchSide) * length, patchSide / 2 - 1);
      return [clamp(Math.floor(middle - half), 0, length), clamp(Math.ceil(middle + half), 0, length)];
    });
    const isSplit = lengths.some((length) => length > patchSide) && near.every(([first, last]) => last > first);
    // Probes near the ground must be inside the patch's box to be moved off it.
    const headroom = 0.1 * reach(1);
    const key = [grid.hash, size, heightScale, dug && hashTiled(dug), headroom, isSplit && near].join(' ');
    return this.#patches.get(key, () => {
      const whole = lengths.map((length) => [0, length] as const);
      if (!isSplit) return [patchOf(key, terrain, whole, headroom)];
      return [patchOf(`${key} near`, terrain, near, headroom), patchOf(key, terrain, whole, headroom, near)];
    });
  }

  endFrame(): void {
    this.#patches.endFrame();
  }
}
