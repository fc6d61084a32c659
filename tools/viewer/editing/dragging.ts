// What a drag on a handle, or a press of a key, does to the poses of the chosen entities.
import { type Component, math, type Pose, type Quat, type Reader, type Vec3, worldPose } from 'reprise';
import { rounded } from '../json-values.ts';
import type { Ray } from '../protocol.ts';
import type { Level } from './level.ts';
import type { Sets } from './level-edits.ts';
import { birthPose, givenPose, identityPose, localPose, transformOf, unitAxes } from './poses.ts';

const { quat, vec3 } = math;

export type DragTool = 'move' | 'turn' | 'scale';
/** An axis, or the middle: that moves over the ground, turns about the vertical, and scales evenly. */
export type Handle = 0 | 1 | 2 | 'middle';

/** What each tool can snap to, by its label: metres, degrees and shares of the size. */
export const snaps: Readonly<Record<DragTool, Readonly<Record<string, number>>>> = {
  move: { 'No snap': 0, 'Snap 0.1 m': 0.1, 'Snap 0.25 m': 0.25, 'Snap 0.5 m': 0.5, 'Snap 1 m': 1 },
  turn: { 'No snap': 0, 'Snap 5°': 5, 'Snap 15°': 15, 'Snap 45°': 45, 'Snap 90°': 90 },
  scale: { 'No snap': 0, 'Snap 10%': 0.1, 'Snap 25%': 0.25, 'Snap 50%': 0.5 },
};

/** The step of a key when nothing snaps. */
const keySteps = { move: 0.1, turn: 5, scale: 0.1 };
/** A plane that a ray meets at a smaller sine than this is seen edge on, and a point on it cannot be aimed at. */
const edgeOn = 0.15;
const smallestFactor = 0.01;
const degree = Math.PI / 180;

export interface Motion {
  readonly shift?: Vec3;
  readonly turn?: Quat;
  /** Along each entity's own axes. */
  readonly stretch?: Vec3;
}

interface Subject {
  readonly id: number;
  readonly isAlive: boolean;
  readonly pose: Pose;
  readonly parent: Pose;
}

const snapped = (value: number, step: number): number => (step ? Math.round(value / step) * step : value);

/** Where a ray meets the plane through `origin`, as an offset from that. */
function onPlane({ origin: from, direction }: Ray, origin: Vec3, normal: Vec3): Vec3 | undefined {
  const distance = vec3.dot(vec3.subtract(origin, from), normal) / vec3.dot(direction, normal);
  if (!(distance > 0 && distance < Infinity)) return undefined;
  return vec3.subtract(vec3.addScaled(from, direction, distance), origin);
}

/** The chosen entities as they are at one moment, and the frame that they move in. */
export class Grip {
  readonly origin: Vec3;
  readonly axes: readonly Vec3[];
  readonly #rotation: Quat;

