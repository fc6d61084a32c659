import { within } from '../../engine/error.ts';
import { parseFields } from '../../engine/fields/parse.ts';
import { endless } from '../../engine/geometry/ray.ts';
import { vec3 } from '../../engine/math/index.ts';
import { refuseExtraArguments } from '../../engine/misuse.ts';
import { Caster, type RayHit } from '../solids/caster.ts';
import { solidsOf } from '../solids/solids.ts';
import {
  accepts,
  type CastOptions,
  type CastSource,
  castAtWater,
  filterFields,
  finderOf,
  pathFields,
} from './options.ts';

const rayFields = { ...pathFields, ...filterFields };

/** The first solid along a ray. It passes out of any solid that it starts in. */
export function raycast(
  source: CastSource,
  origin: readonly number[],
  direction: readonly number[],
  maxDistance = Infinity,
  options: CastOptions = {},
): RayHit | undefined {
  refuseExtraArguments('raycast', 5, arguments);
  const find = finderOf(source);
  const given = { ...options, origin, direction, maxDistance: maxDistance === Infinity ? endless : maxDistance };
  const ray = within('raycast', [], () => parseFields(rayFields, given, [], find));
  const unit = vec3.normalize(ray.direction);
  const caster = new Caster(solidsOf(source), (solid, inside) => !inside && accepts(ray, solid));
  caster.ray.aim(ray.origin, unit, Math.min(ray.maxDistance, endless));
  const solid = caster.cast();
  const distance = caster.ray.reach;
  const splash = ray.water ? castAtWater(source, ray, ray.origin, unit, distance) : undefined;
  return splash ?? (solid && { entity: solid.id, ...caster.surface(), distance });
}
