import { pointToWorld } from '../../../components/transform.ts';
import { centerOf, halfExtentsOf } from '../../../engine/geometry/bounds.ts';
import { vec3 } from '../../../engine/math/index.ts';
import { isBox } from '../../../queries/breakable/hulls.ts';
import type { PiecesForm } from '../../../queries/breakable/pieces-form.ts';
import { isFragment, type Solid } from '../../../queries/solids/solid.ts';
import type { Geometry } from './colliders.ts';
import * as rapier from './rapier.ts';
import { hullShape, solvable } from './shapes.ts';

/**
 * Pieces fit each other exactly, and would jam where real ones crumble at their edges. So a fragment's colliders are
 * smaller all round by this share of a piece's size, but by no more than `mostShrunk` of their own.
 */
const clearance = 0.04;
const mostShrunk = 0.25;

/** The colliders of a solid that has broken: one for each of its hulls. */
export function pieceGeometry(solid: Solid, form: PiecesForm): Geometry[] {
  const { fit } = solid;
  const { size, scale, origin } = form.pieces;
  const gap = isFragment(solid) ? clearance * size : 0;
  const formKey = `${form.cutting.key} ${origin}`;
  return form.hulls(solid.body !== 0).map((hull) => {
    const [center, half] = [centerOf(hull.bounds), halfExtentsOf(hull.bounds)];
    const shrunk = half.map((side) => 1 - Math.min(gap / side, mostShrunk)) as vec3.Vec3;
    const stretch = vec3.multiply(shrunk, vec3.divide(fit.scale, scale));
    const makeShape = (): rapier.Shape =>
      isBox(hull)
        ? new rapier.Cuboid(...(vec3.multiply(half, stretch).map(solvable) as vec3.Vec3))
        : hullShape(hull.corners.map((corner) => vec3.multiply(vec3.subtract(corner, center), stretch)));
    const position = pointToWorld(fit, form.fromCutting(center));
    const role = isBox(hull) ? 'plain' : 'hull';
    return { variant: hull.name, formKey, role, position, rotation: fit.rotation, makeShape };
  });
}
