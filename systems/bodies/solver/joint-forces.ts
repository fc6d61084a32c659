// Rapier makes a joint's rows orthogonal before it solves them, by Gram and Schmidt's method with the inverse masses as
// the metric. The impulses that it keeps are along those rows, so the same steps are taken here to find their force.
import { quat, vec3 } from '../../../engine/math/index.ts';
import { axes } from '../mass.ts';
import { impulseOffsets, type JointImpulses } from '../rapier/internals.ts';
import * as rapier from '../rapier/rapier.ts';

/** What a unit impulse along a row does: a push on the second body, and a twist on each. */
type Row = readonly [push: vec3.Vec3, firstTwist: vec3.Vec3, secondTwist: vec3.Vec3];

const { locks, limits, motors } = impulseOffsets;

/** Axes 0 to 2 are along the joint's frame, and 3 to 5 about it. Rapier takes the turns first. */
const axisOrder = [3, 4, 5, 0, 1, 2];

function inverseInertia(native: rapier.RigidBody): (twist: vec3.Vec3) => vec3.Vec3 {
  const { m11, m12, m13, m22, m23, m33 } = native.effectiveWorldInvInertia();
  return (twist) => [
    vec3.dot([m11, m12, m13], twist),
    vec3.dot([m12, m22, m23], twist),
    vec3.dot([m13, m23, m33], twist),
  ];
}

/** The rows of a joint as its bodies stand. */
export class JointRows {
  readonly #arms: readonly vec3.Vec3[];
  readonly #inverseMass: vec3.Vec3;
  readonly #spins: readonly ((twist: vec3.Vec3) => vec3.Vec3)[];
  readonly #locked: { readonly axis: number; readonly row: Row; readonly mobility: number }[] = [];

  /** `locked` has a bit for each locked axis, `point` is in the region, and `rotation` is the frame on the first body. */
  constructor(
    locked: number,
    private readonly natives: readonly rapier.RigidBody[],
    point: vec3.ReadonlyVec3,
    private readonly rotation: quat.ReadonlyQuat,
  ) {
    const [first, second] = natives.map((native) => rapier.fromVector(native.effectiveInvMass()));
    this.#arms = natives.map((native) => vec3.subtract(point, rapier.fromVector(native.worldCom())));
    this.#inverseMass = vec3.add(first, second);
    this.#spins = natives.map(inverseInertia);
    for (const axis of axisOrder) {
      if (!(locked & (1 << axis))) continue;
      const row = this.#orthogonal(axis);
      this.#locked.push({ axis, row, mobility: this.#dot(row, row) });
    }
  }

  /** The N·s that the joint gave its second body. */
  impulse(impulses: JointImpulses): number {
    let total = quat.rotate(this.rotation, [impulses[motors], 0, 0]);
    for (const { axis, row } of this.#locked) total = vec3.addScaled(total, row[0], impulses[locks + axis]);
    for (const axis of axisOrder)
      if (impulses[limits + axis]) total = vec3.addScaled(total, this.#orthogonal(axis)[0], impulses[limits + axis]);
    return vec3.length(total);
  }

  /** How fast the joint moves along or about an axis. */
  speed(axis: number): number {
    const [push, ...twists] = this.#plain(axis);
    const [first, second] = this.natives.map(
      (native, side) =>
        vec3.dot(push, rapier.fromVector(native.linvel())) + vec3.dot(twists[side], rapier.fromVector(native.angvel())),
    );
    return second - first;
  }

  /** Rapier's motor reckons with free bodies, so each substep closes only this share of its error. */
  motorShare(axis: number): number {
    const [held, free] = [this.#orthogonal(axis), this.#plain(axis)].map((row) => this.#dot(row, row));
    return held / free || 1;
  }

  #dot(a: Row, b: Row): number {
    const [first, second] = this.#spins;
    return (
      vec3.dot(a[0], vec3.multiply(this.#inverseMass, b[0])) +
      vec3.dot(a[1], first(b[1])) +
      vec3.dot(a[2], second(b[2]))
    );
  }

  #plain(axis: number): Row {
    const along = quat.rotate(this.rotation, axes[axis % 3]);
    return axis < 3
      ? [along, vec3.cross(this.#arms[0], along), vec3.cross(this.#arms[1], along)]
      : [[0, 0, 0], along, along];
  }

  #orthogonal(axis: number): Row {
    let row = this.#plain(axis);
    for (const { row: earlier, mobility } of this.#locked) {
      const share = -this.#dot(row, earlier) / (mobility || Infinity);
      row = [
        vec3.addScaled(row[0], earlier[0], share),
        vec3.addScaled(row[1], earlier[1], share),
        vec3.addScaled(row[2], earlier[2], share),
      ];
    }
    return row;
  }
}
