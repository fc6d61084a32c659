import { type Camera, math, readSnapshot, type Snapshot, type Vec2, type Vec3, type World, worldPose } from 'reprise';
import { cameraRay } from 'reprise/gpu';
import { cornersOf, enclose, shapeOutline } from '../../scene/bounds.ts';
import { element } from '../page.ts';

const { vec3 } = math;

/** Corners that differ in one bit of their number share an edge. */
const edges = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((from) =>
  [1, 2, 4].flatMap((bit) => (from & bit ? [] : [[from, from | bit]])),
);

/** Makes a function from a point of the world to one of the picture; `undefined` if it is behind the camera. */
export function projector(camera: Camera, width: number, height: number): (point: Vec3) => Vec2 | undefined {
  const rayAt = (x: number, y: number): ReturnType<typeof cameraRay> => cameraRay(camera, width, height, x, y);
  const [middle, ...sides] = [rayAt(width / 2, height / 2), rayAt(width, height / 2), rayAt(width / 2, height)];
  return (point) => {
    const offset = vec3.subtract(point, middle.origin);
    const depth = vec3.dot(offset, middle.direction);
    if (depth <= 0) return undefined;
    const [across, down] = sides.map(({ origin, direction }) => {
      const edge = vec3.addScaled(origin, direction, depth / vec3.dot(direction, middle.direction));
      const half = vec3.subtract(edge, vec3.addScaled(middle.origin, middle.direction, depth));
      return vec3.dot(offset, half) / vec3.dot(half, half);
    });
    return [((1 + across) * width) / 2, ((1 + down) * height) / 2];
  };
}

/** The box round the chosen entity, and a ring where it is. */
export class Outline {
  /** Its origin, then the eight corners of its box if it has one. Empty if it has no place. */
  points: readonly Vec3[] = [];
  #of: { snapshot?: Snapshot; id?: number; key?: string } = {};

  /** Call on every animation frame. */
  refresh(snapshot: Snapshot, id: number, camera: Camera, { clientWidth, clientHeight }: HTMLElement): void {
    if (snapshot !== this.#of.snapshot || id !== this.#of.id) this.#measure(snapshot, id);
    const canShow = this.points.length > 0 && clientWidth * clientHeight > 0;
    const [origin, ...corners] = canShow ? this.points.map(projector(camera, clientWidth, clientHeight)) : [];
    const lines = edges.map(([from, to]) => (corners[from] && corners[to] ? `M${corners[from]}L${corners[to]}` : ''));
    const path = lines.join('') + (origin ? `M${origin}m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0` : '');
    const drawn = element('outline').firstElementChild as Element;
    if (drawn.getAttribute('d') !== path) drawn.setAttribute('d', path);
  }

  #measure(snapshot: Snapshot, id: number): void {
    // Measuring only reads, so a snapshot's reader can stand in for a world.
    const reader = id ? (readSnapshot(snapshot) as unknown as World) : undefined;
    const family = reader?.has(id, 'transform') || reader?.has(id, 'shape') ? [id] : [];
    for (const member of family) family.push(...(reader as World).childrenOf(member));
    const parts = family.map((member) => [worldPose(reader as World, member), reader?.view(member, 'shape')]);
    // A mesh is measured vertex by vertex, which is slow, so that is done only after a change.
    const key = JSON.stringify(parts, (_, value) => value?.hash ?? value);
    if (key !== this.#of.key)
      this.points = reader && family.length ? [worldPose(reader, id).position, ...boxOf(reader, family)] : [];
    this.#of = { snapshot, id, key };
  }
}

function boxOf(reader: World, family: readonly number[]): Vec3[] {
  const points = family.flatMap((member) => shapeOutline(reader, member));
  if (points.length === 0 || (points.length === 8 && family.length === 1)) return points;
  return cornersOf(enclose(points));
}
