import { smoothstep } from '../../engine/math/index.ts';
import type { SurfaceSample } from '../../queries/water/surface.ts';
import type { Immersion } from './immersion.ts';
import type { BodyMotion } from './motion.ts';
import type { Float } from './vessel.ts';
import type { Passage } from './wakes.ts';

/** A body leaves a wake if it moves through the water at over these m/s plus this share of the water's own speed. */
const leastSpeed = 0.25;
const driftShare = 0.6;

/** Measures the wet part of a body along and across its course. One is reused for every body. */
export class Waterline {
  #velocityX = 0;
  #velocityZ = 0;
  #speed = 0;
  #strength = 0;
  #water = 0;
  #depth = 0;
  /** How far it reaches from its centre of mass: back, forward, and to either side. */
  readonly #reach = new Float64Array(4);

  constructor(private readonly motion: BodyMotion) {}

  /** Starts on a body whose velocity is at `numbers[at]`. */
  begin(numbers: Float64Array, at: number): void {
    this.#velocityX = numbers[at];
    this.#velocityZ = numbers[at + 2];
    this.#speed = Math.sqrt(numbers[at] * numbers[at] + numbers[at + 2] * numbers[at + 2]);
    this.#strength = 0;
  }

  /** Adds a float that is in the water of the entity `water`. */
  add({ arm, half }: Float, { cut }: Immersion, found: SurfaceSample, water: number): void {
    const speed = this.#speed;
    if (speed <= leastSpeed || cut.share === 0) return;
    const slipX = this.#velocityX - found.velocityX;
    const slipZ = this.#velocityZ - found.velocityZ;
    const { velocityX, velocityY, velocityZ } = found;
    const least =
      leastSpeed + driftShare * Math.sqrt(velocityX * velocityX + velocityY * velocityY + velocityZ * velocityZ);
    const pace = Math.min(Math.sqrt(slipX * slipX + slipZ * slipZ), speed);
    if (pace <= least) return;
    const reach = this.#reach;
    if (this.#strength === 0) {
      reach.fill(-Infinity);
      this.#depth = Infinity;
    }
    this.#strength = Math.max(this.#strength, smoothstep(least, 1.5 * least, pace));
    this.#depth = Math.min(this.#depth, Math.max(-2 * cut.height - cut.deepest, 0));
    this.#water = water;
    const { turn } = this.motion;
    for (let side = 0; side < 2; side++) {
      const x = (side ? -this.#velocityZ : this.#velocityX) / speed;
      const z = (side ? this.#velocityX : this.#velocityZ) / speed;
      let middle = 0;
      let squares = 0;
      for (let axis = 0; axis < 3; axis++) {
        const share = turn[axis] * x + turn[6 + axis] * z;
        middle += share * arm[axis];
        squares += share * share * half[axis] * half[axis];
      }
      reach[2 * side] = Math.max(reach[2 * side], Math.sqrt(squares) - middle);
      reach[2 * side + 1] = Math.max(reach[2 * side + 1], Math.sqrt(squares) + middle);
    }
  }

  /** `undefined` for a body that only drifts. `volume` is its wet m³. */
  passage(body: number, volume: number): Passage | undefined {
    if (this.#strength === 0) return undefined;
    const [back, forward, left, right] = this.#reach;
    const [velocityX, velocityZ] = [this.#velocityX, this.#velocityZ];
    const { center } = this.motion;
    return {
      body,
      water: this.#water,
      x: center[0] + (velocityX * forward - (velocityZ * (right - left)) / 2) / this.#speed,
      z: center[2] + (velocityZ * forward + (velocityX * (right - left)) / 2) / this.#speed,
      velocityX,
      velocityZ,
      strength: this.#strength,
      beam: left + right,
      length: back + forward,
      volume,
      depth: this.#depth,
    };
  }
}
