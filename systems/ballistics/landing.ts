import { centerOf, halfExtentsOf } from '../../engine/geometry/bounds.ts';
import { endless } from '../../engine/geometry/ray.ts';
import { vec3 } from '../../engine/math/index.ts';
import type { Waters } from '../../queries/water/waters.ts';
import type { Flight } from './flight.ts';

/** Seconds that a round with no `lifetime` flies at the least, since something may yet move into its way, and at most. */
export const shortestFlight = 30;
export const longestFlight = 3600;

/** Drag stops a round's drift within this many times the time that it takes to reach its terminal speed. */
const driftingSpans = 4;

/** A box that holds all of a round's further flight, if the wind stays as it is. */
export function futureBounds({ x, y, z, u, v, w, wind, drag }: Flight, gravity: vec3.ReadonlyVec3): number[] {
  const seconds = driftingSpans / Math.sqrt(drag * vec3.length(gravity));
  const side = (sign: number): number[] =>
    [x, y, z].map((start, axis) => {
      const [airspeed, pull, blown] = [[u, v, w][axis] * sign, gravity[axis] * sign, wind[axis] * sign];
      const drift = airspeed > 0 ? airspeed * seconds : 0;
      const climb = pull < 0 && blown <= 0 ? (airspeed * airspeed) / (-2 * pull) : Infinity;
      return start + sign * Math.min(pull > 0 || blown > 0 ? endless : Math.min(drift, climb), endless);
    });
  return [...side(-1), ...side(1)];
}

export function maySplash({ surfaces }: Waters, box: readonly number[]): boolean {
  const [[x, , z], [across, , along]] = [centerOf(box), halfExtentsOf(box)];
  const radius = vec3.length([across, 0, along]);
  return surfaces.some((surface) => box[1] <= surface.top && box[4] >= surface.bottom && surface.mayWet(x, z, radius));
}
