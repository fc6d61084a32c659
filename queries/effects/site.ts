import { quat, vec3 } from '../../engine/math/index.ts';
import { firstBarrier, isWithin } from '../barriers/barriers.ts';
import { groundsUnder, landHeight } from '../barriers/land.ts';
import type { Cause } from './causes.ts';
import { never } from './kernel/maths.wesl';
import type { ObstacleCache, Obstacles } from './obstacles.ts';

/** How an emitter stands among barriers. */
export interface Site {
  /** What it was found for. */
  readonly revision: number;
  readonly reach: number;
  readonly obstacles: Obstacles | undefined;
  /** Where it is in their tree. */
  readonly place: vec3.ReadonlyVec3;
  /** The entity of a barrier that it is inside, or 0. */
  readonly ownSolid: number;
  /** The height of the plane or the terrain under it, from itself. */
  readonly landLevel: number;
  /** Whether its floor is a barrier, whose edges its particles may then fall off. */
  readonly isOnBarrier: boolean;
  /** Whether its smoke gathers, and there is a barrier over it, or lately was. */
  readonly isRoofed: boolean;
}

/** Metres by which rounding may have put an emitter into the face that it is on. */
const margin = 0.005;
const highestRoof = 16;

export function siteOf(cache: ObstacleCache, { pose, floor, pools }: Cause, reach: number): Site {
  const { revision } = cache;
  const obstacles = cache.around(pose.position, reach);
  if (!obstacles)
    return {
      revision,
      reach,
      obstacles,
      place: pose.position,
      ownSolid: 0,
      landLevel: 0,
      isOnBarrier: false,
      isRoofed: false,
    };
  const start = vec3.add(pose.position, quat.rotate(pose.rotation, [0, margin, 0]));
  const { barriers, center } = obstacles;
  const meets = (rise: number): boolean => firstBarrier(barriers, start, [0, rise, 0]) !== undefined;
  const drop = floor ? start[1] - floor.height + margin : 0;
  return {
    revision,
    reach,
    obstacles,
    place: vec3.subtract(pose.position, center),
    ownSolid: barriers.find((barrier) => isWithin(barrier, start))?.solid.id ?? 0,
    landLevel: (landHeight(groundsUnder(cache.reader, start, 0.25), start) ?? -never) - pose.position[1],
    isOnBarrier: drop > 0 && meets(-drop),
    isRoofed: pools === true && meets(highestRoof),
  };
}
