import { fastest, fastestSpin } from '../../../components/body.ts';
import { clamp, quat, vec3 } from '../../../engine/math/index.ts';
import type { MassProperties } from '../mass.ts';
import * as rapier from '../rapier/rapier.ts';
import type { AssignedWindow } from '../rapier/scenery-specs.ts';
import { type Extent, extentOf } from './extent.ts';
import { applyLocks, edit, isZero, rotationIn, slots, vectorIn } from './mirror.ts';
import type { Region } from './region.ts';
import { setFirm } from './rubble.ts';

const { velocity, angularVelocity, force, torque, asleep, position, rotation, locks, fatBounds, handle } = slots;

const allTurnsLocked = 0b111_000;

const noExtent = extentOf([], [0, 0, 0]);

/** A body as the solver knows it. Its mirror is its state, and all else follows from that and the entities. */
export class BodyProxy {
  /** The `edit` bits that Rapier has yet to be told of. */
  edits = 0;
  extent: Extent = noExtent;
  /** In its own frame; none if it is kinematic. */
  matter: MassProperties | undefined;
  /** In kg·m². */
  leastInertia = Infinity;
  hasHull = false;
  /** It is a fragment. There are many, and none is worth more steps or stiffer contacts for all the rest. */
  isRubble = false;
  /** It is a fragment of one solid, which lies on other rubble without disturbing it. */
  isPiece = false;
  /** Metres ahead that Rapier must look for its contacts in this tick. */
  lookAhead = 0;
  /** How many steps this tick needs so that its turning sweeps through nothing. */
  sweepSteps = 1;
  /** The fixed solids and the kinematic bodies that its fat bounds meet, or that it is jointed to. */
  scenery = new Set<number>();
  readonly terrainWindows = new Map<number, AssignedWindow>();
  /** A dynamic body's, once it has one. */
  region: Region | undefined;
  readonly fatBounds: Float64Array;

  /** A mirror of NaN differs from any entity, so the first read takes everything. */
  constructor(
    readonly id: number,
    readonly mirror: Float64Array = new Float64Array(slots.length).fill(Number.NaN, 0, fatBounds),
  ) {
    mirror[slots.id] = id;
    this.fatBounds = mirror.subarray(fatBounds, fatBounds + 6);
  }

  get isKinematic(): boolean {
    return this.mirror[slots.type] !== 0;
  }

  get isAsleep(): boolean {
    return this.mirror[asleep] !== 0;
  }

  get isFirm(): boolean {
    return this.mirror[slots.firm] !== 0;
  }

  get isMoving(): boolean {
    return !isZero(this.mirror, velocity, 6);
  }

  get mass(): number {
    return this.matter?.mass ?? Infinity;
  }

  get handle(): number {
    return this.mirror[handle];
  }

  get position(): vec3.Vec3 {
    return vectorIn(this.mirror, position);
  }

  get surveyedAt(): vec3.Vec3 {
    return vectorIn(this.mirror, slots.surveyedAt);
  }

  get rotation(): quat.Quat {
    return rotationIn(this.mirror, rotation);
  }

  get velocity(): vec3.Vec3 {
    return vectorIn(this.mirror, velocity);
  }

  get speed(): number {
    return this.#lengthAt(velocity);
  }

  get spin(): number {
    return this.#lengthAt(angularVelocity);
  }

