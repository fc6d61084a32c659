import { strongest } from '../../components/body.ts';
import { clamp, type vec3 } from '../../engine/math/index.ts';
import type { WaterSurface } from '../../queries/water/surface.ts';
import type { Immersion } from './immersion.ts';
import { type BodyMotion, bodyOffsets, multiply, multiplyBack } from './motion.ts';
import type { Float, Vessel } from './vessel.ts';

/** Below this speed, in m/s, drag is linear, so that things come to rest. */
const creepingSpeed = 0.05;

/** The share of critical damping that a floating body has from the waves that it makes. */
const waveDamping = 0.15;

/** Limits that keep a step stable: on (ω·dt)² of a body's bobbing, and on the share of its speed that damping takes. */
const stiffest = 0.5;
const mostDamping = 0.5;

/** Added mass comes in steps of this factor, since the solver must weigh a body again whenever it changes. */
const inertiaStep = 1.25;

/**
 * Drag is solved for in full once it would take this share of a body's speed in a step, and not at all below the
 * first. Solving for it also weakens the lift, which would sink a body under a cargo that only the solver knows of.
 */
const gentleDrag = 0.15;
const harshDrag = 0.5;

/**
 * Sums the water's loads on one body, in its own frame and as force and torque in one vector of six. Drag is solved
 * for by backward Euler, so that it can never reverse a light body. One is reused for every body.
 */
export class WaterForces {
  readonly #load = new Float64Array(6);
  /** The 6 × 6 matrix by which the load falls with speed, times the step. */
  readonly #matrix = new Float64Array(36);
  readonly #gravity: Float64Array;
  readonly #scratch = new Float64Array(6);
  /** The area of the waterplane, in m², that the body would have with every float half under. */
  #waterplane = 0;
  /** A body that is too light to step stably has its inertia multiplied by this, as a real one has added mass. */
  #inertiaFactor = 1;
  /** The damping of its bobbing, in N·s/m for each m² of waterplane. */
  #damping = 0;

  constructor(
    private readonly motion: BodyMotion,
    gravity: vec3.ReadonlyVec3,
    private readonly dt: number,
  ) {
    this.#gravity = Float64Array.from(gravity);
  }

