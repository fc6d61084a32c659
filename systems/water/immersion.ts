import type { vec3 } from '../../engine/math/index.ts';
import { isWet, type SurfaceQuery, type WaterSurface } from '../../queries/water/surface.ts';
import type { Waters } from '../../queries/water/waters.ts';
import { PlaneCut } from './displacers.ts';
import { type BodyMotion, multiply, multiplyBack } from './motion.ts';
import type { Float } from './vessel.ts';

/** Gives `query` the outline of a float, and writes its arm in the world to `world`. */
export function spreadOver(
  { arm, half }: Float,
  { turn, center }: BodyMotion,
  query: SurfaceQuery,
  world: Float64Array,
): void {
  multiply(turn, arm, 0, world, 0);
  query.x = center[0] + world[0];
  query.y = center[1] + world[1];
  query.z = center[2] + world[2];
  query.floats = true;
  query.depth = query.spreadXX = query.spreadXZ = query.spreadZZ = 0;
  for (let axis = 0; axis < 3; axis++) {
    const variance = (half[axis] * half[axis]) / 3;
    query.spreadXX += variance * turn[axis] * turn[axis];
    query.spreadXZ += variance * turn[axis] * turn[6 + axis];
    query.spreadZZ += variance * turn[6 + axis] * turn[6 + axis];
  }
}

/** How one float lies in the water. One is reused for every float. */
export class Immersion {
  readonly cut = new PlaneCut();
  /** The centre of the wet part, from the centre of mass. This and the next two are in the body's frame. */
  readonly arm = new Float64Array(3);
  /** The way that pressure pushes: up, and down the slope of the surface. Its part along the world's Y is 1. */
  readonly lift = new Float64Array(3);
  /** The velocity of the wet part through the water. */
  readonly slip = new Float64Array(3);
  /** The centre of the wet part, in the world. */
  readonly point: vec3.Vec3 = [0.5, 0.5, 0.5];
  readonly #world = new Float64Array(3);

  constructor(
    private readonly waters: Waters,
    private readonly motion: BodyMotion,
    /** Metres over the surface within which a float counts as on it, with a share of 0. */
    private readonly skin: number,
  ) {}

  /** Gives the water that a float of the body `id` is in; if none, the fields mean nothing. */
  measure(float: Float, id: number): WaterSurface | undefined {
    const { waters, cut, arm, point } = this;
    const { turn, center } = this.motion;
    const world = this.#world;
    spreadOver(float, this.motion, waters.query, world);
    waters.query.body = id;
    const surface = waters.find();
    const { found, query } = waters;
    if (!surface || !isWet(found)) return undefined;
    this.#takeLift();
    multiplyBack(float.matrix, this.lift, 0, cut.rise, 0);
    cut.height = query.y - found.height;
    float.form.cut(cut);
    if (!(cut.deepest > -this.skin)) return undefined;
    multiply(float.matrix, cut.center, 0, arm, 0);
    for (let axis = 0; axis < 3; axis++) arm[axis] += float.arm[axis];
    multiply(turn, arm, 0, world, 0);
    for (let axis = 0; axis < 3; axis++) point[axis] = center[axis] + world[axis];
    if (waters.isKeptDry(point, id)) return undefined;
    if (cut.share === 1) {
      // It feels the water at the depth of its top, so that nothing jumps as it goes under.
      query.depth = Math.max(-2 * cut.height - cut.deepest, 0);
      surface.read(query, found);
      this.#takeLift();
    }
    this.#takeSlip();
    return surface;
  }

  #takeLift(): void {
    const { found } = this.waters;
    const { lift } = this;
    lift[0] = -found.slopeX;
    lift[1] = 1;
    lift[2] = -found.slopeZ;
    // A cusp or a fall is all but a wall, which would shoot a body sideways.
    const steep = Math.sqrt(lift[0] * lift[0] + lift[2] * lift[2]);
    if (steep > 1) {
      lift[0] /= steep;
      lift[2] /= steep;
    }
    multiplyBack(this.motion.turn, lift, 0, lift, 0);
  }

  #takeSlip(): void {
    const { found } = this.waters;
    const { turn, speeds } = this.motion;
    const { slip, arm } = this;
    slip[0] = -found.velocityX;
    slip[1] = -found.velocityY;
    slip[2] = -found.velocityZ;
    multiplyBack(turn, slip, 0, slip, 0);
    slip[0] += speeds[0] + speeds[4] * arm[2] - speeds[5] * arm[1];
    slip[1] += speeds[1] + speeds[5] * arm[0] - speeds[3] * arm[2];
    slip[2] += speeds[2] + speeds[3] * arm[1] - speeds[4] * arm[0];
  }
}
