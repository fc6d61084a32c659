import { type Camera, math, raycast, readCamera, readSnapshot, type Snapshot, type Vec3 } from 'reprise';
import { enclose } from '../scene/bounds.ts';
import type { Pose, View } from './link.ts';
import { forwardOf, Orbit } from './orbit.ts';

const { vec3 } = math;

/** A camera with no target orbits what it looks at, or if nothing is within the maximum, this many metres ahead. */
const defaultPivotDistance = 20;
const maxPivotDistance = 200;
/** How many metres across are shown when framing an entity that has no shape. */
const defaultExtent = 6;

/** The names of a snapshot's cameras, with the usual one first. */
export function cameraNames(snapshot: Snapshot): string[] {
  const reader = readSnapshot(snapshot);
  const names = reader.query('camera').flatMap((id) => reader.nameOf(id) ?? []);
  return names.sort((a, b) => Number(b === 'main') - Number(a === 'main'));
}

/** Where the scene is seen from: its own camera, which may move, until the user takes hold of the view. */
export class Viewpoint {
  #name: string | undefined;
  #orbit: Orbit | undefined;
  #last: { readonly snapshot: Snapshot; readonly camera: Camera } | undefined;

  constructor(
    private readonly framing: Camera,
    snapshot: Snapshot,
    { camera, pose }: View = {},
  ) {
    this.#name = camera;
    if (pose) this.#orbit = new Orbit({ ...this.cameraAt(snapshot), ...pose }, defaultPivotDistance);
  }

  get view(): View {
    return { camera: this.#name, pose: this.#orbit?.camera as Pose | undefined };
  }

  cameraAt(snapshot: Snapshot): Camera {
    if (this.#orbit) return this.#orbit.camera;
    if (this.#last?.snapshot === snapshot) return this.#last.camera;
    const reader = readSnapshot(snapshot);
    const ids = reader.query('camera');
    const isThere = ids.some((id) => reader.nameOf(id) === this.#name);
    this.#last = { snapshot, camera: ids.length ? readCamera(reader, isThere ? this.#name : undefined) : this.framing };
    return this.#last.camera;
  }

  takeControl(snapshot: Snapshot): Orbit {
    if (this.#orbit) return this.#orbit;
    const camera = this.cameraAt(snapshot);
    const ahead = camera.target
      ? undefined
      : raycast(readSnapshot(snapshot), camera.position, forwardOf(camera), maxPivotDistance);
    this.#orbit = new Orbit(camera, ahead?.distance ?? defaultPivotDistance);
    return this.#orbit;
  }

  /** Keeps its heading, and moves so that these points fill the view. */
  lookAt(snapshot: Snapshot, points: readonly Vec3[]): void {
    const { min, max } = enclose(points);
    this.takeControl(snapshot).frame(vec3.lerp(min, max, 0.5), 1.5 * vec3.distance(min, max) || defaultExtent);
  }

  /** Goes back to the scene's camera, or to the one with this name. */
  reset(name = this.#name): void {
    this.#name = name;
    this.#orbit = undefined;
    this.#last = undefined;
  }
}
