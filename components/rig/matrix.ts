// Column-major matrices of sixteen doubles. These give the same bits everywhere, and spare a program that only simulates
// the 11 KB of a matrix library.
import { vec3 } from '../../engine/math/index.ts';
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
  const product = [...identityMatrix];
  for (let at = 0; at < 16; at += 4)
    for (let row = 0; row < 4; row++)
      product[at + row] =
        outer[row] * inner[at] +
        outer[4 + row] * inner[at + 1] +
        outer[8 + row] * inner[at + 2] +
        outer[12 + row] * inner[at + 3];
  return product;
}

/** Of an affine matrix, by Cramer's rule. It is `undefined` for one that flattens space. */
export function invertMatrix(m: Matrix): Matrix | undefined {
  const [x, y, z, place] = [0, 4, 8, 12].map((at): vec3.Vec3 => [m[at], m[at + 1], m[at + 2]]);
  const determinant = vec3.dot(x, vec3.cross(y, z));
  const rows = [vec3.cross(y, z), vec3.cross(z, x), vec3.cross(x, y)].map((row) => vec3.scale(row, 1 / determinant));
  const axes = [0, 1, 2].flatMap((column) => [...rows.map((row) => row[column]), 0]);
  const inverse = [...axes, ...rows.map((row) => -vec3.dot(row, place)), 1];
  return inverse.every(Number.isFinite) ? inverse : undefined;
}
