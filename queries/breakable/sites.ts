import { vec3 } from '../../engine/math/index.ts';
import type { Stock } from './cell.ts';

/** How many pieces make a chunk, which is what a solid first cracks into. */
const chunkPieces = 8;

/** How far a site strays from the middle of its square of the grid, as a share of the square's side. */
const scatter = 0.42;

/** The same across a single layer of pieces, which would otherwise be wedges and lock each other in a hole. */
const layerScatter = 0.04;

/** How many pieces lie along each axis of a box. */
export const pieceCounts = ({ sides, size }: Pick<Stock, 'sides' | 'size'>): vec3.Vec3 =>
  sides.map((side, axis) => Math.max(Math.round(side / size[axis]), 1)) as vec3.Vec3;

/** Chunks are about as long as they are wide, and a solid of several pieces has at least two. */
export function chunkCounts(pieces: vec3.ReadonlyVec3): vec3.Vec3 {
  const counts: vec3.Vec3 = [1, 1, 1];
  const total = pieces[0] * pieces[1] * pieces[2];
  const wanted = Math.max(total / chunkPieces, Math.min(total, 2));
  while (counts[0] * counts[1] * counts[2] < wanted) {
    const lengths = vec3.divide(pieces, counts);
    counts[lengths.indexOf(Math.max(...lengths))]++;
  }
  return counts;
}

/** A point at random in each square of a grid over the stock. Its coordinates count pieces' sizes, and not metres. */
export function scatterSites({ corner, sides, size, random }: Stock, counts: vec3.ReadonlyVec3): vec3.Vec3[] {
  const sites: vec3.Vec3[] = [];
  const place = (index: number, axis: number): number =>
    (corner[axis] +
      ((index + 0.5 + (counts[axis] > 1 ? scatter : layerScatter) * (2 * random() - 1)) * sides[axis]) / counts[axis]) /
    size[axis];
  for (let y = 0; y < counts[1]; y++)
    for (let z = 0; z < counts[2]; z++)
      for (let x = 0; x < counts[0]; x++) sites.push([place(x, 0), place(y, 1), place(z, 2)]);
  return sites;
}

export function squaredDistance(a: vec3.ReadonlyVec3, b: vec3.ReadonlyVec3): number {
  const x = a[0] - b[0];
  const y = a[1] - b[1];
  const z = a[2] - b[2];
  return x * x + y * y + z * z;
}

export function nearestSite(sites: readonly vec3.Vec3[], point: vec3.ReadonlyVec3): number {
  let [best, least] = [0, Infinity];
  for (let index = 0; index < sites.length; index++) {
    const squared = squaredDistance(sites[index], point);
    if (squared >= least) continue;
    best = index;
    least = squared;
  }
  return best;
}
