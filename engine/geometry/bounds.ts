import type { vec3 } from '../math/index.ts';

/** Six numbers: the least corner, then the greatest. */
export type Bounds = ArrayLike<number>;

export const everywhere: Bounds = Object.freeze([-Infinity, -Infinity, -Infinity, Infinity, Infinity, Infinity]);

/** Whether the box that starts at `a[at]` meets `b`. */
export function boundsOverlap(a: Bounds, at: number, b: Bounds): boolean {
  return (
    a[at] <= b[3] &&
    a[at + 3] >= b[0] &&
    a[at + 1] <= b[4] &&
    a[at + 4] >= b[1] &&
    a[at + 2] <= b[5] &&
    a[at + 5] >= b[2]
  );
}

/** The box round all the places that a box takes as it moves, with a margin on every side. */
export function sweptBounds(box: Bounds, motion: vec3.ReadonlyVec3, margin = 0): number[] {
  return [
    box[0] + Math.min(motion[0], 0) - margin,
    box[1] + Math.min(motion[1], 0) - margin,
    box[2] + Math.min(motion[2], 0) - margin,
    box[3] + Math.max(motion[0], 0) + margin,
    box[4] + Math.max(motion[1], 0) + margin,
    box[5] + Math.max(motion[2], 0) + margin,
  ];
}

export function boundsAround(points: Iterable<vec3.ReadonlyVec3>): number[] {
  const box = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
  for (const point of points) {
    for (let axis = 0; axis < 3; axis++) {
      box[axis] = Math.min(box[axis], point[axis]);
      box[axis + 3] = Math.max(box[axis + 3], point[axis]);
    }
  }
  return box;
}

export function cornersOf(box: Bounds): vec3.Vec3[] {
  return Array.from({ length: 8 }, (_, bits) => [box[bits & 1 ? 3 : 0], box[bits & 2 ? 4 : 1], box[bits & 4 ? 5 : 2]]);
}

export const centerOf = (box: Bounds): vec3.Vec3 => [
  (box[0] + box[3]) / 2,
  (box[1] + box[4]) / 2,
  (box[2] + box[5]) / 2,
];

export const halfExtentsOf = (box: Bounds): vec3.Vec3 => [
  (box[3] - box[0]) / 2,
  (box[4] - box[1]) / 2,
  (box[5] - box[2]) / 2,
];