  /** The most that its speed can be after `seconds` of its force and of `gravity`, in m/s². */
  speedAfter(seconds: number, gravity: number): number {
    const pull = gravity * Math.abs(this.mirror[slots.gravityScale]);
    return this.speed + Math.min((this.#lengthAt(force) / this.mass + pull) * seconds, 2 * fastest);
  }

  spinAfter(seconds: number): number {
    return this.spin + Math.min((this.#lengthAt(torque) / this.leastInertia) * seconds || 0, 2 * fastestSpin);
  }

  /** How fast a point of it moves, if it turns about its origin. */
  velocityAt(point: vec3.ReadonlyVec3): vec3.Vec3 {
    return vec3.add(
      this.velocity,
      vec3.cross(vectorIn(this.mirror, angularVelocity), vec3.subtract(point, this.position)),
    );
  }

  /** Writes the box round all that it can reach in `seconds`, with a margin. */
  reachableBounds(seconds: number, gravity: number, margin: number, out: Float64Array): Float64Array {
    const { mirror } = this;
    const { center, half, radius, swing } = this.extent;
    const travel = this.speedAfter(seconds, gravity) * seconds + margin;
    const turning = this.spinAfter(seconds) * seconds * swing;
    const w = mirror[rotation + 3];
    for (let axis = 0; axis < 3; axis++) {
      const next = axis === 2 ? 0 : axis + 1;
      const last = 3 - axis - next;
      const a = mirror[rotation + axis];
      const b = mirror[rotation + next];
      const c = mirror[rotation + last];
      // One row of its rotation matrix.
      const own = 1 - 2 * (b * b + c * c);
      const fromNext = 2 * (a * b - c * w);
      const fromLast = 2 * (a * c + b * w);
      const middle = own * center[axis] + fromNext * center[next] + fromLast * center[last];
      const side =
        Math.abs(own) * half[axis] + Math.abs(fromNext) * half[next] + Math.abs(fromLast) * half[last] + turning;
      out[axis] = mirror[position + axis] + Math.max(middle - side, -radius) - travel;
      out[axis + 3] = mirror[position + axis] + Math.min(middle + side, radius) + travel;
    }
    return out;
  }

  /** Passes its edits on to Rapier, all but those of its settings. */
  flush(native: rapier.RigidBody, origin: vec3.ReadonlyVec3, dt: number): void {
    const { mirror, edits } = this;
    if (edits & edit.pose) {
      native.setTranslation(rapier.vectorAt(vec3.subtract(this.position, origin)), false);
      native.setRotation(rapier.rotationAt(mirror, rotation), false);
    }
    if (edits & (edit.motion | edit.settings)) {
      applyLocks(mirror);
      native.setLinvel(rapier.vectorAt(mirror, velocity), false);
      if (edits & edit.settings || mirror[locks] < allTurnsLocked)
        native.setAngvel(rapier.vectorAt(mirror, angularVelocity), false);
    }
    if (this.matter && !isZero(mirror, force, 3))
      native.addForce(this.#limited(force, (2 * fastest * this.mass) / dt), false);
    if (this.matter && !isZero(mirror, torque, 3)) {
      native.addTorque(this.#limited(torque, (2 * fastestSpin * this.leastInertia) / dt), false);
    }
    if (!(edits & edit.sleep && this.isAsleep && isZero(mirror, velocity, 12))) native.wakeUp();
    else if (this.isRubble) setFirm(this, native);
    else native.sleep();
    this.edits = 0;
  }

  /** Reads a tick's outcome into the mirror. */
  pull(native: rapier.RigidBody, origin: vec3.ReadonlyVec3, scratch: rapier.Rotation): void {
    const { mirror } = this;
    if (!isZero(mirror, force, 6)) {
      native.resetForces(false);
      native.resetTorques(false);
      mirror.fill(0, force, force + 6);
    }
    const wasAsleep = this.isAsleep;
    mirror[asleep] = native.isSleeping() || this.isFirm ? 1 : 0;
    if (wasAsleep && this.isAsleep) return;
    this.#take(velocity, native.linvel(scratch));
    this.#take(angularVelocity, native.angvel(scratch));
    if (this.#clamp(velocity, fastest)) native.setLinvel(rapier.vectorAt(mirror, velocity), false);
    if (this.#clamp(angularVelocity, fastestSpin)) native.setAngvel(rapier.vectorAt(mirror, angularVelocity), false);
    if (this.#take(position, native.translation(scratch)))
      for (let axis = 0; axis < 3; axis++) mirror[position + axis] += origin[axis];
    if (this.#take(rotation, native.rotation(scratch))) mirror[rotation + 3] = scratch.w + 0;
  }

  /** Moves a kinematic body, which Rapier only follows, by its velocities. */
  advance(seconds: number): void {
    const { mirror, spin } = this;
    applyLocks(mirror);
    mirror.set(vec3.addScaled(this.position, this.velocity, seconds), position);
    if (spin === 0) return;
    const turn = quat.fromAxisAngle(vectorIn(mirror, angularVelocity), this.spin * seconds);
    mirror.set(
      quat.normalize(quat.multiply(turn, this.rotation)).map((part) => part + 0),
      rotation,
    );
  }

  /** A load is held to what would take the body from one limit of its speed to the other. */
  #limited(at: number, most: number): rapier.Vector {
    return rapier.vectorAt(vec3.scale(vectorIn(this.mirror, at), Math.min(most / this.#lengthAt(at), 1)));
  }

  /** Keeps a vector within its field's range, and says whether it had left that. */
  #clamp(at: number, limit: number): boolean {
    if (this.#lengthAt(at) <= limit) return false;
    for (let cell = at; cell < at + 3; cell++) this.mirror[cell] = clamp(this.mirror[cell], -limit, limit);
    return true;
  }

  #lengthAt(at: number): number {
    const { mirror } = this;
    return Math.sqrt(mirror[at] * mirror[at] + mirror[at + 1] * mirror[at + 1] + mirror[at + 2] * mirror[at + 2]);
  }

  /** Rapier drops a body that has overflowed; its entity then stays where it was last seen. */
  #take(at: number, { x, y, z }: rapier.Vector): boolean {
    if (!Number.isFinite(x + y + z)) return false;
    // Adding 0 turns −0 into 0, as `set` would.
    this.mirror[at] = x + 0;
    this.mirror[at + 1] = y + 0;
    this.mirror[at + 2] = z + 0;
    return true;
  }
}

export const byId = (a: { readonly id: number }, b: { readonly id: number }): number => a.id - b.id;

export const ascending = (ids: Iterable<number>): number[] => [...ids].sort((a, b) => a - b);
