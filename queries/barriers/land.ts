import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { Ray } from '../../engine/geometry/ray.ts';
import { vec3 } from '../../engine/math/index.ts';
import { holds } from '../solids/inside.ts';
import type { Solid } from '../solids/solid.ts';
import { solidsOf } from '../solids/solids.ts';

/** Metres above and below a point within which the land is looked for. */
const span = 1e4;

/** The planes and terrains that a point is not deep under, as a cellar is. */
export function groundsUnder(reader: Reader<Component>, point: vec3.ReadonlyVec3, depth: number): Solid[] {
  const lifted = vec3.add(point, [0, depth, 0]);
  return solidsOf(reader).landscapes.filter((solid) => solid.shape.collides && !holds(solid, lifted));
}

/** The height of the highest of some planes and terrains, straight over or under a point. */
export function landHeight(grounds: readonly Solid[], [x, y, z]: vec3.ReadonlyVec3): number | undefined {
  const [ray, local] = [new Ray().aim([x, y + span, z], [0, -1, 0], 2 * span), new Ray()];
  for (const ground of grounds) {
    ground.localize(ray, local);
    if (ground.form.cast(local)) ray.reach = local.reach;
  }
  return ray.reach < 2 * span ? y + span - ray.reach : undefined;
}