  begin({ floats, mass }: Vessel, { density }: WaterSurface): void {
    const { dt } = this;
    const { turn, drag, buoyancy } = this.motion;
    for (let cell = 0; cell < 36; cell++) this.#matrix[cell] = 0;
    for (let cell = 0; cell < 6; cell++) this.#load[cell] = 0;
    this.#waterplane = 0;
    for (let index = 0; index < floats.length; index++) this.#waterplane += this.#waterplaneOf(floats[index]);
    const stiffness = (density * Math.abs(this.#gravity[1]) * buoyancy * this.#waterplane * dt * dt) / mass;
    for (this.#inertiaFactor = 1; this.#inertiaFactor < Math.min(stiffness / stiffest, strongest); )
      this.#inertiaFactor *= inertiaStep;
    const upright = drag[0] * turn[3] * turn[3] + drag[1] * turn[4] * turn[4] + drag[2] * turn[5] * turn[5];
    const share = Math.min(2 * waveDamping * upright * Math.sqrt(stiffness / this.#inertiaFactor), mostDamping);
    this.#damping = (share * mass * this.#inertiaFactor) / (dt * this.#waterplane);
  }

  add(float: Float, immersion: Immersion, { density }: WaterSurface): void {
    const { turn, speeds, drag, buoyancy } = this.motion;
    const { arm, lift, slip } = immersion;
    const { share } = immersion.cut;
    const { volume, half } = float;
    const load = this.#load;
    const matrix = this.#matrix;
    const weight = -density * this.#gravity[1] * volume * share * buoyancy;
    const damping = this.#damping * this.#waterplaneOf(float) * Math.min(50 * share, 50 * (1 - share), 1);
    const rising = slip[0] * turn[3] + slip[1] * turn[4] + slip[2] * turn[5];
    const yawing = speeds[3] * turn[3] + speeds[4] * turn[4] + speeds[5] * turn[5];
    const speed = Math.max(Math.sqrt(slip[0] * slip[0] + slip[1] * slip[1] + slip[2] * slip[2]), creepingSpeed);
    const spin = Math.sqrt(speeds[3] * speeds[3] + speeds[4] * speeds[4] + speeds[5] * speeds[5]);
    for (let axis = 0; axis < 3; axis++) {
      const next = axis === 2 ? 0 : axis + 1;
      const last = 3 - axis - next;
      const up = turn[3 + axis];
      // Seen from below, a float shows more of itself than the share that is under.
      const wetted = share + (Math.sqrt(share) - share) * up * up;
      const resistance = (density * float.form.bluntness * drag[axis] * volume * wetted) / (4 * half[axis]);
      const force = weight * lift[axis] - damping * rising * up - resistance * speed * slip[axis];
      load[axis] += force;
      load[3 + next] += arm[last] * force;
      load[3 + last] -= arm[next] * force;
      const fall = resistance * speed * this.dt;
      matrix[axis * 7] += fall;
      matrix[axis * 6 + 3 + next] += fall * arm[last];
      matrix[axis * 6 + 3 + last] -= fall * arm[next];
      matrix[(3 + next) * 7] += fall * arm[last] * arm[last];
      matrix[(3 + last) * 7] += fall * arm[next] * arm[next];
      matrix[(3 + Math.min(next, last)) * 6 + 3 + Math.max(next, last)] -= fall * arm[next] * arm[last];
      // A turn about either other axis sweeps the float's ends along this one.
      for (let side = 0; side < 2; side++) {
        const about = 3 + (side ? next : last);
        const reach = half[side ? last : next];
        const variance = (reach * reach) / 3;
        const turning = resistance * Math.max(speed, 0.75 * spin * reach) * variance;
        const rocking = speeds[about] - yawing * turn[about];
        load[about] -= turning * speeds[about] + damping * up * up * variance * rocking;
        matrix[about * 7] += turning * this.dt;
      }
    }
  }

  /** Replaces the force and the torque in the body's row at `numbers[at]` with their sum with the water's. It gives the added mass. */
  apply({ mass, inertia }: Vessel, numbers: Float64Array, at: number): number {
    const { turn, gravityScale } = this.motion;
    const factor = this.#inertiaFactor;
    const matrix = this.#matrix;
    const load = this.#load;
    const scratch = this.#scratch;
    const force = at + bodyOffsets.force;
    const torque = at + bodyOffsets.torque;
    for (let axis = 0; axis < 3; axis++)
      scratch[axis] = numbers[force + axis] + mass * gravityScale * this.#gravity[axis];
    multiplyBack(turn, scratch, 0, scratch, 0);
    multiplyBack(turn, numbers, torque, scratch, 3);
    let harshness = 0;
    for (let row = 0; row < 3; row++)
      harshness = Math.max(harshness, matrix[row * 7] / mass, matrix[(3 + row) * 7] / inertia[row * 4]);
    const solved = clamp((harshness / factor - gentleDrag) / (harshDrag - gentleDrag), 0, 1);
    for (let cell = 0; cell < 36; cell++) matrix[cell] *= solved;
    for (let row = 0; row < 3; row++) {
      load[row] += scratch[row];
      load[3 + row] += scratch[3 + row];
      matrix[row * 7] += factor * mass;
      for (let column = row; column < 3; column++)
        matrix[(3 + row) * 6 + 3 + column] += factor * inertia[row * 3 + column];
    }
    this.#solve();
    multiply(inertia, load, 3, load, 3);
    multiply(turn, load, 0, load, 0);
    multiply(turn, load, 3, load, 3);
    if (!Number.isFinite(load[0] + load[1] + load[2] + load[3] + load[4] + load[5])) return 0;
    for (let axis = 0; axis < 3; axis++) {
      numbers[force + axis] =
        clamp(mass * (factor * load[axis] - gravityScale * this.#gravity[axis]), -strongest, strongest) + 0;
      numbers[torque + axis] = clamp(factor * load[3 + axis], -strongest, strongest) + 0;
    }
    return (factor - 1) * mass;
  }

  #waterplaneOf({ volume, half }: Float): number {
    const { turn } = this.motion;
    const x = half[0] * turn[3];
    const y = half[1] * turn[4];
    const z = half[2] * turn[5];
    return volume / (2 * Math.sqrt(x * x + y * y + z * z));
  }

  /** Turns the load into accelerations by Gaussian elimination. The matrix is symmetric, and only its top is kept. */
  #solve(): void {
    const matrix = this.#matrix;
    const load = this.#load;
    for (let pivot = 0; pivot < 6; pivot++) {
      const inverse = 1 / matrix[pivot * 7];
      matrix[pivot * 7] = inverse;
      for (let row = pivot + 1; row < 6; row++) {
        const factor = matrix[pivot * 6 + row] * inverse;
        if (factor === 0) continue;
        for (let column = row; column < 6; column++) matrix[row * 6 + column] -= factor * matrix[pivot * 6 + column];
        load[row] -= factor * load[pivot];
      }
    }
    for (let row = 5; row >= 0; row--) {
      for (let column = row + 1; column < 6; column++) load[row] -= matrix[row * 6 + column] * load[column];
      load[row] *= matrix[row * 7];
    }
  }
}
