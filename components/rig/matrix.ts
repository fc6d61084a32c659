// Column-major matrices of sixteen doubles. These give the same bits everywhere.
import { mat4d } from 'wgpu-matrix';
import type { Pose } from '../transform.ts';

export type Matrix = readonly number[];

export const identityMatrix: Matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** Stored replays depend on the order of these operations, through the triangles that their models collide with. */
export function matrixOfPose({ position, rotation: [x, y, z, w], scale: [sx, sy, sz] }: Readonly<Pose>): Matrix {
  const [xx, xy, xz, yy, yz, zz] = [x * (x + x), x * (y + y), x * (z + z), y * (y + y), y * (z + z), z * (z + z)];
  const [wx, wy, wz] = [w * (x + x), w * (y + y), w * (z + z)];
  // biome-ignore format: a line for each column
  return [
    (1 - (yy + zz)) * sx, (xy + wz) * sx, (xz - wy) * sx, 0,
    (xy - wz) * sy, (1 - (xx + zz)) * sy, (yz + wx) * sy, 0,
    (xz + wy) * sz, (yz - wx) * sz, (1 - (xx + yy)) * sz, 0,
    position[0], position[1], position[2], 1,
  ];
}

export function multiplyMatrices(outer: ArrayLike<number>, inner: ArrayLike<number>): Matrix {
  return mat4d.multiply(outer as number[], inner as number[], [...identityMatrix]);
}

/** `undefined` for one that flattens space. */
export function invertMatrix(matrix: Matrix): Matrix | undefined {
  const inverse = mat4d.inverse(matrix as number[], [...identityMatrix]);
  return inverse.every(Number.isFinite) ? inverse : undefined;
}
