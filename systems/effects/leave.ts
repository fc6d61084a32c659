import { type EffectComponent, effect } from '../../components/effects/effect.ts';
import { worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { vec3 } from '../../engine/math/index.ts';
import { effectHistories } from '../../queries/effects/history.ts';
import { moveTo, planOf } from './histories.ts';

/**
 * Before an entity is removed, leaves its effect and those of its descendants behind, each on a new entity. They stop
 * emitting at `time`, when the entity was at `position`, and what they have emitted lives out its life.
 */
export function leaveEffects(context: Context<Component>, id: number, time: number, position: vec3.ReadonlyVec3): void {
  if (context.peek(effect).count === 0) return;
  const histories = context.resource(effectHistories);
  const shift = vec3.subtract(position, worldPose(context, id).position);
  const family = [id];
  for (const member of family) {
    family.push(...context.childrenOf(member));
    const fields = context.get(member, effect);
    const age = time - (fields?.startTime ?? Infinity);
    if (!fields || !(age > 0)) continue;
    const pose = worldPose(context, member);
    pose.position = vec3.add(pose.position, shift);
    moveTo(context, member, time, pose);
    const left = context.spawn(
      { transform: pose, effect: fields },
      { cause: [context.causeOf(member), 'left behind'] },
    );
    const history = histories?.get(effect, member);
    if (history) histories?.set(effect, left, history);
    const { stop } = planOf(context.view(left, effect) as EffectComponent);
    if (stop > age) context.set(left, { effect: { duration: age } });
  }
}
