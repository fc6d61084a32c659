// A path is the poses that an effect has had in the world, oldest first, as rows of numbers. The effect moves evenly
// from each knot to the next, and has stood at the last since.
import { longestHistory } from '../../components/effects/effect.ts';
import type { Pose } from '../../components/transform.ts';
import { clamp, lerp, quat, vec3 } from '../../engine/math/index.ts';
import { firstWhere } from '../../engine/search.ts';

/** Where each number of a knot is. `distance` is the metres that it has moved, and `jumps` the times it was put elsewhere. */
export const knot = { time: 0, position: 1, rotation: 4, scale: 8, distance: 11, jumps: 12, size: 13 } as const;

/** A knot that is nearer than this to the line between its neighbours adds nothing. */
const straightness = 1e-9;

export const knotCount = (path: Float64Array): number => Math.floor(path.length / knot.size);

/** One number of a knot. An index below 0 counts from the newest. */
export function knotValue(path: Float64Array, index: number, member: number): number {
  return path[(index < 0 ? knotCount(path) + index : index) * knot.size + member];
}

export function poseOfKnot(path: Float64Array, index: number): Pose {
  const at = (index < 0 ? knotCount(path) + index : index) * knot.size + knot.position;
  return {
    position: [path[at], path[at + 1], path[at + 2]],
    rotation: [path[at + 3], path[at + 4], path[at + 5], path[at + 6]],
    scale: [path[at + 7], path[at + 8], path[at + 9]],
  };
}

export function isSamePose(a: Pose, b: Pose): boolean {
  const isSame = (first: readonly number[], second: readonly number[]): boolean =>
    first.every((part, at) => part === second[at]);
  const isOpposite = a.rotation.every((part, at) => part === -b.rotation[at]);
  return isSame(a.position, b.position) && isSame(a.scale, b.scale) && (isOpposite || isSame(a.rotation, b.rotation));
}

export interface Moment {
  readonly time: number;
  readonly pose: Pose;
  /** Whether it was put there, and passed through nothing on the way. */
  readonly isJump?: boolean;
}

/** A new path: `earlier`, and then knots for these moments. */
export function extendPath(earlier: Float64Array | undefined, moments: readonly Moment[]): Float64Array {
  const first = earlier ? knotCount(earlier) : 0;
  const path = new Float64Array((first + moments.length) * knot.size);
  if (earlier) path.set(earlier);
  for (const [offset, { time, pose, isJump = false }] of moments.entries()) {
    const index = first + offset;
    const before = index > 0 ? poseOfKnot(path, index - 1) : pose;
    // Neighbouring rotations must lie on the same side, to be blended the short way.
    const side = quat.dot(before.rotation, pose.rotation) < 0 ? -1 : 1;
    const [distance, jumps] = [knot.distance, knot.jumps].map((member) =>
      index > 0 ? knotValue(path, index - 1, member) : 0,
    );
    const step = isJump ? 0 : vec3.distance(before.position, pose.position);
    const rotation = pose.rotation.map((part) => side * part + 0);
    path.set(
      [time, ...pose.position, ...rotation, ...pose.scale, distance + step, jumps + Number(isJump)],
      index * knot.size,
    );
  }
  return path;
}

/** Whether the last knot but one lies where it would be found anyway. */
function isStraight(path: Float64Array): boolean {
  const [first, middle, last] = [-3, -2, -1].map((index) => (knotCount(path) + index) * knot.size);
  const share = (path[middle] - path[first]) / (path[last] - path[first]);
  for (let member = knot.position; member < knot.size; member++)
    if (!(Math.abs(lerp(path[first + member], path[last + member], share) - path[middle + member]) <= straightness))
      return false;
  return true;
}

/** Leaves out the knots that nothing which lasts `tail` seconds needs, and keeps the path within `longestHistory`. */
export function trimPath(path: Float64Array, tail: number): Float64Array {
  const count = knotCount(path);
  const now = knotValue(path, -1, knot.time);
  const needed = firstWhere(count, (index) => knotValue(path, index, knot.time) > now - tail) - 1;
  const first = clamp(needed, Math.max(count - longestHistory, 0), Math.max(count - 2, 0));
  const isCrowded =
    count - first >= 3 && knotValue(path, -2, knot.time) - knotValue(path, -3, knot.time) < tail / (longestHistory - 8);
  const hasJump = isCrowded && knotValue(path, -1, knot.jumps) !== knotValue(path, -3, knot.jumps);
  if (count - first < 3 || !((isCrowded && !hasJump) || isStraight(path)))
    return first ? path.slice(first * knot.size) : path;
  const trimmed = path.slice(first * knot.size, -knot.size);
  trimmed.set(path.subarray(-knot.size), trimmed.length - knot.size);
  return trimmed;
}

/** The metres that it had moved by a time. */
export function distanceAt(path: Float64Array, time: number): number {
  const count = knotCount(path);
  const later = Math.min(
    firstWhere(count, (index) => knotValue(path, index, knot.time) > time),
    count - 1,
  );
  const [before, after] = [Math.max(later - 1, 0) * knot.size, later * knot.size];
  const share = clamp((time - path[before]) / (path[after] - path[before] || 1), 0, 1);
  return lerp(path[before + knot.distance], path[after + knot.distance], share);
}

/** A path as kernel/past.wesl reads it, for an emitter that is at `origin` at the time `now`. */
export function pathEntries(path: Float64Array, origin: vec3.ReadonlyVec3, now: number): Float64Array {
  const count = knotCount(path);
  const entries = new Float64Array(16 * count);
  const travelled = knotValue(path, -1, knot.distance);
  for (let to = 0, from = (count - 1) * knot.size; from >= 0; to += 16, from -= knot.size) {
    for (let axis = 0; axis < 3; axis++) {
      entries[to + axis] = path[from + knot.position + axis] - origin[axis];
      entries[to + 8 + axis] = path[from + knot.scale + axis];
    }
    for (let part = 0; part < 4; part++) entries[to + 4 + part] = path[from + knot.rotation + part];
    entries[to + 3] = now - path[from];
    entries[to + 11] = travelled - path[from + knot.distance];
    entries[to + 12] = path[from + knot.jumps];
  }
  return entries;
}
