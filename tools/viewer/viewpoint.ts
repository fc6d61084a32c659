import { type Camera, raycast, readCamera, readSnapshot, type Scene, type Snapshot, type World } from 'reprise';
import { frameScene } from '../scene/framing.ts';
import { forwardOf, Orbit } from './orbit.ts';

/** Metres ahead that a camera circles when it has no target and looks at nothing nearer than the second. */
const usualDepth = 20;
const farthestPivot = 200;

/** Where the scene is seen from: its own camera, which may move, until the user takes hold of the view. */
export class Viewpoint {
  readonly cameraNames: readonly string[];
  readonly #framing: Camera;
  #name: string | undefined;
  #orbit: Orbit | undefined;

  constructor(
    private readonly world: World,
    scene: Scene,
    aspect: number,
  ) {
    const names = world.query('camera').flatMap((id) => world.nameOf(id) ?? []);
    this.cameraNames = names.toSorted((a, b) => Number(b === 'main') - Number(a === 'main'));
    this.#framing = frameScene(world, scene, aspect);
  }

  cameraAt(snapshot: Snapshot): Camera {
    if (this.#orbit) return this.#orbit.camera;
    const reader = readSnapshot(snapshot);
    const ids = reader.query('camera');
    const isThere = ids.some((id) => reader.nameOf(id) === this.#name);
    return ids.length ? readCamera(reader, isThere ? this.#name : undefined) : this.#framing;
  }

  takeHold(snapshot: Snapshot): Orbit {
    if (this.#orbit) return this.#orbit;
    const camera = this.cameraAt(snapshot);
    const ahead = raycast(this.world, camera.position, forwardOf(camera), farthestPivot);
    this.#orbit = new Orbit(camera, ahead?.distance ?? usualDepth);
    return this.#orbit;
  }

  /** Goes back to the scene's camera, or to the one with this name. */
  reset(name = this.#name): void {
    this.#name = name;
    this.#orbit = undefined;
  }
}
