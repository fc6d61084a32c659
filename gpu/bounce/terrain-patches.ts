import { mat4d, vec3d } from 'wgpu-matrix';
import { type Terrain, terrainSurface } from '../../components/shape/terrain.ts';
import { clamp, type vec3 } from '../../engine/math/index.ts';
import { hashTiled } from '../../engine/tiled-grid.ts';
import { Cache } from '../device/scratch.ts';
import type { Box } from './layout.ts';

/** Cells along a side of a patch, at most: the width of the table that holds them. */
export const patchSide = 256;

/** A rectangle of terrain. Its own axes are in cells across it, and in the terrain's units upwards. */
export interface Patch {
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
function patchOf(key: string, terrain: Terrain, window: Window, headroom: number, hole?: Window): Patch {
  const { size, grid } = terrain;
  const lengths = [grid.columns - 1, grid.rows - 1];
  const [across, down] = window.map(([first, last]) => Math.min(last - first, patchSide));
  const vertex = (axis: number, share: number): number => window[axis][0] + share * (window[axis][1] - window[axis][0]);
  const place = (axis: number, share: number): number => (vertex(axis, share) / lengths[axis] - 0.5) * size[axis];
  const sharesOf = (index: number): number[] => [
    (index % (across + 1)) / across,
    Math.floor(index / (across + 1)) / down,
  ];
  const heights = Float64Array.from({ length: (across + 1) * (down + 1) }, (_, index) => {
    const [u, v] = sharesOf(index);
    return terrainSurface(terrain, place(0, u), place(1, v))?.height ?? 0;
  });
  const lowest = heights.reduce((a, b) => Math.min(a, b)) - headroom;
  const highest = heights.reduce((a, b) => Math.max(a, b)) + headroom;
  if (hole) {
    const isSunk = (share: number, axis: number): boolean =>
      vertex(axis, share) > (hole[axis][0] || -1) &&
      vertex(axis, share) < hole[axis][1] + Number(hole[axis][1] === lengths[axis]);
    for (const index of heights.keys()) if (sharesOf(index).every(isSunk)) heights[index] = lowest - headroom;
  }
  const middle = (lowest + highest) / 2;
  const corners = new Float32Array(across * down * 4);
  let slope = 0;
  for (let cell = 0; cell < across * down; cell++) {
    const first = cell + Math.floor(cell / across);
    const [a, b, c, d] = [heights[first], heights[first + 1], heights[first + across + 1], heights[first + across + 2]];
    corners.set([a - middle, b - middle, c - middle, d - middle], cell * 4);
    slope = Math.max(slope, Math.hypot(b - a, c - a), Math.hypot(d - c, d - b));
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
  readonly #patches = new Cache<Patch[]>(() => undefined);

  /** `matrix` takes the terrain's frame to the grid's, in which `lit` is. */
  of(terrain: Terrain, matrix: Float64Array, lit: Box): Patch[] {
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

  age(): void {
    this.#patches.age();
  }
}
