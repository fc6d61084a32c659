import type { Incline } from '../../../components/shape/terrain.ts';
import { gravity } from '../../../components/water/dispersion.ts';
import { breakerHeight, type Surf } from '../../../components/water/surf.ts';
import { smoothstep } from '../../../engine/math/index.ts';

/** Metres by which each input of `breakerHeight` is changed, to find its derivatives. */
const nudge = 1e-6;

/** Adds up a train of waves at one place in shallow water, and shapes it. One is reused. */
export class Breakers {
  /** What `shape` finds. */
  height = 0;
  slopeX = 0;
  slopeZ = 0;
  velocityX = 0;
  velocityY = 0;
  velocityZ = 0;
  /** The sums of amplitude · cos θ and of amplitude · sin θ, each with its derivatives by X, Z and time. */
  readonly #sums = new Float64Array(8);

  constructor(private readonly surf: Surf) {}

  clear(): void {
    this.#sums.fill(0);
  }

  /** Adds a wave whose θ rises by `kx` and `kz` in each metre. */
  add(height: number, lead: number, kx: number, kz: number, frequency: number): void {
    const sums = this.#sums;
    sums[0] += height;
    sums[1] -= lead * kx;
    sums[2] -= lead * kz;
    sums[3] += lead * frequency;
    sums[4] += lead;
    sums[5] += height * kx;
    sums[6] += height * kz;
    sums[7] -= height * frequency;
  }

  shape(still: number, bed: Incline): void {
    const { surf } = this;
    const sums = this.#sums;
    const height = breakerHeight(surf, sums[0], sums[4], still);
    const byHeight = (breakerHeight(surf, sums[0] + nudge, sums[4], still) - height) / nudge;
    const byLead = (breakerHeight(surf, sums[0], sums[4] + nudge, still) - height) / nudge;
    const byDepth = (breakerHeight(surf, sums[0], sums[4], still + nudge) - height) / nudge;
    this.height = height;
    this.slopeX = byHeight * sums[1] + byLead * sums[5] - byDepth * bed.slopeX;
    this.slopeZ = byHeight * sums[2] + byLead * sums[6] - byDepth * bed.slopeZ;
    this.velocityY = byHeight * sums[3] + byLead * sums[7];
    // As the waves' orbits die down, the current of a long wave takes over, along the way that the crests run.
    const courseX = sums[0] * sums[5] - sums[4] * sums[1];
    const courseZ = sums[0] * sums[6] - sums[4] * sums[2];
    const current =
      (height * Math.sqrt(gravity / (Math.max(still, 0) + surf.runUp)) * (1 - smoothstep(0, 4 * surf.runUp, still))) /
      (Math.sqrt(courseX * courseX + courseZ * courseZ) + 1e-12);
    this.velocityX = current * courseX;
    this.velocityZ = current * courseZ;
  }
}
