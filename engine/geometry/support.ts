import { quat, vec3 } from '../math/index.ts';

/** A convex set, as all the points within `radius` of a core. A ball's core is a point, and a capsule's a segment. */
export interface Convex {
  readonly radius: number;
  /** A point of the core that is farthest along a direction, which may have any length. */
  support(direction: vec3.ReadonlyVec3): vec3.ReadonlyVec3;
}

const signed = (size: number, sign: number): number => (sign < 0 ? -size : size);

export function boxConvex([x, y, z]: vec3.ReadonlyVec3): Convex {
  return { radius: 0, support: (along) => [signed(x, along[0]), signed(y, along[1]), signed(z, along[2])] };
}

/** It stands along Y. With no height it is a ball. */
export function capsuleConvex(radius: number, halfHeight: number): Convex {
  return { radius, support: (along) => [0, signed(halfHeight, along[1]), 0] };
}

export function cylinderConvex(radius: number, halfHeight: number): Convex {
  return {
    radius: 0,
    support([x, y, z]) {
      const factor = radius / (Math.sqrt(x * x + z * z) || Infinity);
      return [x * factor, signed(halfHeight, y), z * factor];
    },
  };
}

export function hullConvex(points: readonly vec3.ReadonlyVec3[]): Convex {
  return {
    radius: 0,
    support(along) {
      let [best, farthest] = [points[0], -Infinity];
      for (const point of points) {
        const reach = vec3.dot(point, along);
        if (reach <= farthest) continue;
        best = point;
        farthest = reach;
      }
      return best;
    },
  };
}

/** A convex set turned, and then moved. */
export function placedConvex(convex: Convex, position: vec3.ReadonlyVec3, rotation: quat.ReadonlyQuat): Convex {
  const back = quat.conjugate(rotation);
  return {
    radius: convex.radius,
    support: (along) => vec3.add(position, quat.rotate(rotation, convex.support(quat.rotate(back, along)))),
  };
}

/** The greatest value that the dot product of a unit vector with a point of the set takes. */
export function reachAlong(convex: Convex, unit: vec3.ReadonlyVec3): number {
  return vec3.dot(convex.support(unit), unit) + convex.radius;
}

/** The least corner of the box round it, then the greatest. */
export function convexBounds(convex: Convex): number[] {
  return [
    -reachAlong(convex, [-1, 0, 0]),
    -reachAlong(convex, [0, -1, 0]),
    -reachAlong(convex, [0, 0, -1]),
    reachAlong(convex, [1, 0, 0]),
    reachAlong(convex, [0, 1, 0]),
    reachAlong(convex, [0, 0, 1]),
  ];
}
