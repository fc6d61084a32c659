// The planes and terrains that particles land on.
import { shape } from '../../components/shape/shape.ts';
import { type Terrain, terrainOf, terrainSurface } from '../../components/shape/terrain.ts';
import { normalToWorld, type Pose, pointToLocal, worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { quat, vec3 } from '../../engine/math/index.ts';
import { entitiesWhere } from '../tracked.ts';
import { mostGrounds } from './kernel/contacts.wesl';

/** A plane or a terrain. */
export interface Landscape {
  readonly id: number;
  /** `undefined` for a plane. */
  readonly terrain: Terrain | undefined;
  /** In the world. */
  readonly pose: Pose;
}

/** One emitter's particles look at no more of them than this. */
const mostNearGrounds = 8;
const nowhere = 1e9;

const landscapeIds = entitiesWhere([shape], (reader, id) => {
  const solid = reader.view(id, shape);
  return solid?.collides === true && (solid.kind === 'plane' || solid.kind === 'terrain');
});

/** In rising order of id. */
export function particleGrounds(reader: Reader<Component>): Landscape[] {
  return landscapeIds(reader)
    .slice(0, mostGrounds)
    .map((id) => ({ id, terrain: terrainOf(reader, id), pose: worldPose(reader, id) }));
}

/** The normal of a ground under a point of the world, and the metres above it along the ground's own Y. */
export function groundAt({ terrain, pose }: Landscape, point: vec3.ReadonlyVec3): number[] {
  const [x, y, z] = pointToLocal(pose, point);
  const surface = terrain ? terrainSurface(terrain, x, z) : { height: 0, normal: [0, 1, 0] as const };
  return surface ? [...normalToWorld(pose, surface.normal), (y - surface.height) * pose.scale[1]] : [0, 1, 0, nowhere];
}

/** The bit of the terrain that is nearest to a point along its own Y; 0 if the point is over none. */
export function terrainUnder(grounds: readonly Landscape[], point: vec3.ReadonlyVec3): number {
  let [bit, least] = [0, nowhere];
  for (const [index, ground] of grounds.entries()) {
    const gap = ground.terrain ? Math.abs(groundAt(ground, point)[3]) : nowhere;
    if (gap < least) [bit, least] = [1 << index, gap];
  }
  return bit;
}

/** The bits of the grounds that are nearest to a point. */
export function groundsAround(grounds: readonly Landscape[], point: vec3.ReadonlyVec3): number {
  if (grounds.length <= mostNearGrounds) return (1 << grounds.length) - 1;
  const gaps = grounds.map(({ terrain, pose }, index) => {
    const [x, y, z] = quat.rotate(quat.conjugate(pose.rotation), vec3.subtract(point, pose.position));
    const beyond = (along: number, axis: 0 | 1): number =>
      Math.abs(along) - (Math.abs(pose.scale[2 * axis]) * (terrain?.size[axis] ?? 0)) / 2;
    return { index, gap: terrain ? Math.max(beyond(x, 0), beyond(z, 1), 0) : Math.abs(y) };
  });
  return gaps
    .sort((a, b) => a.gap - b.gap)
    .slice(0, mostNearGrounds)
    .reduce((bits, { index }) => bits | (1 << index), 0);
}
