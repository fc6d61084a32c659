import { body, bodyOf, lineageOf } from '../../components/body.ts';
import { type Shape, shape } from '../../components/shape/shape.ts';
import { composePoses, type Pose, pointToWorld, transform, worldPose } from '../../components/transform.ts';
import { ChangeTracker } from '../../engine/changes.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { convexHull, type Face } from '../../engine/geometry/hull.ts';
import { withVolume } from '../../engine/geometry/points.ts';
import type { HalfSpace } from '../../engine/geometry/polygon.ts';
import { quat, vec3 } from '../../engine/math/index.ts';
import { formKey, outlinePoints } from '../solids/kinds/index.ts';
import { PlacedCache } from './placed-cache.ts';
import { RareChanges } from './rare-changes.ts';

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

/** A body's hull, and what it was made from. */
interface Built {
  readonly descendants: readonly number[];
  readonly scale: vec3.Vec3;
  /** Equal for bodies whose hulls are. */
  readonly key: string;
  readonly hull: DryHull | undefined;
}

function volumeOf(id: number, hull: DryHull, { position, rotation }: Pose): DryVolume {
  const planes = hull.planes.map((plane) => {
    const normal = quat.rotate(rotation, plane.normal);
    return { normal, offset: plane.offset + vec3.dot(normal, position) };
  });
  const center = vec3.add(position, quat.rotate(rotation, hull.center));
  return { id, hull, planes, center, radius: hull.radius };
}

/** Keeps the dry volumes of a reader. A hull is slow to make, so it is kept for as long as its body only moves. */
class DryVolumes {
  readonly #bodies: PlacedCache<{ readonly id: number; readonly pose: Pose }>;
  readonly #reshaped = new ChangeTracker([shape, 'identity']);
  readonly #moved = new ChangeTracker([transform]);
  #built = new Map<number, Built>();
  /** The volumes, and the list of bodies that they were made from. */
  #volumes: readonly DryVolume[] = [];
  #from: readonly unknown[] = [];

  constructor(private readonly reader: Reader<Component>) {
    const changes = new RareChanges(reader, body, 'dryInside', Boolean);
    this.#bodies = new PlacedCache(reader, changes, (id) =>
      changes.includes(id) ? { id, pose: worldPose(reader, id) } : undefined,
    );
  }

  current(): readonly DryVolume[] {
    const { reader } = this;
    const all = this.#bodies.list();
    if (all.length === 0 && this.#built.size === 0) return this.#volumes;
    // A body inside another is only a part of that.
    const bodies = all.filter(({ id }) => bodyOf(reader, id) === id);
    const outdated = this.#findOutdated();
    const before = this.#built;
    if (outdated.size === 0 && bodies.length === this.#from.length && bodies.every((one, at) => one === this.#from[at]))
      return this.#volumes;
    const byKey = new Map(Array.from(before.values(), ({ key, hull }) => [key, hull]));
    this.#built = new Map();
    this.#from = bodies;
    this.#volumes = bodies.flatMap(({ id, pose }) => {
      const known = outdated.has(id) ? undefined : before.get(id);
      const built = known?.scale.every((part, axis) => part === pose.scale[axis])
        ? known
        : this.#build(id, pose, byKey);
      this.#built.set(id, built);
      return built.hull ? [volumeOf(id, built.hull, pose)] : [];
    });
    return this.#volumes;
  }

  /** The bodies whose parts have changed their shapes or their places within them. */
  #findOutdated(): Set<number> {
    const { reader } = this;
    const reshaped = this.#reshaped.since(reader);
    const moved = this.#moved.since(reader);
    const outdated = new Set<number>();
    if (this.#built.size === 0 || reshaped.size + moved.size === 0) return outdated;
    for (const id of reshaped)
      for (const member of lineageOf(reader, id)) if (this.#built.has(member)) outdated.add(member);
    for (const [id, { descendants }] of this.#built)
      if (descendants.some((part) => reshaped.has(part) || moved.has(part))) outdated.add(id);
    return outdated;
  }

  #build(id: number, { scale }: Pose, byKey: Map<string, DryHull | undefined>): Built {
    const parts = partsOf(this.reader, id, { position: [0, 0, 0], rotation: [0, 0, 0, 1], scale });
    const key = JSON.stringify(parts.map(({ solid, pose }) => [formKey(solid), pose]));
    const hull = byKey.get(key) ?? hullOf(parts);
    byKey.set(key, hull);
    return { descendants: descendantsOf(this.reader, id), scale, key, hull };
  }
}

const createVolumes = (reader: Reader<Component>): DryVolumes => new DryVolumes(reader);

/** Every dry volume, in rising order of id. */
export function dryVolumesOf(reader: Reader<Component>): readonly DryVolume[] {
  return reader.cached(createVolumes).current();
}

export function isWithin({ planes, center, radius }: DryVolume, point: vec3.ReadonlyVec3): boolean {
  if (Math.abs(point[0] - center[0]) > radius || Math.abs(point[2] - center[2]) > radius) return false;
  for (let index = 0; index < planes.length; index++)
    if (vec3.dot(planes[index].normal, point) > planes[index].offset) return false;
  return true;
}
