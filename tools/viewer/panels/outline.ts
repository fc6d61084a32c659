import { type Camera, math, readSnapshot, type Snapshot, type Vec2, type Vec3, type World, worldPose } from 'reprise';
import { cameraRay } from 'reprise/gpu';
import { cornersOf, enclose, shapeOutline } from '../../scene/bounds.ts';
import { element, setAttribute } from '../page.ts';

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

/** The most entities that get a box. */
const maxOutlined = 64;

/** The box round each chosen entity, and a ring where it is. */
export class Outline {
  /** For each: its origin, then the eight corners of its box if it has one. */
  #measured = new Map<number, { readonly key: string; readonly points: readonly Vec3[] }>();
  #of: { snapshot?: Snapshot; ids?: readonly number[] } = {};

  /** Points that enclose all that is chosen and has a place. */
  get points(): Vec3[] {
    return [...this.#measured.values()].flatMap(({ points }) => points.slice(-8));
  }

  /** Call on every animation frame. */
  refresh(snapshot: Snapshot, ids: readonly number[], camera: Camera, width: number, height: number): void {
    if (snapshot !== this.#of.snapshot || ids !== this.#of.ids) this.#measure(snapshot, ids);
    const paths = [...(width * height > 0 ? this.#measured.values() : [])].map(({ points }) => {
      const [origin, ...corners] = points.map(projector(camera, width, height));
      const lines = edges.map(([from, to]) => (corners[from] && corners[to] ? `M${corners[from]}L${corners[to]}` : ''));
      return lines.join('') + (origin ? `M${origin}m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0` : '');
    });
    for (const line of element('outline').children) setAttribute(line, 'd', paths.join(''));
  }

  #measure(snapshot: Snapshot, ids: readonly number[]): void {
    const before = this.#measured;
    [this.#measured, this.#of] = [new Map(), { snapshot, ids }];
    if (ids.length === 0) return;
    // Measuring only reads, so a snapshot's reader can stand in for a world.
    const reader = readSnapshot(snapshot) as unknown as World;
    const hasPlace = (id: number): boolean => id > 0 && (reader.has(id, 'transform') || reader.has(id, 'shape'));
    for (const id of ids.filter(hasPlace).slice(-maxOutlined)) {
      const family = [id];
      for (const member of family) family.push(...reader.childrenOf(member));
      const parts = family.map((member) => [worldPose(reader, member), reader.view(member, 'shape')]);
      // A mesh is measured vertex by vertex, which is slow, so that is done only after a change.
      const key = JSON.stringify(parts, (_, value) => value?.hash ?? value);
      const old = before.get(id);
      this.#measured.set(
        id,
        old?.key === key ? old : { key, points: [worldPose(reader, id).position, ...boxOf(reader, family)] },
      );
    }
  }
}

function boxOf(reader: World, family: readonly number[]): Vec3[] {
  const points = family.flatMap((member) => shapeOutline(reader, member));
  if (points.length === 0 || (points.length === 8 && family.length === 1)) return points;
  return cornersOf(enclose(points));
}
