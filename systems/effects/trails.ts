import {
  type Fire,
  fire,
  fireSmokeLifetime,
  hasJumped,
  jumpDuration,
  longestTrail,
  type TrailKnot,
  trailInterval,
} from '../../components/fire.ts';
import { worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import { vec3 } from '../../engine/math/index.ts';
import { defineSystem } from '../../engine/system.ts';
import { recordPaths } from './histories.ts';

/** Seconds; times that should be a whole interval apart may be this much less. */
const rounding = 1e-6;

/** The knots that smoke still in the air at `time` lies between. */
export function recentKnots(trail: readonly TrailKnot[], time: number): TrailKnot[] {
  const oldest = trail.findLastIndex((knot) => knot.time <= time - fireSmokeLifetime);
  return trail.slice(Math.max(oldest, trail.length - longestTrail, 0));
}

/** Notes where each effect is, and each fire a few times a second, so that what they emit lies along their paths. */
export const trails = defineSystem<Component>({
  name: 'trails',
  run(context) {
    recordPaths(context);
    const { time } = context;
    for (const id of context.query(fire)) {
      const settings = context.view(id, fire) as Fire;
      const { trail, startTime, drift } = settings;
      if (time < startTime) continue;
      const { position } = worldPose(context, id);
      const { lastPlace = position } = settings;
      const lastStep = vec3.distance(position, lastPlace);
      if (lastStep !== settings.lastStep || lastStep > 0 || !settings.lastPlace) {
        const { numbers, offsets } = context.peek(fire);
        const at = context.write(fire, id);
        numbers.set(position, at + offsets.lastPlace);
        numbers[at + offsets.lastStep] = lastStep;
      }
      const last = trail.at(-1);
      const knotAt = (when: number, place: vec3.Vec3): TrailKnot => ({
        time: when,
        origin: vec3.subtract(place, drift),
      });
      const jumped = time - context.dt + jumpDuration;
      let knots: TrailKnot[] = [];
      if (!last) knots = [{ time: startTime, origin: position }];
      else if (hasJumped(settings, lastStep))
        knots = [knotAt(jumped, lastPlace), knotAt(jumped + jumpDuration, position)];
      else if (time - last.time >= trailInterval - rounding) knots = [knotAt(time, position)];
      if (knots.length) context.set(id, { fire: { trail: recentKnots([...trail, ...knots], time) } });
    }
  },
});
