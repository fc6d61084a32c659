import { body } from '../../components/body.ts';
import { layoutOf } from '../../engine/fields/layout.ts';
import type { Vessel } from './vessel.ts';

export const bodyOffsets = layoutOf(body.fields).offsets as Readonly<Record<keyof typeof body.fields, number>>;

/** Writes the matrix at `rows` times the vector at `from[at]` to `to[toAt]`. */
export function multiply(rows: Float64Array, from: Float64Array, at: number, to: Float64Array, toAt: number): void {
  const x = from[at];
  const y = from[at + 1];
  const z = from[at + 2];
  to[toAt] = rows[0] * x + rows[1] * y + rows[2] * z;
  to[toAt + 1] = rows[3] * x + rows[4] * y + rows[5] * z;
  to[toAt + 2] = rows[6] * x + rows[7] * y + rows[8] * z;
}

/** `multiply`, with the matrix transposed. */
export function multiplyBack(rows: Float64Array, from: Float64Array, at: number, to: Float64Array, toAt: number): void {
  const x = from[at];
  const y = from[at + 1];
  const z = from[at + 2];
  to[toAt] = rows[0] * x + rows[3] * y + rows[6] * z;
  to[toAt + 1] = rows[1] * x + rows[4] * y + rows[7] * z;
  to[toAt + 2] = rows[2] * x + rows[5] * y + rows[8] * z;
}

/**
 * A body where its velocities will take it by the end of the step, which is the time that the water is at. A force
 * taken where the step begins would lag, and feed every bounce a little energy.
 */
export class BodyMotion {
  /** The rows of the rotation matrix that takes its own frame to the world's. */
  readonly turn = new Float64Array(9);
  /** Its centre of mass, in the world. */
  readonly center = new Float64Array(3);
  /** Its velocity and then its angular velocity, in its own frame. */
  readonly speeds = new Float64Array(6);
  /** Its `waterDrag`, `buoyancy` and `gravityScale`. */
  readonly drag = new Float64Array(3);
  buoyancy = 1;
  gravityScale = 1;
  readonly #rotation = new Float64Array(4);

  constructor(private readonly dt: number) {}

  /**
   * Works it out from the body's row at `numbers[at]`, and its position and rotation in the world at `pose[poseAt]`.
   */
  predict(vessel: Vessel, numbers: Float64Array, at: number, pose: Float64Array, poseAt: number): void {
    const { turn, center, dt } = this;
    const velocity = at + bodyOffsets.velocity;
    const spin = at + bodyOffsets.angularVelocity;
    const rotation = this.#rotation;
    this.#setTurn(pose, poseAt + 3);
    multiply(turn, vessel.center, 0, center, 0);
    const w = pose[poseAt + 6];
    rotation[3] = w;
    for (let axis = 0; axis < 3; axis++) {
      const next = axis === 2 ? 0 : axis + 1;
      const last = 3 - axis - next;
      const across = numbers[spin + next] * pose[poseAt + 3 + last] - numbers[spin + last] * pose[poseAt + 3 + next];
      rotation[axis] = pose[poseAt + 3 + axis] + (dt / 2) * (w * numbers[spin + axis] + across);
      rotation[3] -= (dt / 2) * numbers[spin + axis] * pose[poseAt + 3 + axis];
      center[axis] += pose[poseAt + axis] + numbers[velocity + axis] * dt;
      this.drag[axis] = numbers[at + bodyOffsets.waterDrag + axis];
    }
    this.#setTurn(rotation, 0);
    multiplyBack(turn, numbers, velocity, this.speeds, 0);
    multiplyBack(turn, numbers, spin, this.speeds, 3);
    this.buoyancy = numbers[at + bodyOffsets.buoyancy];
    this.gravityScale = numbers[at + bodyOffsets.gravityScale];
  }

  /** Sets `turn` from a quaternion of any length. */
  #setTurn(from: Float64Array, at: number): void {
    const { turn } = this;
    const w = from[at + 3];
    const twice = 2 / (from[at] * from[at] + from[at + 1] * from[at + 1] + from[at + 2] * from[at + 2] + w * w);
    for (let axis = 0; axis < 3; axis++) {
      const next = axis === 2 ? 0 : axis + 1;
      const last = 3 - axis - next;
      const a = from[at + axis];
      const b = from[at + next];
      const c = from[at + last];
      turn[axis * 4] = 1 - twice * (b * b + c * c);
      turn[axis * 3 + next] = twice * (a * b - c * w);
      turn[next * 3 + axis] = twice * (a * b + c * w);
    }
  }
}
