import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { field } from '../../engine/fields/field.ts';
import { vec3 } from '../../engine/math/index.ts';
import { normalToWorld, pointToLocal, pointToWorld, worldPose } from '../transform.ts';
import { shape } from './shape.ts';
import { terrainOf, terrainSurface } from './terrain.ts';

export const groundHeightField = field.optional(
  field.number({ unit: 'm', description: 'World y of the ground under it, found at the spawn unless given' }),
);

export interface Ground {
  readonly point: vec3.Vec3;
  readonly normal: vec3.Vec3;
}

/** The plane or terrain nearest to a point, along that solid's own Y. The point may be buried in it. */
export function groundUnder(reader: Reader<Component>, position: vec3.ReadonlyVec3): Ground | undefined {
  let nearest: Ground | undefined;
  for (const id of reader.query(shape)) {
    const solid = reader.view(id, shape);
    if (!solid?.collides || (solid.kind !== 'plane' && solid.kind !== 'terrain')) continue;
    const pose = worldPose(reader, id);
    const [x, , z] = pointToLocal(pose, position);
    const terrain = terrainOf(reader, id);
    const surface = terrain ? terrainSurface(terrain, x, z) : { height: 0, normal: [0, 1, 0] as const };
    if (!surface) continue;
    const point = pointToWorld(pose, [x, surface.height, z]);
    if (!nearest || vec3.distance(point, position) < vec3.distance(nearest.point, position))
      nearest = { point, normal: normalToWorld(pose, surface.normal) };
  }
  return nearest;
}
