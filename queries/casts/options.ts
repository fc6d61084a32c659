import { maskField } from '../../components/layers.ts';
import type { Component } from '../../engine/component.ts';
import { type EntityRef, type Reader, requireEntity, requireReader } from '../../engine/context.ts';
import { field } from '../../engine/fields/field.ts';
import type { FindEntity } from '../../engine/fields/parse.ts';
import { endless, Ray } from '../../engine/geometry/ray.ts';
import { vec3 } from '../../engine/math/index.ts';
import type { RayHit } from '../solids/caster.ts';
import type { Solid } from '../solids/solid.ts';
import { Crossing } from '../water/crossing.ts';
import { watersOf } from '../water/waters.ts';

/** A world, a system's context or `readSnapshot`'s result. */
export type CastSource = Pick<Reader<Component>, 'cached' | 'has' | 'find'>;

export interface CastOptions {
  /** Entities to pass through, with their descendants. */
  readonly ignore?: EntityRef | readonly EntityRef[];
  /** The layers to meet, as bits. */
  readonly mask?: number;
  /** Meets water too. */
  readonly water?: boolean;
}

export const pointField = field.vec3({ min: -endless, max: endless, unit: 'm' });

export const filterFields = {
  ignore: field.either([field.entity(), field.list(field.entity(), { maxLength: 1e6 })], { default: 0 }),
  mask: maskField,
  water: field.boolean({ default: false }),
};

export const pathFields = {
  origin: pointField,
  direction: field.vec3({ min: -endless, max: endless, nonZero: 'any' }),
  maxDistance: field.number({ min: 0, unit: 'm' }),
};

export function finderOf(source: CastSource): FindEntity {
  requireReader(source);
  return (name) => requireEntity(source, name);
}

interface Filter {
  readonly ignore: number | readonly number[];
  readonly mask: number;
}

const isIgnored = ({ ignore }: Filter, id: number): boolean =>
  typeof ignore === 'number' ? ignore === id : ignore.includes(id);

export function accepts(filter: Filter, { shape, lineage }: Solid): boolean {
  return shape.collides && (shape.layer & filter.mask) !== 0 && !lineage.some((id) => isIgnored(filter, id));
}

/** The water that a point is in, unless that is ignored. */
export function waterAround(source: CastSource, filter: Filter, point: vec3.ReadonlyVec3): number | undefined {
  const id = watersOf(source).around(point)?.id;
  return id && !isIgnored(filter, id) ? id : undefined;
}

/** Where a ray, along a unit `direction`, first goes into water. It passes out of any that it starts in. */
export function castAtWater(
  source: CastSource,
  filter: Filter,
  origin: vec3.ReadonlyVec3,
  direction: vec3.ReadonlyVec3,
  reach: number,
): RayHit | undefined {
  const waters = watersOf(source);
  const crossing = new Crossing(waters);
  const ray = new Ray().aim(origin, direction, reach);
  let inWater = waters.around(origin) !== undefined;
  for (let distance = 0; crossing.find(ray, inWater); ) {
    const surface = crossing.at(ray, crossing.share);
    const point: vec3.Vec3 = [...crossing.point];
    distance += crossing.share;
    const { slopeX, slopeZ } = waters.found;
    if (surface && !isIgnored(filter, surface.id))
      return { entity: surface.id, point, normal: vec3.normalize([0 - slopeX, 1, 0 - slopeZ]), distance };
    inWater = !inWater;
    ray.aim(point, direction, reach - distance);
  }
  return undefined;
}
