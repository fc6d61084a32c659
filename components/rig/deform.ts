import { type Matrix, multiplyMatrices } from './matrix.ts';
import type { Deformation, MorphTarget, Skin, Skinning } from './rig.ts';

/** For each joint, the matrix that carries the stored mesh to where that joint has taken it. */
export function jointMatrices({ joints, inverseBinds }: Skin, matrixOf: (node: number) => Matrix): Matrix[] {
  return joints.map((node, joint) =>
    multiplyMatrices(matrixOf(node), inverseBinds.subarray(joint * 16, joint * 16 + 16)),
  );
}

function morphed(
  stored: Float32Array,
  size: number,
  offsets: readonly (Float32Array | undefined)[],
  weights: readonly number[],
): Float32Array {
  let values = stored;
  for (const [target, offset] of offsets.entries()) {
    const weight = weights[target];
    if (!offset || !weight) continue;
    if (values === stored) values = stored.slice();
    for (let vertex = 0; vertex * size < values.length; vertex++)
      for (let axis = 0; axis < 3; axis++) values[vertex * size + axis] += weight * offset[vertex * 3 + axis];
  }
  return values;
}

/** Turns the axes of a matrix into those that carry normals: its cofactors, with the sign of its determinant. */
function toNormalMatrix(m: Float64Array): void {
  const [ax, ay, az, bx, by, bz, cx, cy, cz] = m;
  const sign = ax * (by * cz - bz * cy) + ay * (bz * cx - bx * cz) + az * (bx * cy - by * cx) < 0 ? -1 : 1;
  m[0] = sign * (by * cz - bz * cy);
  m[1] = sign * (bz * cx - bx * cz);
  m[2] = sign * (bx * cy - by * cx);
  m[3] = sign * (cy * az - cz * ay);
  m[4] = sign * (cz * ax - cx * az);
  m[5] = sign * (cx * ay - cy * ax);
  m[6] = sign * (ay * bz - az * by);
  m[7] = sign * (az * bx - ax * bz);
  m[8] = sign * (ax * by - ay * bx);
}

function skinned(
  stored: Float32Array,
  attribute: keyof MorphTarget,
  { influences, joints, weights }: Skinning,
  matrices: readonly Matrix[],
): Float32Array {
  const size = attribute === 'tangents' ? 4 : 3;
  const values = stored.slice();
  const columns = Float64Array.from(matrices.flatMap((matrix) => matrix.filter((_, at) => at % 4 < 3)));
  const m = new Float64Array(12);
  for (let vertex = 0, at = 0; at < values.length; vertex++, at += size) {
    m.fill(0);
    for (let slot = vertex * influences; slot < (vertex + 1) * influences; slot++) {
      const [weight, first] = [weights[slot], joints[slot] * 12];
      for (let cell = 0; weight !== 0 && cell < 12; cell++) m[cell] += weight * columns[first + cell];
    }
    if (attribute === 'normals') toNormalMatrix(m);
    const moves = attribute === 'positions' ? 1 : 0;
    for (let axis = 0; axis < 3; axis++)
      values[at + axis] =
        m[axis] * stored[at] + m[3 + axis] * stored[at + 1] + m[6 + axis] * stored[at + 2] + m[9 + axis] * moves;
  }
  return values;
}

/**
 * One attribute of a geometry under some morph `weights`, and then under some joints' `matrices` if they are given.
 * Directions may come out of any length. gpu/animation/deform.wesl does the same for what is drawn.
 */
export function deform(
  { targets, skinning, ...stored }: Deformation,
  attribute: keyof MorphTarget,
  weights: readonly number[],
  matrices?: readonly Matrix[],
): Float32Array | undefined {
  const given = stored[attribute];
  if (!given) return undefined;
  const offsets = targets.map((target) => target[attribute]);
  const values = morphed(given, attribute === 'tangents' ? 4 : 3, offsets, weights);
  return skinning && matrices ? skinned(values, attribute, skinning, matrices) : values;
}
