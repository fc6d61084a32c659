// The springs and the grip of one vehicle's wheels, solved together by sequential impulses (Catto, "Iterative Dynamics
// with Temporal Coherence", 2005). Springs are soft constraints, so no tick rate or stiffness makes them unstable.
import { clamp, vec3 } from '../../engine/math/index.ts';
import { axes, type MassProperties, spinFrom } from './mass.ts';

const iterations = 8;

/** The first passes are for the springs alone, since grip follows from their load. */
const settlingPasses = 2;

/** One direction in which the ground pushes a wheel. */
class Row {
  /** N·s. */
  impulse = 0;
  /** The m/s that one N·s gives. */
  readonly mobility: number;
  /** Six numbers that take the chassis's motion to a speed along the row, and six that one N·s adds to that motion. */
  readonly #terms: number[];
  readonly #motion: Float64Array;

  /** `target` is the velocity of the chassis along `direction`, at that point, with which the wheel does not slip. */
  constructor(
    { mass, inverseInertia, motion }: Chassis,
    arm: vec3.ReadonlyVec3,
    readonly direction: vec3.ReadonlyVec3,
    private readonly target: number,
  ) {
    const lever = vec3.cross(arm, direction);
    const spin: vec3.Vec3 = [
      vec3.dot(inverseInertia[0], lever),
      vec3.dot(inverseInertia[1], lever),
      vec3.dot(inverseInertia[2], lever),
    ];
    const [x, y, z] = [direction[0], direction[1], direction[2]];
    this.#terms = [x, y, z, lever[0], lever[1], lever[2], x / mass, y / mass, z / mass, spin[0], spin[1], spin[2]];
    this.#motion = motion;
    this.mobility = 1 / mass + vec3.dot(lever, spin);
  }

  get slip(): number {
    let speed = -this.target;
    for (let part = 0; part < 6; part++) speed += this.#terms[part] * this.#motion[part];
    return speed;
  }

  /** The impulse that would stop its slip. */
  get stopping(): number {
    return this.impulse - this.slip / this.mobility;
  }

  set(impulse: number): void {
    for (let part = 0; part < 6; part++) this.#motion[part] += this.#terms[6 + part] * (impulse - this.impulse);
    this.impulse = impulse;
  }
}

/** A wheel on the ground. Impulses are in N·s over the tick. */
export interface Tyre {
  /** From the centre of mass to the ground. */
  readonly arm: vec3.Vec3;
  readonly normal: vec3.Vec3;
  readonly forward: vec3.Vec3;
  /** The velocity of the chassis at that point with which the wheel neither slips nor moves on its spring. */
  readonly resting: vec3.Vec3;
  /** The spring's impulse where it stands, and how much that falls for each m/s at which it extends. */
  readonly spring: number;
  readonly give: number;
  /** The least m/s at which it must extend, so as not to pass its stop. */
  readonly leastRise: number;
  readonly friction: number;
  readonly drive: number;
  /** The share of its load with which it resists rolling. */
  readonly resistance: number;
}

function spring({ spring: resting, give, leastRise }: Tyre, up: Row): void {
  const sprung = up.impulse + (resting - give * up.slip - up.impulse) / (1 + give * up.mobility);
  up.set(Math.max(sprung, up.stopping + leastRise / up.mobility, 0));
}

/** Rolling and sideways grip share one circle of friction. */
function grip({ friction, drive, resistance }: Tyre, rows: readonly Row[], isSideways: boolean): void {
  const up = rows[0];
  const ahead = rows[1];
  const aside = rows[2];
  const along = clamp(ahead.stopping, drive - resistance * up.impulse, drive + resistance * up.impulse);
  const across = isSideways ? aside.stopping : aside.impulse;
  const share = Math.min((friction * up.impulse) / Math.sqrt(along * along + across * across) || 0, 1);
  ahead.set(along * share);
  if (isSideways) aside.set(across * share);
}

/** A body, with the velocities that it would have at the end of the tick. */
export class Chassis {
  readonly mass: number;
  readonly motion: Float64Array;
  readonly inverseInertia: readonly vec3.Vec3[];

  constructor(matter: MassProperties, velocity: vec3.Vec3, angularVelocity: vec3.Vec3) {
    this.motion = Float64Array.of(...velocity, ...angularVelocity);
    this.mass = matter.mass;
    this.inverseInertia = axes.map((axis) => spinFrom(matter, axis));
  }

  /** The impulse that the ground gives each tyre. */
  solve(tyres: readonly Tyre[]): vec3.Vec3[] {
    const rows = tyres.map(({ arm, normal, forward, resting }) =>
      [normal, forward, vec3.cross(forward, normal)].map(
        (direction) => new Row(this, arm, direction, vec3.dot(resting, direction)),
      ),
    );
    const forwards = [...tyres.keys()];
    const backwards = forwards.toReversed();
    for (let pass = 0; pass < iterations; pass++) {
      // Every other pass goes backwards, and each takes one direction at a time, so that no side is favoured.
      const order = pass % 2 ? backwards : forwards;
      for (const index of order) spring(tyres[index], rows[index][0]);
      if (pass < settlingPasses) continue;
      for (const index of order) grip(tyres[index], rows[index], false);
      for (const index of order) grip(tyres[index], rows[index], true);
    }
    return rows.map((three) =>
      three.reduce<vec3.Vec3>((sum, row) => vec3.addScaled(sum, row.direction, row.impulse), [0, 0, 0]),
    );
  }
}
