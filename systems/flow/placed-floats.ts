import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { SurfaceQuery, type WaterSurface } from '../../queries/water/surface.ts';
import { PlaneCut } from '../water/displacers.ts';
import { spreadOver } from '../water/immersion.ts';
import { BodyMotion, bodyOffsets, multiply, multiplyBack } from '../water/motion.ts';
import type { Float } from '../water/vessel.ts';
import { vesselsOf } from '../water/vessels.ts';

/** What the floats of one call share. Typed arrays are slow to make. */
class Scratch {
  readonly motion = new BodyMotion(0);
  readonly cut = new PlaneCut();
  readonly vector = new Float64Array(3);
}

/** One float of a body, where it is now. */
export class PlacedFloat {
  readonly key: string;
  readonly query = new SurfaceQuery();
  /** The world y of its middle, and the metres from there to its top. */
  readonly y: number;
  readonly halfHeight: number;
  readonly velocityX: number;
  readonly velocityZ: number;
  /** Its drag on the water, per unit of slip squared and of the mass that it displaces, in 1/m. */
  readonly grip: number;
  /** The world's Y in the frame of its form. */
  readonly #up: readonly number[];

  constructor(
    readonly body: number,
    private readonly float: Float,
    /** The kg of water that its whole body must displace to float; Infinity if that is kinematic. */
    readonly mass: number,
    private readonly scratch: Scratch,
  ) {
    const { motion, vector } = scratch;
    const { turn, center, speeds, drag } = motion;
    const { arm, half, matrix, form } = float;
    this.key = float.key;
    spreadOver(float, motion, this.query, vector);
    this.y = center[1] + vector[1];
    for (let axis = 0; axis < 3; axis++) {
      const next = (axis + 1) % 3;
      const last = (axis + 2) % 3;
      vector[axis] = speeds[axis] + speeds[3 + next] * arm[last] - speeds[3 + last] * arm[next];
    }
    multiply(turn, vector, 0, vector, 0);
    this.velocityX = vector[0];
    this.velocityZ = vector[2];
    multiplyBack(matrix, turn, 3, vector, 0);
    this.#up = [vector[0], vector[1], vector[2]];
    this.halfHeight = half[0] * Math.abs(turn[3]) + half[1] * Math.abs(turn[4]) + half[2] * Math.abs(turn[5]);
    this.grip = (form.bluntness * (drag[0] + drag[1] + drag[2])) / (4 * (half[0] + half[1] + half[2]));
  }

  /** Its m³ below a world y. */
  volumeUnder(level: number): number {
    const { cut } = this.scratch;
    for (let axis = 0; axis < 3; axis++) cut.rise[axis] = this.#up[axis];
    cut.height = this.y - level;
    this.float.form.cut(cut);
    return cut.share * this.float.volume;
  }
}

const createScratch = (): Scratch => new Scratch();

/** The floats of every body that has a shape with `formsBed`, and that may be in some water. They move by its clock. */
export function placeFloats(context: Context<Component>, surface: WaterSurface, timeScale: number): PlacedFloat[] {
  const scratch = context.cached(createScratch);
  const placed: PlacedFloat[] = [];
  vesselsOf(context).forEach(({ id, vessel, numbers, at, pose, poseAt }) => {
    if (!vessel?.formsBed || pose[poseAt + 1] - vessel.reach > surface.top) return;
    if (!surface.mayWet(pose[poseAt], pose[poseAt + 2], vessel.reach)) return;
    scratch.motion.predict(vessel, numbers, at, pose, poseAt);
    if (timeScale > 0) for (let part = 0; part < 6; part++) scratch.motion.speeds[part] /= timeScale;
    const mass = numbers[at + bodyOffsets.type] === 0 ? vessel.mass / scratch.motion.buoyancy : Infinity;
    for (const float of vessel.floats) placed.push(new PlacedFloat(id, float, mass, scratch));
  });
  return placed;
}
