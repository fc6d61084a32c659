import { body, bodyOf } from '../../components/body.ts';
import { type Shape, shape } from '../../components/shape/shape.ts';
import { composePoses, type Pose, pointToWorld, transform, worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Peek, Reader } from '../../engine/context.ts';
import { convexHull, type Face, type HalfSpace } from '../../engine/geometry/hull.ts';
import { withVolume } from '../../engine/geometry/points.ts';
import { quat, vec3 } from '../../engine/math/index.ts';
import { formKey, outlinePoints } from '../solids/kinds/index.ts';

/** A hull has at most this many corners, and so at most 124 faces. */
const mostHullCorners = 64;

/** The convex hull of a body's shapes, in its frame and with its scale. */
export interface DryHull {
  readonly faces: readonly Face[];
  /** One for each flat side. */
  readonly planes: readonly HalfSpace[];
  /** A ball around it. */
  readonly center: vec3.Vec3;
  readonly radius: number;
}

/** The space that a body with `dryInside` keeps water out of. Its planes and its ball are in the world. */
export interface DryVolume extends Omit<DryHull, 'faces'> {
  readonly id: number;
  readonly hull: DryHull;
}

interface Part {
  readonly solid: Shape;
  readonly pose: Pose;
}

function partsOf(reader: Reader<Component>, id: number, pose: Pose): Part[] {
  const solid = reader.view(id, shape);
  const inner = reader.childrenOf(id).flatMap((child) => {
    const local = reader.get(child, transform);
    return partsOf(reader, child, local ? composePoses(pose, local) : pose);
  });
  return solid ? [{ solid, pose }, ...inner] : inner;
}

function hullOf(parts: readonly Part[]): DryHull | undefined {
  const points = parts.flatMap(({ solid, pose }) => outlinePoints(solid).map((point) => pointToWorld(pose, point)));
  if (points.length === 0) return undefined;
  const faces = convexHull(withVolume(points), mostHullCorners);
  const corners = faces.flatMap((face) => face.corners);
  const center = vec3.lerp(corners.reduce(vec3.min), corners.reduce(vec3.max), 0.5);
  const planes = faces
    .filter(({ normal }, index) => !faces.slice(0, index).some((other) => vec3.dot(normal, other.normal) > 1 - 1e-10))
    .map(({ normal, offset }) => ({ normal, offset }));
  return { faces, planes, center, radius: Math.max(...corners.map((corner) => vec3.distance(corner, center))) };
}

function descendantsOf(reader: Reader<Component>, id: number): number[] {
  return reader.childrenOf(id).flatMap((child) => [child, ...descendantsOf(reader, child)]);
}

/** A scale and some entities' transforms, in a row. */
function layoutOf(scale: vec3.Vec3, ids: readonly number[], places: Peek<typeof transform>): number[] {
  const { numbers, stride } = places;
  const layout: number[] = [...scale];
  for (const id of ids) {
    const row = places.rowOf(id);
    for (let cell = 0; cell < stride; cell++) layout.push(row < 0 ? 0 : numbers[row * stride + cell]);
  }
  return layout;
}

interface Built {
  readonly descendants: readonly number[];
  /** Its scale and its descendants' transforms. While no shape or parent changes, they are all that can differ. */
  readonly layout: readonly number[];
  /** Names all that the hull was made from. */
  readonly key: string;
  readonly hull: DryHull | undefined;
}

/** Remembers hulls from one call to the next. A caller with a new reader each frame keeps one of its own. */
export class DryHulls {
  #built = new Map<number, Built>();
  #marks: readonly unknown[] = [];

  /** Every dry volume, in rising order of id. */
  volumes(reader: Reader<Component>): DryVolume[] {
    const { members, numbers, stride, offsets } = reader.peek(body);
    const { ids, rows } = members();
    const places = reader.peek(transform);
    // A world's table counts its changes, and a snapshot's is the same object for as long as it has none.
    const marks = [reader.peek(shape), reader.peek('identity')].flatMap((table) => [table.numbers, table.revision]);
    const isSteady = marks.every((mark, index) => mark === this.#marks[index]);
    const before = this.#built;
    const byKey = new Map(Array.from(before.values(), ({ key, hull }) => [key, hull]));
    this.#built = new Map();
    this.#marks = marks;
    const volumes: DryVolume[] = [];
    for (let index = 0; index < ids.length; index++) {
      const id = ids[index];
      if (!numbers[rows[index] * stride + offsets.dryInside] || bodyOf(reader, id) !== id) continue;
      const { position, rotation, scale } = worldPose(reader, id);
      let built = isSteady ? before.get(id) : undefined;
      const descendants = built?.descendants ?? descendantsOf(reader, id);
      const layout = layoutOf(scale, descendants, places);
      if (!built?.layout.every((part, at) => part === layout[at])) {
        const parts = partsOf(reader, id, { position: [0, 0, 0], rotation: [0, 0, 0, 1], scale });
        const key = JSON.stringify(parts.map(({ solid, pose }) => [formKey(solid), pose]));
        built = { descendants, layout, key, hull: byKey.get(key) ?? hullOf(parts) };
        byKey.set(key, built.hull);
      }
      this.#built.set(id, built);
      const { hull } = built;
      if (!hull) continue;
      const planes = hull.planes.map((plane) => {
        const normal = quat.rotate(rotation, plane.normal);
        return { normal, offset: plane.offset + vec3.dot(normal, position) };
      });
      const center = vec3.add(position, quat.rotate(rotation, hull.center));
      volumes.push({ id, hull, planes, center, radius: hull.radius });
    }
    return volumes;
  }
}

export function isWithin({ planes, center, radius }: DryVolume, point: vec3.ReadonlyVec3): boolean {
  if (Math.abs(point[0] - center[0]) > radius || Math.abs(point[2] - center[2]) > radius) return false;
  for (let index = 0; index < planes.length; index++)
    if (vec3.dot(planes[index].normal, point) > planes[index].offset) return false;
  return true;
}
