import { deform, jointMatrices } from '../../components/rig/deform.ts';
import { identityMatrix, invertMatrix, type Matrix, multiplyMatrices } from '../../components/rig/matrix.ts';
import type { Deformation, Skin, Skinning } from '../../components/rig/rig.ts';
import type { Geometry } from '../../components/shape/model.ts';

/** Joints whose matrices differ by less than this share stand as they were bound, but for the rounding of a file. */
const bindTolerance = 1e-5;

/** The joints that carry any weight, heaviest first. */
function usedJoints({ joints, weights }: Skinning, count: number): number[] {
  const totals = new Float64Array(count);
  for (let slot = 0; slot < joints.length; slot++) totals[joints[slot]] += weights[slot];
  return [...totals.keys()].filter((joint) => totals[joint] > 0).sort((a, b) => totals[b] - totals[a] || a - b);
}

function extentOf(positions: Float32Array): number {
  let most = 0;
  for (let at = 0; at < positions.length; at++) most = Math.max(most, Math.abs(positions[at]));
  return most;
}

/**
 * A geometry in its model's default pose. A skinned one also gets a matrix, which is that of its heaviest joint. So a
 * mesh that stands as it was bound keeps its stored vertices, and a distance field of those still fits it.
 */
export function inDefaultPose(
  stored: Geometry,
  deformation: Deformation,
  weights: readonly number[],
  skins: readonly Skin[],
  matrixOf: (node: number) => Matrix,
): { geometry: Geometry; matrix?: Matrix } {
  const { skinning } = deformation;
  let [matrix, relative]: [Matrix?, Matrix[]?] = [];
  if (skinning) {
    const matrices = jointMatrices(skins[skinning.skin], matrixOf);
    const used = usedJoints(skinning, matrices.length);
    matrix = matrices[used[0]].map(Math.fround);
    if (!invertMatrix(matrix)) matrix = identityMatrix;
    const inverse = invertMatrix(matrix) as Matrix;
    const all = matrices.map((joint) => multiplyMatrices(inverse, joint));
    const extent = extentOf(stored.positions);
    const isBound = (joint: number): boolean =>
      all[joint].every((value, at) => Math.abs(value - identityMatrix[at]) <= bindTolerance * (at < 12 ? 1 : extent));
    relative = used.every(isBound) ? undefined : all;
  }
  const positions = deform(deformation, 'positions', weights, relative) as Float32Array;
  if (positions !== stored.positions && !positions.every(Number.isFinite))
    throw new Error('its default pose has a vertex that is not finite');
  const normals = deform(deformation, 'normals', weights, relative);
  const tangents = deform(deformation, 'tangents', weights, relative);
  return { geometry: { ...stored, positions, normals, tangents, deformation }, matrix };
}
