import { edit, slots } from './mirror.ts';
import type { BodyProxy } from './proxy.ts';

/** m/s. A body may gain this much within a tick and stay in its bounds; a harder blow is foreseen, and widens them. */
const suddenSpeed = 30;
const leastMargin = 0.25;

/** Bounds are granted with this many metres to spare, and for this many ticks of travel up to `farthestLead` metres. */
const slack = 0.25;
const leadTicks = 12;
const farthestLead = 4;

/**
 * A body's fat bounds hold all that it can reach in a tick, with room to spare so that they seldom change. They are
 * state, since they decide which bodies share a region and which solids Rapier is given.
 */
export class FatBounds {
  /** In metres. */
  readonly margin: number;
  readonly #needed = new Float64Array(6);

  /** `gravity` is in m/s². */
  constructor(
    private readonly dt: number,
    private readonly gravity: number,
  ) {
    this.margin = Math.max(suddenSpeed * dt, leastMargin);
  }

  /** Grants new bounds if the old are too small or far too large, or it has been moved, and says whether it did. */
  renew({ mirror, fatBounds, edits }: BodyProxy, needed: Float64Array): boolean {
    const mostSpare = 2 * (slack + farthestLead) + 1;
    let fits = true;
    for (let axis = 0; axis < 3; axis++) {
      const below = needed[axis] - fatBounds[axis];
      const above = fatBounds[axis + 3] - needed[axis + 3];
      fits &&= below >= 0 && above >= 0 && below + above <= mostSpare;
    }
    if (fits && !(edits & edit.pose)) return false;
    mirror.copyWithin(slots.surveyedAt, slots.position, slots.position + 3);
    for (let axis = 0; axis < 3; axis++) {
      const lead = mirror[slots.velocity + axis] * this.dt * leadTicks;
      fatBounds[axis] = needed[axis] - slack - Math.min(Math.max(-lead, 0), farthestLead);
      fatBounds[axis + 3] = needed[axis + 3] + slack + Math.min(Math.max(lead, 0), farthestLead);
    }
    return true;
  }

  /** What a body needs in this tick, if a blow may send it `farther` metres. The array is reused. */
  needs(proxy: BodyProxy, farther = 0): Float64Array {
    if (proxy.isKinematic) return proxy.reachableBounds(this.dt, 0, 0, this.#needed);
    return proxy.reachableBounds(this.dt, this.gravity, this.margin + farther, this.#needed);
  }
}
