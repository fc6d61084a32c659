import { airOf } from '../../components/air.ts';
import type { Cloud } from '../../components/effects/common.ts';
import { type Fire, fire, standingTrail, type TrailKnot, trailInterval } from '../../components/fire.ts';
import { worldPose } from '../../components/transform.ts';
import { defineCommand } from '../../engine/command.ts';
import type { Component } from '../../engine/component.ts';
import type { Context, Editor } from '../../engine/context.ts';
import { field } from '../../engine/fields/field.ts';
import { parseField } from '../../engine/fields/parse.ts';
import { clamp, vec3 } from '../../engine/math/index.ts';
import { refuseExtraArguments } from '../../engine/misuse.ts';
import { removeEffect, removeExpired } from './expiry.ts';
import { ageOwnEffects } from './histories.ts';
import { cloudKinds, effectKinds } from './kinds.ts';
import { recentKnots } from './trails.ts';

const secondsField = field.number({ min: 0, max: 1e9, unit: 's' });

/** The trail of a fire whose start and drift have just been aged by `seconds`, in which it stood still. */
function agedTrail(context: Context<Component>, id: number, seconds: number, wind: vec3.ReadonlyVec3): TrailKnot[] {
  const { trail, startTime, drift } = context.view(id, fire) as Fire;
  const earlier = trail.map(({ time, origin }) => ({ time: time - seconds, origin }));
  const since = earlier.length ? earlier[earlier.length - 1].time + trailInterval : startTime;
  const origin = vec3.subtract(worldPose(context, id).position, drift);
  return recentKnots([...earlier, ...standingTrail(since, context.time, origin, wind)], context.time);
}

const age = defineCommand<number>({
  name: 'ageEffects',
  run(context, seconds) {
    parseField(secondsField, seconds, ['seconds']);
    const { wind } = airOf(context);
    ageOwnEffects(context, seconds);
    for (const { component } of cloudKinds) {
      for (const id of context.query(component)) {
        const before = context.view(id, component) as Cloud;
        const startTime = before.startTime - seconds;
        const drift = vec3.addScaled(before.drift, wind, clamp(context.time - startTime, 0, seconds));
        context.set(id, { [component.name]: { startTime, drift } });
      }
    }
    for (const id of context.query(fire)) context.set(id, { fire: { trail: agedTrail(context, id, seconds, wind) } });
    removeExpired(context);
  },
});

const clear = defineCommand<undefined>({
  name: 'clearEffects',
  run(context) {
    for (const { component } of effectKinds)
      for (const id of context.query(component).reverse()) removeEffect(context, id, component);
  },
});

export const effectCommands = [age, clear];

/** Makes every effect as old as a snapshot with this `timeOffset` shows it, so that the offset can start again at 0. */
export function ageEffects(world: Pick<Editor<Component>, 'perform'>, seconds: number): void {
  refuseExtraArguments('ageEffects', 2, arguments);
  world.perform(age, seconds);
}

/** Removes every explosion, launch, hit, fire, `smoke` and `effect`. Projectiles in flight and craters stay. */
export function clearEffects(world: Pick<Editor<Component>, 'perform'>): void {
  refuseExtraArguments('clearEffects', 1, arguments);
  world.perform(clear, undefined);
}
