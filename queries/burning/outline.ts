import { flammable } from '../../components/flammable.ts';
import { type Pose, pointToLocal, pointToWorld, worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { boundsAround, centerOf, halfExtentsOf } from '../../engine/geometry/bounds.ts';
import { quat, vec3 } from '../../engine/math/index.ts';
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

export function outlineOfSolid({ form: { min, max }, pose }: Solid): Outline {
  const [x, y, z] = vec3.multiply(vec3.subtract(max, min), pose.scale);
  const position = pointToWorld(pose, vec3.lerp(min, max, 0.5));
  return {
    position,
    rotation: pose.rotation,
    scale: [1, 1, 1],
    halfExtents: [Math.abs(x / 2), Math.abs(y / 2), Math.abs(z / 2)],
  };
}

/** The box round those parts, along the entity's axes if there are several; `undefined` if it has none. */
export function outlineOf(reader: Reader<Component>, solids: Solids, id: number): Outline | undefined {
  const parts = partsOf(reader, solids, id).map(outlineOfSolid);
  if (parts.length < 2) return parts[0];
  const frame: Pose = { ...worldPose(reader, id), scale: [1, 1, 1] };
  const back = quat.conjugate(frame.rotation);
  const corners = parts.flatMap((part) => {
    const box = boundsOfOutline({
      ...part,
      position: pointToLocal(frame, part.position),
      rotation: quat.multiply(back, part.rotation),
    });
    return [box.slice(0, 3), box.slice(3)] as vec3.Vec3[];
  });
  const box = boundsAround(corners);
  return { ...frame, position: pointToWorld(frame, centerOf(box)), halfExtents: halfExtentsOf(box) };
}

/** The point of an outline that is nearest to another point. If `inset`, it is a little under the surface. */
export function nearestIn(outline: Outline, point: vec3.ReadonlyVec3, inset = false): vec3.Vec3 {
  const half = outline.halfExtents.map((side) => (inset ? side - Math.min(side / 10, 0.02) : side)) as vec3.Vec3;
  return pointToWorld(outline, vec3.max(vec3.min(pointToLocal(outline, point), half), vec3.scale(half, -1)));
}

/** Its bounds along the world's axes. */
export function boundsOfOutline({ position, rotation, halfExtents: [width, height, depth] }: Outline): number[] {
  const [x, y, z] = [
    quat.rotate(rotation, [width, 0, 0]),
    quat.rotate(rotation, [0, height, 0]),
    quat.rotate(rotation, [0, 0, depth]),
  ];
  const reach = x.map((part, axis) => Math.abs(part) + Math.abs(y[axis]) + Math.abs(z[axis])) as vec3.Vec3;
  return vec3.subtract(position, reach).concat(vec3.add(position, reach));
}

/** The `size` of the fire of a thing with this outline, which grows with the root of its area. */
export const fireSizeOf = ({ halfExtents: [x, y, z] }: Outline): number =>
  Math.min(Math.max(Math.sqrt(((x * y + y * z + z * x) * 2) / 3), 0.001), 1000);

/** The flammable thing whose flames a `fire` is, or 0. */
export function fuelOfFlames(reader: Reader<Component>, id: number): number {
  const parent = reader.parentOf(id) ?? 0;
  return reader.view(parent, flammable)?.flames === id ? parent : 0;
}