  private constructor(
    readonly tool: DragTool,
    private readonly subjects: readonly Subject[],
  ) {
    const sum = subjects.reduce((total, { pose }) => vec3.add(total, pose.position), identityPose.position);
    this.origin = vec3.scale(sum, 1 / subjects.length);
    this.#rotation = tool === 'scale' ? (subjects.at(-1) as Subject).pose.rotation : identityPose.rotation;
    this.axes = unitAxes.map((axis) => quat.rotate(this.#rotation, axis));
  }

  /** An entity that is not there now is taken where it is born. One inside another that is chosen goes with that. */
  static of(tool: DragTool, ids: readonly number[], reader: Reader<Component>, level?: Level): Grip | undefined {
    const chosen = new Set(ids);
    const isCarried = (id: number | undefined): boolean => !!id && (chosen.has(id) || isCarried(reader.parentOf(id)));
    const subjectOf = (id: number): Subject[] => {
      if (id > 0 && reader.has(id)) {
        const outer = reader.parentOf(id);
        const parent = outer ? worldPose(reader, outer) : identityPose;
        return isCarried(outer) ? [] : [{ id, isAlive: true, pose: worldPose(reader, id), parent }];
      }
      const item = id > 0 ? level?.item(id) : undefined;
      if (!level || !item) return [];
      const [, ...ancestors] = level.lineageOf(item);
      const parent = ancestors.length ? birthPose(level, ancestors[0]) : identityPose;
      const isInChosen = ancestors.some(({ key }) => chosen.has(key));
      return isInChosen ? [] : [{ id, isAlive: false, pose: birthPose(level, item), parent }];
    };
    const subjects = ids.flatMap(subjectOf);
    return subjects.length > 0 ? new Grip(tool, subjects) : undefined;
  }

  /** The motion of a drag between two rays, if they give one. `size` is the length of a handle, in metres. */
  dragged(handle: Handle, from: Ray, to: Ray, size: number, snap: number): Motion | undefined {
    const { origin, tool } = this;
    const axis = this.axes[handle === 'middle' ? 1 : handle];
    const view = from.direction;
    const sideways = vec3.cross(axis, view);
    const isFaceOn = Math.abs(vec3.dot(axis, view)) > (tool === 'turn' ? edgeOn : 1e-3);
    const isAcross = tool === 'turn' || (tool === 'move' && handle === 'middle');
    const normal = isAcross && isFaceOn ? axis : handle === 'middle' || isAcross ? view : vec3.cross(sideways, axis);
    const [start, end] = [from, to].map((ray) => onPlane(ray, origin, normal));
    if (!start || !end) return undefined;
    const travel = vec3.subtract(end, start);
    if (tool === 'move') {
      const moves = (at: number): boolean => (handle === 'middle' ? at !== 1 : at === handle);
      const shift = travel.map((part, at) => (moves(at) ? snapped(origin[at] + part, snap) - origin[at] : 0));
      return { shift: shift as Vec3 };
    }
    if (tool === 'turn') {
      const swept = Math.atan2(vec3.dot(vec3.cross(start, end), axis), vec3.dot(start, end));
      const angle = isFaceOn ? swept : -vec3.dot(travel, sideways) / size;
      return { turn: quat.fromAxisAngle(axis, snapped(angle / degree, snap) * degree) };
    }
    // From the middle, a drag to the right or upwards enlarges.
    const outwards = handle === 'middle' ? vec3.add(vec3.cross(view, [0, 1, 0]), [0, 1, 0]) : axis;
    return this.#stretched(handle, snapped(1 + vec3.dot(travel, outwards) / size, snap) || snap);
  }

  /** The motion of one press of a key, forwards (1) or backwards (−1). */
  stepped(handle: 0 | 1 | 2, direction: number, snap: number): Motion {
    const step = snap || keySteps[this.tool];
    if (this.tool === 'move') return { shift: vec3.scale(this.axes[handle], direction * step) };
    if (this.tool === 'turn') return { turn: quat.fromAxisAngle(this.axes[handle], direction * step * degree) };
    return this.#stretched(handle, (1 + step) ** direction);
  }

  /** The changes that make a motion now, to the entities that are there. */
  now(motion: Motion): Sets {
    const changesOf = (subject: Subject) => ({ transform: rounded(this.#changed(subject, motion), 6) });
    return this.subjects.filter(({ isAlive }) => isAlive).map((subject) => [subject.id, changesOf(subject)]);
  }

  /** The changes that make it from birth. An entity that has moved since then is moved as far again. */
  fromBirth(motion: Motion, level: Level): Sets {
    return this.subjects.map((subject) => {
      const item = level.item(subject.id);
      const given = item ? givenPose(level, item) : identityPose;
      const before = localPose(subject.parent, subject.pose);
      const { position, rotation, scale } = this.#changed(subject, motion);
      const turn = rotation && quat.multiply(rotation, quat.conjugate(before.rotation));
      const pose = {
        ...(position && { position: vec3.add(given.position, vec3.subtract(position, before.position)) }),
        ...(turn && { rotation: quat.multiply(turn, given.rotation) }),
        ...(scale && { scale: vec3.multiply(given.scale, vec3.divide(scale, before.scale)) }),
      };
      return [subject.id, { transform: transformOf(pose) }];
    });
  }

  #stretched(handle: Handle, factor: number): Motion {
    const along = (at: number): number => (handle === 'middle' || handle === at ? Math.max(factor, smallestFactor) : 1);
    return { stretch: [along(0), along(1), along(2)] };
  }

  /** Those parts of an entity's transform that a motion changes. */
  #changed({ pose, parent }: Subject, { shift, turn, stretch }: Motion): Partial<Pose> {
    let offset = vec3.subtract(pose.position, this.origin);
    if (turn) offset = quat.rotate(turn, offset);
    if (stretch) {
      const inFrame = quat.rotate(quat.conjugate(this.#rotation), offset);
      offset = quat.rotate(this.#rotation, vec3.multiply(inFrame, stretch));
    }
    const { position, rotation, scale } = localPose(parent, {
      position: vec3.add(vec3.add(this.origin, offset), shift ?? [0, 0, 0]),
      rotation: turn ? quat.multiply(turn, pose.rotation) : pose.rotation,
      scale: vec3.multiply(pose.scale, stretch ?? [1, 1, 1]),
    });
    const moves = shift !== undefined || this.subjects.length > 1;
    return { ...(moves && { position }), ...(turn && { rotation }), ...(stretch && { scale }) };
  }
}
