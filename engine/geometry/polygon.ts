import { vec3 } from '../math/index.ts';

/** The points p with normal · p ≤ offset. */
export interface HalfSpace {
  readonly normal: vec3.Vec3;
  readonly offset: number;
}

/** A convex polygon's corners, anticlockwise when seen from its front. */
export type Polygon = readonly vec3.Vec3[];

export const flipped = ({ normal, offset }: HalfSpace): HalfSpace => ({
  normal: [-normal[0], -normal[1], -normal[2]],
  offset: -offset,
});

export const heightOver = ({ normal, offset }: HalfSpace, point: vec3.ReadonlyVec3): number =>
  normal[0] * point[0] + normal[1] * point[1] + normal[2] * point[2] - offset;

/** The half-spaces of a box. */
export const sidesOf = (box: ArrayLike<number>): HalfSpace[] =>
  [0, 1, 2, 3, 4, 5].map((side) => {
    const sign = side < 3 ? -1 : 1;
    const normal: vec3.Vec3 = [0, 0, 0];
    normal[side % 3] = sign;
    return { normal, offset: sign * box[side] };
  });

/** Metres. A corner this near to a plane lies in it. */
export const flush = 1e-9;

/** The part of a polygon within a half-space: itself if that is all of it, and no corners if that has no area. */
export function clipPolygon(polygon: Polygon, space: HalfSpace): Polygon {
  let [lowest, highest] = [Infinity, -Infinity];
  for (const corner of polygon) {
    const height = heightOver(space, corner);
    if (height < lowest) lowest = height;
    if (height > highest) highest = height;
  }
  if (highest <= flush) return polygon;
  const kept: vec3.Vec3[] = [];
  if (lowest >= -flush) return kept;
  let from = polygon[polygon.length - 1];
  let before = heightOver(space, from);
  for (const to of polygon) {
    const after = heightOver(space, to);
    // Both faces at an edge work from its inner end, and so find the same point.
    if (before < -flush && after > flush) kept.push(vec3.lerp(from, to, before / (before - after)));
    if (before > flush && after < -flush) kept.push(vec3.lerp(to, from, after / (after - before)));
    if (after <= flush) kept.push(to);
    from = to;
    before = after;
  }
  // An array that has grown has room to spare, and a copy has none.
  return kept.slice();
}

export function clipToAll(polygon: Polygon, spaces: readonly HalfSpace[]): Polygon {
  let rest = polygon;
  for (let index = 0; index < spaces.length && rest.length; index++) rest = clipPolygon(rest, spaces[index]);
  return rest;
}

/** Twice its area, along its normal. */
export function areaVector(polygon: Polygon): vec3.Vec3 {
  let sum: vec3.Vec3 = [0, 0, 0];
  for (let at = 2; at < polygon.length; at++)
    sum = vec3.add(sum, vec3.cross(vec3.subtract(polygon[at - 1], polygon[0]), vec3.subtract(polygon[at], polygon[0])));
  return sum;
}

export interface Patch {
  readonly area: number;
  readonly center: vec3.Vec3;
}

export function patchOf(polygon: Polygon): Patch {
  const [x, y, z] = polygon[0];
  const center: vec3.Vec3 = [0, 0, 0];
  let doubled = 0;
  for (let at = 2; at < polygon.length; at++) {
    const [b, c] = [polygon[at - 1], polygon[at]];
    const weight = vec3.length(vec3.cross([b[0] - x, b[1] - y, b[2] - z], [c[0] - x, c[1] - y, c[2] - z]));
    doubled += weight;
    for (let axis = 0; axis < 3; axis++) center[axis] += weight * (polygon[0][axis] + b[axis] + c[axis]);
  }
  return { area: doubled / 2, center: doubled > 0 ? vec3.scale(center, 1 / (3 * doubled)) : [x, y, z] };
}
