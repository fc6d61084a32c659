// The solids that a scorch mark is on. It is a thing of the world and not of each solid, so only what stays still has it.
import type { Explosion } from '../../components/explosion/explosion.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { vec3 } from '../../engine/math/index.ts';
import type { Solid } from '../solids/solid.ts';
import { solidsOf } from '../solids/solids.ts';

type Source = Pick<Reader<Component>, 'cached'>;

/** A mark's box, and whatever stands between it and its charge, are within this many of its radii of that charge. */
const reach = 1.5;

/** The fixed solids, other than planes and terrains, that a mark of this radius may be on, in rising order of id. */
export function solidsToScorch(source: Source, center: vec3.ReadonlyVec3, radius: number): Solid[] {
  const corner = (sign: number): vec3.Vec3 => vec3.addScaled(center, [1, 1, 1], sign * reach * radius);
  return solidsOf(source)
    .fixedWithin([...corner(-1), ...corner(1)])
    .filter(({ kind }) => !kind.isLandscape)
    .sort((a, b) => a.id - b.id);
}

/** The ids, in rising order, of the ground and of what has stayed as `scorched` has it; with no list, of all that is fixed. */
export function scorchedSolids(
  source: Source,
  center: vec3.ReadonlyVec3,
  radius: number,
  scorched?: Explosion['scorched'],
): number[] {
  const solids = solidsOf(source);
  const standing = scorched?.flatMap(({ entity, position }) => {
    const solid = solids.get(entity);
    return solid && !solid.body && vec3.distance(solid.pose.position, position) === 0 ? solid : [];
  });
  return [...solids.landscapes, ...(standing ?? solidsToScorch(source, center, radius))]
    .map(({ id }) => id)
    .sort((a, b) => a - b);
}
