import { body } from '../../components/body.ts';
import { type Pose, pointToLocal } from '../../components/transform.ts';
import { layoutOf } from '../../engine/fields/layout.ts';
import { quat, vec3 } from '../../engine/math/index.ts';
import * as rapier from './rapier.ts';

const { stride, offsets } = layoutOf(body.fields);

/** A mirror is a row of the body table, then a position and a rotation in the world. Settings come before motion. */
export const mirrorLayout = { ...offsets, position: stride, rotation: stride + 3, length: stride + 7 } as Readonly<
  Record<keyof typeof body.fields | 'position' | 'rotation' | 'length', number>
>;

const { type, velocity, angularVelocity, force, torque, asleep, position, rotation } = mirrorLayout;

function differs(a: Float64Array, aFrom: number, b: Float64Array, bFrom: number, count: number): boolean {
  for (let cell = 0; cell < count; cell++) if (a[aFrom + cell] !== b[bFrom + cell]) return true;
  return false;
}

function isZero(numbers: Float64Array, from: number, to: number): boolean {
  for (let cell = from; cell < to; cell++) if (numbers[cell] !== 0) return false;
  return true;
}

function copy(from: Float64Array, fromAt: number, to: Float64Array, toAt: number, count: number): void {
  for (let cell = 0; cell < count; cell++) to[toAt + cell] = from[fromAt + cell];
}

function store(to: Float64Array, at: number, { x, y, z }: rapier.Vector): void {
  // Adding 0 turns −0 into 0, as `set` would.
  to[at] = x + 0;
  to[at + 1] = y + 0;
  to[at + 2] = z + 0;
}

/**
 * Ties an entity to its body in Rapier. The mirror holds the entity as it was when the two last agreed, so any edit
 * shows as a difference, however it was made, and Rapier is touched only within a step.
 */
export class Link {
  /** Its settings have changed since its colliders were last given them. */
  unfinished = false;
  /** It was edited before this step. */
  #touched = false;
  #loaded = false;

  constructor(
    readonly id: number,
    readonly native: rapier.RigidBody,
    readonly mirror: Float64Array,
  ) {}

  get isDynamic(): boolean {
    return this.mirror[type] === 0;
  }

  get isAwake(): boolean {
    return this.#touched || this.mirror[asleep] === 0;
  }

  /** Passes on what differs in the entity's row at `numbers[at]`, and in its pose in the world at `pose[poseAt]`. */
  push(numbers: Float64Array, at: number, pose: Float64Array, poseAt: number): void {
    const { mirror, native } = this;
    const moved = differs(mirror, position, pose, poseAt, 7);
    this.#touched = moved || differs(mirror, 0, numbers, at, stride);
    if (!this.#touched) return;
    const changed = (from: number, count: number): boolean => differs(mirror, from, numbers, at + from, count);
    if (changed(type, 1)) {
      const { Dynamic, KinematicVelocityBased } = rapier.RigidBodyType;
      native.setBodyType(numbers[at + type] === 0 ? Dynamic : KinematicVelocityBased, false);
    }
    this.unfinished = changed(0, velocity);
    if (moved) {
      native.setTranslation(rapier.vectorAt(pose, poseAt), false);
      native.setRotation(rapier.rotationAt(pose, poseAt + 3), false);
    }
    if (changed(velocity, 3)) native.setLinvel(rapier.vectorAt(numbers, at + velocity), false);
    if (changed(angularVelocity, 3)) native.setAngvel(rapier.vectorAt(numbers, at + angularVelocity), false);
    this.#loaded = !isZero(numbers, at + force, at + torque + 3);
    if (this.#loaded) {
      native.addForce(rapier.vectorAt(numbers, at + force), false);
      native.addTorque(rapier.vectorAt(numbers, at + torque), false);
    }
    if (numbers[at + asleep] && changed(asleep, 1) && isZero(numbers, at + velocity, at + torque + 3)) native.sleep();
    else native.wakeUp();
    copy(numbers, at, mirror, 0, stride);
    copy(pose, poseAt, mirror, position, 7);
  }

  /** Reads the step's outcome into the mirror, and says whether there was any. */
  pull(scratch: rapier.Rotation): boolean {
    const { mirror, native } = this;
    const sleeps = native.isSleeping();
    if (sleeps && !this.isAwake) return false;
    if (this.#loaded) {
      native.resetForces(false);
      native.resetTorques(false);
      mirror.fill(0, force, torque + 3);
    }
    this.#touched = this.#loaded = false;
    mirror[asleep] = sleeps ? 1 : 0;
    this.#take(velocity, native.linvel(scratch));
    this.#take(angularVelocity, native.angvel(scratch));
    this.#take(position, native.translation(scratch));
    const turn = native.rotation(scratch);
    if (this.#take(rotation, turn)) mirror[rotation + 3] = turn.w + 0;
    return true;
  }

  /** Writes the mirror to the entity's rows. With a `parent` pose, its transform is in that frame. */
  write(numbers: Float64Array, at: number, transforms: Float64Array, poseAt: number, parent?: Pose): void {
    const { mirror } = this;
    copy(mirror, velocity, numbers, at + velocity, stride - velocity);
    copy(mirror, position, transforms, poseAt, 7);
    if (!parent) return;
    const [i, j, k, w] = quat.multiply(quat.conjugate(parent.rotation), [...mirror.subarray(rotation)] as quat.Quat);
    const [x, y, z] = parent.scale.map(Math.sign);
    const local = pointToLocal(parent, [...mirror.subarray(position, rotation)] as vec3.Vec3);
    transforms.set(
      [...local, i * y * z, j * x * z, k * x * y, w].map((part) => part + 0),
      poseAt,
    );
  }

  /** How fast a point of it moved before this step, if it turns about its origin. */
  velocityAt(point: vec3.ReadonlyVec3): vec3.Vec3 {
    const read = (at: number): vec3.Vec3 => rapier.fromVector(rapier.vectorAt(this.mirror, at));
    return vec3.add(read(velocity), vec3.cross(read(angularVelocity), vec3.subtract(point, read(position))));
  }

  /** Rapier drops a body that has overflowed; its entity then stays where it was last seen. */
  #take(at: number, vector: rapier.Vector): boolean {
    const isWhole = Number.isFinite(vector.x + vector.y + vector.z);
    if (isWhole) store(this.mirror, at, vector);
    return isWhole;
  }
}
