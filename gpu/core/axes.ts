import { quat, type vec3 } from '../../engine/math/index.ts';

/** Where a rotation takes X, Y and Z: the columns of its matrix. */
export function axesOf(rotation: quat.ReadonlyQuat): vec3.Vec3[] {
  return [quat.rotate(rotation, [1, 0, 0]), quat.rotate(rotation, [0, 1, 0]), quat.rotate(rotation, [0, 0, 1])];
}
