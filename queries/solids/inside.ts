import { endless, type Form, Ray } from '../../engine/geometry/ray.ts';
import { vec3 } from '../../engine/math/index.ts';
import { PiecesForm } from '../breakable/pieces-form.ts';
import { MeshForm } from '../models/mesh-form.ts';
import type { Solid } from './solid.ts';

/** Metres by which a ray starts past the face of a mesh that it came in through. */
const nudge = 1e-6;

function localRay(solid: Solid, point: vec3.ReadonlyVec3, direction: vec3.ReadonlyVec3): Ray {
  const local = new Ray();
  solid.localize(new Ray().aim(point, direction, endless), local);
  return local;
}

/** Whether a point is inside a solid. A mesh has an inside only if it is closed. */
export const holds = (solid: Solid, point: vec3.ReadonlyVec3): boolean =>
  formHolds(solid.form, localRay(solid, point, [0, 1, 0]));

/** The same, for the start of a ray in the form's own frame. */
export function formHolds(form: Form, local: Ray): boolean {
  if (!(form instanceof MeshForm)) return form.contains(local);
  const own: vec3.Vec3 = [local.x, local.y, local.z];
  return own.every((at, axis) => at > form.min[axis] && at < form.max[axis]) && form.isClosed && form.isBehind(own);
}

/** Metres from a point in a solid, or on its way in, to where a unit direction leaves it. Infinity if it never does. */
export function depthAlong(solid: Solid, point: vec3.ReadonlyVec3, direction: vec3.ReadonlyVec3): number {
  const { form, kind, bounds } = solid;
  if (form instanceof PiecesForm) return form.exitOf(localRay(solid, point, direction));
  if (form instanceof MeshForm) {
    const local = localRay(solid, vec3.addScaled(point, direction, nudge), direction);
    return form.cast(local) ? local.reach + nudge : 0;
  }
  // The way out is where a ray from beyond it comes back in.
  const far = kind.isLandscape
    ? 1e4
    : 1 + vec3.length([bounds[3] - bounds[0], bounds[4] - bounds[1], bounds[5] - bounds[2]]);
  const back = localRay(solid, vec3.addScaled(point, direction, far), vec3.scale(direction, -1));
  if (form.contains(back)) return Infinity;
  if (form.cast(back)) return Math.max(far - back.reach, 0);
  return kind.isLandscape ? Infinity : 0;
}
