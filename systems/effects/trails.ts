import {
  type Fire,
  fire,
  fireSmokeLifetime,
  longestTrail,
  type TrailKnot,
  trailInterval,
} from '../../components/fire.ts';
import { worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import { vec3 } from '../../engine/math/index.ts';
import { defineSystem } from '../../engine/system.ts';

/** Seconds; times that should be a whole interval apart may be this much less. */
const rounding = 1e-6;

/** The knots that smoke still in the air at `time` lies between. */
export function recentKnots(trail: readonly TrailKnot[], time: number): TrailKnot[] {
  const oldest = trail.findLastIndex((knot) => knot.time <= time - fireSmokeLifetime);
  return trail.slice(Math.max(oldest, trail.length - longestTrail, 0));
}

/** Notes where each fire is, a few times a second, so that its smoke lies along the path that it took. */
export const trails = defineSystem<Component>({
  name: 'trails',
  run(context) {
    const { time } = context;
    for (const id of context.query(fire)) {
      const { trail, startTime, drift } = context.view(id, fire) as Fire;
      const last = trail.at(-1);
      if (time < startTime || (last && time - last.time < trailInterval - rounding)) continue;
      const { position } = worldPose(context, id);
      const knot = last ? { time, origin: vec3.subtract(position, drift) } : { time: startTime, origin: position };
      context.set(id, { fire: { trail: recentKnots([...trail, knot], time) } });
    }
  },
});
