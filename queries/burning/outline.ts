import { flammable } from '../../components/flammable.ts';
import { type Pose, pointToLocal, pointToWorld, worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { boundsAround, centerOf, cornersOf, halfExtentsOf } from '../../engine/geometry/bounds.ts';
import { vec3 } from '../../engine/math/index.ts';
import { hasVolume, type Solid } from '../solids/solid.ts';
import type { Solids } from '../solids/solids.ts';

/** A box in the world that stands for what burns. Its scale is 1. */
export interface Outline extends Pose {
  readonly halfExtents: vec3.Vec3;
}

export const uprightOutline = (position: vec3.Vec3, halfExtents: vec3.Vec3 = [0, 0, 0]): Outline => ({
  position,
  rotation: [0, 0, 0, 1],
  scale: [1, 1, 1],
  halfExtents,
});

/** An entity's solid and those of its descendants, but for any that burn by themselves. */
export function partsOf(reader: Reader<Component>, solids: Solids, id: number): Solid[] {
  const solid = solids.get(id);
  const below = reader
    .childrenOf(id)
    .flatMap((child) => (reader.has(child, flammable) ? [] : partsOf(reader, solids, child)));
  return solid && hasVolume(solid) ? [solid, ...below] : below;
}

/** The box round those parts, along the entity's axes; `undefined` if it has none. */
export function outlineOf(reader: Reader<Component>, solids: Solids, id: number): Outline | undefined {
  const frame: Pose = { ...worldPose(reader, id), scale: [1, 1, 1] };
  const corners = partsOf(reader, solids, id).flatMap(({ form, pose }) =>
    cornersOf([...form.min, ...form.max]).map((corner) => pointToLocal(frame, pointToWorld(pose, corner))),
  );
  if (corners.length === 0) return undefined;
  const box = boundsAround(corners);
  return { ...frame, position: pointToWorld(frame, centerOf(box)), halfExtents: halfExtentsOf(box) };
}

/** The point of an outline that is nearest to another point. If `inset`, it is a little under the surface. */
export function nearestIn(outline: Outline, point: vec3.ReadonlyVec3, inset = false): vec3.Vec3 {
  const half = outline.halfExtents.map((side) => (inset ? side - Math.min(side / 10, 0.02) : side)) as vec3.Vec3;
  return pointToWorld(outline, vec3.max(vec3.min(pointToLocal(outline, point), half), vec3.scale(half, -1)));
}

/** Its bounds along the world's axes. */
export function boundsOfOutline(outline: Outline): number[] {
  const { halfExtents } = outline;
  return boundsAround(
    cornersOf([...vec3.scale(halfExtents, -1), ...halfExtents]).map((corner) => pointToWorld(outline, corner)),
  );
}

/** The `size` of the fire of a thing with this outline, which grows with the root of its area. */
export const fireSizeOf = ({ halfExtents: [x, y, z] }: Outline): number =>
  Math.min(Math.max(Math.sqrt(((x * y + y * z + z * x) * 2) / 3), 0.001), 1000);

/** The flammable thing whose flames a `fire` is, or 0. */
export function fuelOfFlames(reader: Reader<Component>, id: number): number {
  const parent = reader.parentOf(id) ?? 0;
  return reader.view(parent, flammable)?.flames === id ? parent : 0;
}
