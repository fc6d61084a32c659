export type Vec2 = [number, number];
export type Vec3 = [number, number, number];
export type ReadonlyVec3 = readonly [number, number, number];

export function add(a: ReadonlyVec3, b: ReadonlyVec3): Vec3 {
  return [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
}

export function subtract(a: ReadonlyVec3, b: ReadonlyVec3): Vec3 {
  return [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
}

export function multiply(a: ReadonlyVec3, b: ReadonlyVec3): Vec3 {
  return [a[0] * b[0], a[1] * b[1], a[2] * b[2]];
}

export function divide(a: ReadonlyVec3, b: ReadonlyVec3): Vec3 {
  return [a[0] / b[0], a[1] / b[1], a[2] / b[2]];
}

export function scale(a: ReadonlyVec3, factor: number): Vec3 {
  return [a[0] * factor, a[1] * factor, a[2] * factor];
}

/** a + b × factor */
export function addScaled(a: ReadonlyVec3, b: ReadonlyVec3, factor: number): Vec3 {
  return [a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor];
}

export function dot(a: ReadonlyVec3, b: ReadonlyVec3): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function cross(a: ReadonlyVec3, b: ReadonlyVec3): Vec3 {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function length(a: ReadonlyVec3): number {
  return Math.sqrt(dot(a, a));
}

export function distance(a: ReadonlyVec3, b: ReadonlyVec3): number {
  return length(subtract(a, b));
}

/** The zero vector stays zero. */
export function normalize(a: ReadonlyVec3): Vec3 {
  const size = length(a);
  return size > 0 ? [a[0] / size, a[1] / size, a[2] / size] : [0, 0, 0];
}

export function lerp(from: ReadonlyVec3, to: ReadonlyVec3, share: number): Vec3 {
  return addScaled(from, subtract(to, from), share);
}

export function min(a: ReadonlyVec3, b: ReadonlyVec3): Vec3 {
  return [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.min(a[2], b[2])];
}

export function max(a: ReadonlyVec3, b: ReadonlyVec3): Vec3 {
  return [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.max(a[2], b[2])];
}
