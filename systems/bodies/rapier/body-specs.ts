import type { Body } from '../../../components/body.ts';
import { vec3 } from '../../../engine/math/index.ts';
import { PiecesForm } from '../../../queries/breakable/pieces-form.ts';
import { hasVolume, hasWeight, type Solid } from '../../../queries/solids/solid.ts';
import { statureOf } from '../../../queries/solids/stature.ts';
import type { Lump } from '../mass.ts';
import type { ColliderSpec } from './colliders.ts';
import { pieceGeometry } from './piece-specs.ts';
import * as rapier from './rapier.ts';
import { convexGeometry } from './scenery-specs.ts';
import { solvable } from './shapes.ts';

/** A character's trunk slides along walls, and has a flat bottom so that it rides over nothing that its legs cannot. */
function trunkOf(solid: Solid, stepHeight: number): Partial<ColliderSpec> {
  const { feet, radius, height, legs } = statureOf(solid, stepHeight);
  return {
    variant: `trunk ${legs}`,
    role: 'plain',
    position: vec3.add(feet, [0, (height + legs) / 2, 0]),
    friction: 0,
    isSlippery: true,
    makeShape: () => new rapier.Cylinder(solvable((height - legs) / 2), solvable(radius)),
  };
}

/**
 * The colliders of a dynamic body. `lumps` has one for each part that `hasWeight`; such a part needs a collider for its
 * mass even if it does not collide. A character has a `stepHeight`.
 */
export function bodySpecs(
  parts: readonly Solid[],
  settings: Body,
  lumps: readonly Lump[],
  stepHeight?: number,
): ColliderSpec[] {
  let weighed = 0;
  return parts.flatMap((solid) => {
    const lump = hasWeight(solid) ? lumps[weighed++] : undefined;
    const { collides, friction = settings.friction, restitution = settings.restitution } = solid.shape;
    if (!hasVolume(solid) || !(lump || collides)) return [];
    const trunk = stepHeight !== undefined && solid.id === solid.body ? trunkOf(solid, stepHeight) : undefined;
    const { form } = solid;
    const geometries = form instanceof PiecesForm && !trunk ? pieceGeometry(solid, form) : [convexGeometry(solid)];
    return geometries.map((geometry, index) => ({
      ...geometry,
      solid,
      friction,
      restitution,
      lump: index ? undefined : lump,
      ...trunk,
    }));
  });
}
