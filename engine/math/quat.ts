import { cos, sin } from './scalar.ts';
import * as vec3 from './vec3.ts';

/** x, y, z, w */
export type Quat = [number, number, number, number];
export type ReadonlyQuat = readonly [number, number, number, number];

export function fromAxisAngle(axis: vec3.ReadonlyVec3, radians: number): Quat {
  return [...vec3.scale(vec3.normalize(axis), sin(radians / 2)), cos(radians / 2)];
}

/** The shortest turn that takes the unit vector `from` to the unit vector `to`. */
export function between(from: vec3.ReadonlyVec3, to: vec3.ReadonlyVec3): Quat {
  const w = 1 + vec3.dot(from, to);
  if (w > 1e-12) return normalize([...vec3.cross(from, to), w]);
  return normalize([...vec3.cross(from, Math.abs(from[0]) < 0.9 ? [1, 0, 0] : [0, 1, 0]), 0]);
}

/** The turn `b`, then the turn `a`. */
export function multiply([ax, ay, az, aw]: ReadonlyQuat, [bx, by, bz, bw]: ReadonlyQuat): Quat {
  return [
    aw * bx + ax * bw + ay * bz - az * by,
    aw * by + ay * bw + az * bx - ax * bz,
    aw * bz + az * bw + ax * by - ay * bx,
    aw * bw - ax * bx - ay * by - az * bz,
  ];
}

export function conjugate(q: ReadonlyQuat): Quat {
  return [-q[0], -q[1], -q[2], q[3]];
}

export function dot(a: ReadonlyQuat, b: ReadonlyQuat): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

export function normalize(q: ReadonlyQuat): Quat {
  const size = Math.sqrt(dot(q, q));
  return [q[0] / size, q[1] / size, q[2] / size, q[3] / size];
}

export function rotate(q: ReadonlyQuat, v: vec3.ReadonlyVec3): vec3.Vec3 {
  const x = 2 * (q[1] * v[2] - q[2] * v[1]);
  const y = 2 * (q[2] * v[0] - q[0] * v[2]);
  const z = 2 * (q[0] * v[1] - q[1] * v[0]);
  return [
    v[0] + q[3] * x + q[1] * z - q[2] * y,
    v[1] + q[3] * y + q[2] * x - q[0] * z,
    v[2] + q[3] * z + q[0] * y - q[1] * x,
  ];
}

/** Normalised linear blend, the short way round. */
export function nlerp(from: ReadonlyQuat, to: ReadonlyQuat, share: number): Quat {
  const signed = dot(from, to) < 0 ? -share : share;
  return normalize(from.map((part, index) => part * (1 - share) + to[index] * signed) as Quat);
}
