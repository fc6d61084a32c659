import { refuseValue } from '../error.ts';
import { acos, atan2, cos, sin } from './scalar.ts';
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

/** Blends at a steady rate of turn, the short way round. */
export function slerp(from: ReadonlyQuat, to: ReadonlyQuat, share: number): Quat {
  const cosine = dot(from, to);
  // So near each other, the sine below would lose more digits than the straight blend does.
  if (Math.abs(cosine) > 1 - 1e-10) return nlerp(from, to, share);
  const angle = acos(Math.abs(cosine));
  const [first, second] = [sin((1 - share) * angle), sin(share * angle) * (cosine < 0 ? -1 : 1)];
  return normalize(from.map((part, index) => part * first + to[index] * second) as Quat);
}

export type EulerOrder = 'xyz' | 'xzy' | 'yxz' | 'yzx' | 'zxy' | 'zyx';

/** Radians about X, Y and Z. Each turn in `order` is about the axes as the turns before it left them, as in three.js. */
export function fromEuler(x: number, y: number, z: number, order: EulerOrder = 'xyz'): Quat {
  const turns = { x: fromAxisAngle([1, 0, 0], x), y: fromAxisAngle([0, 1, 0], y), z: fromAxisAngle([0, 0, 1], z) };
  const axes = [...String(order).toLowerCase()] as (keyof typeof turns)[];
  if (axes.toSorted().join('') !== 'xyz')
    throw refuseValue(['order'], order, 'x, y and z in some order, such as "yxz"');
  return axes.map((axis) => turns[axis]).reduce((whole, turn) => multiply(whole, turn));
}

/** The rotation of something at `from` whose −Z axis points at `to`, as a camera's does, with its +Y as near `up` as can be. */
export function lookAt(from: vec3.ReadonlyVec3, to: vec3.ReadonlyVec3, up: vec3.ReadonlyVec3 = [0, 1, 0]): Quat {
  if (vec3.distance(from, to) === 0) return [0, 0, 0, 1];
  const back = vec3.normalize(vec3.subtract(from, to));
  const aim = between([0, 0, 1], back);
  const [right, above] = [rotate(aim, [1, 0, 0]), rotate(aim, [0, 1, 0])];
  const [sine, cosine] = [-vec3.dot(up, right), vec3.dot(up, above)];
  // Looking along `up`, any roll is as good as another.
  const roll = Math.abs(sine) + Math.abs(cosine) > 1e-12 * vec3.length(up) ? atan2(sine, cosine) : 0;
  return multiply(aim, fromAxisAngle([0, 0, 1], roll));
}
