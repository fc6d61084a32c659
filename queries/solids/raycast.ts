import type { Component } from '../../engine/component.ts';
import { type EntityRef, type Reader, requireEntity, requireReader } from '../../engine/context.ts';
import { within } from '../../engine/error.ts';
import { field } from '../../engine/fields/field.ts';
import { parseFields } from '../../engine/fields/parse.ts';
import { endless } from '../../engine/geometry/ray.ts';
import { vec3 } from '../../engine/math/index.ts';
import { refuseExtraArguments } from '../../engine/misuse.ts';
import { Caster, type RayHit } from './caster.ts';
import { solidsOf } from './solids.ts';

const rayFields = {
  origin: field.vec3({ min: -endless, max: endless, unit: 'm' }),
  direction: field.vec3({ min: -endless, max: endless, nonZero: 'any' }),
  maxDistance: field.number({ min: 0, unit: 'm' }),
  ignore: field.entity(),
};

/**
 * The first solid along a ray, in a world, a system's context or a snapshot's reader. It passes out of any solid that
 * it starts in, and through the entity `ignore` and its descendants.
 */
export function raycast(
  reader: Pick<Reader<Component>, 'cached' | 'has' | 'find'>,
  origin: readonly number[],
  direction: readonly number[],
  maxDistance = Infinity,
  options: { readonly ignore?: EntityRef } = {},
): RayHit | undefined {
  refuseExtraArguments('raycast', 5, arguments);
  requireReader(reader);
  const given = { ...options, origin, direction, maxDistance: maxDistance === Infinity ? endless : maxDistance };
  const ray = within('raycast', [], () => parseFields(rayFields, given, [], (name) => requireEntity(reader, name)));
  const caster = new Caster(solidsOf(reader), ({ lineage }, inside) => !inside && !lineage.includes(ray.ignore));
  caster.ray.aim(ray.origin, vec3.normalize(ray.direction), Math.min(ray.maxDistance, endless));
  const solid = caster.cast();
  return solid && { entity: solid.id, ...caster.surface(), distance: caster.ray.reach };
}
