import { vec3 } from '../math/index.ts';

import { clipPolygon, flush, type HalfSpace, heightOver, type Polygon } from './polygon.ts';

export interface Facet<Plane extends HalfSpace = HalfSpace> {
  readonly plane: Plane;
  readonly corners: Polygon;
}

/** Points of a plane that are the corners of a convex polygon, each once and in order round its normal. */
function inOrder(points: readonly vec3.Vec3[], normal: vec3.ReadonlyVec3): vec3.Vec3[] {
  const distinct: vec3.Vec3[] = [];
  for (const point of points) {
    const isAt = (other: vec3.Vec3): boolean =>
      Math.abs(other[0] - point[0]) + Math.abs(other[1] - point[1]) + Math.abs(other[2] - point[2]) < 10 * flush;
    if (!distinct.some(isAt)) distinct.push(point);
  }
  if (distinct.length < 3) return [];
  const middle = vec3.scale(vec3.add(vec3.add(distinct[0], distinct[1]), distinct[2]), 1 / 3);
  const right = vec3.subtract(distinct[0], middle);
  const up = vec3.cross(normal, right);
  const turns: number[] = [];
  // An insertion sort, by a number that rises with the angle round the middle.
  for (let index = 0; index < distinct.length; index++) {
    const point = distinct[index];
    const arm = vec3.subtract(point, middle);
    const [x, y] = [vec3.dot(arm, right), vec3.dot(arm, up)];
    const slant = x / (Math.abs(x) + Math.abs(y));
    const turn = y < 0 ? 3 + slant : 1 - slant;
    let at = index;
    for (; at > 0 && turns[at - 1] > turn; at--) {
      turns[at] = turns[at - 1];
      distinct[at] = distinct[at - 1];
    }
    turns[at] = turn;
    distinct[at] = point;
  }
  return distinct.slice();
}

/** The part of a convex polyhedron within a half-space: itself if that is all of it, and no facets if that has no volume. */
export function clipPolyhedron<Plane extends HalfSpace>(
  facets: readonly Facet<Plane>[],
  plane: Plane,
): readonly Facet<Plane>[] {
  let [lowest, highest] = [Infinity, -Infinity];
  for (const { corners } of facets) {
    for (const corner of corners) {
      const height = heightOver(plane, corner);
      if (height < lowest) lowest = height;
      if (height > highest) highest = height;
    }
  }
  if (highest <= flush) return facets;
  const kept: Facet<Plane>[] = [];
  if (lowest >= -flush) return kept;
  const rim: vec3.Vec3[] = [];
  for (const facet of facets) {
    const corners = clipPolygon(facet.corners, plane);
    if (corners.length === 0) continue;
    kept.push(corners === facet.corners ? facet : { plane: facet.plane, corners });
    for (const corner of corners) if (heightOver(plane, corner) >= -flush) rim.push(corner);
  }
  const cap = inOrder(rim, plane.normal);
  if (cap.length) kept.push({ plane, corners: cap });
  return kept;
}

/** The volume of a solid, and how that is spread. */
export interface Bulk {
  readonly volume: number;
  readonly center: vec3.Vec3;
  /** The integrals of xx, yy, zz, xy, yz and zx over it, about its centre. */
  readonly spread: readonly number[];
}

/** For each number of a spread, its two axes. */
export const spreadAxes = [
  [0, 0],
  [1, 1],
  [2, 2],
  [0, 1],
  [1, 2],
  [2, 0],
] as const;

/** Of what a closed surface holds, as a sum of tetrahedra from one of its corners. It need not be convex. */
export function bulkWithin(facets: readonly Pick<Facet, 'corners'>[]): Bulk {
  const apex = facets[0].corners[0];
  const moment: vec3.Vec3 = [0, 0, 0];
  const spread = [0, 0, 0, 0, 0, 0];
  let volume = 0;
  for (const { corners } of facets) {
    const a = vec3.subtract(corners[0], apex);
    let b = vec3.subtract(corners[1], apex);
    for (let at = 2; at < corners.length; at++) {
      const c = vec3.subtract(corners[at], apex);
      const own = vec3.dot(a, vec3.cross(b, c)) / 6;
      volume += own;
      for (let axis = 0; axis < 3; axis++) {
        const next = axis === 2 ? 0 : axis + 1;
        const [sum, nextSum] = [a[axis] + b[axis] + c[axis], a[next] + b[next] + c[next]];
        moment[axis] += (own * sum) / 4;
        spread[axis] += (own * (a[axis] * a[axis] + b[axis] * b[axis] + c[axis] * c[axis] + sum * sum)) / 20;
        spread[axis + 3] += (own * (a[axis] * a[next] + b[axis] * b[next] + c[axis] * c[next] + sum * nextSum)) / 20;
      }
      b = c;
    }
  }
  const arm = vec3.scale(moment, volume ? 1 / volume : 0);
  return {
    volume,
    center: vec3.add(apex, arm),
    spread: spreadAxes.map(([i, j], at) => spread[at] - volume * arm[i] * arm[j]),
  };
}

/** Several solids as one. */
export function joinedBulk(parts: readonly Bulk[]): Bulk {
  const volume = parts.reduce((sum, part) => sum + part.volume, 0);
  let center: vec3.Vec3 = [0, 0, 0];
  for (const part of parts) center = vec3.addScaled(center, part.center, part.volume / volume);
  const spread = [0, 0, 0, 0, 0, 0];
  for (const part of parts) {
    const arm = vec3.subtract(part.center, center);
    for (let at = 0; at < 6; at++)
      spread[at] += part.spread[at] + part.volume * arm[spreadAxes[at][0]] * arm[spreadAxes[at][1]];
  }
  return { volume, center, spread };
}
