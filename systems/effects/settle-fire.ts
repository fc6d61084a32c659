import { airOf } from '../../components/air.ts';
import { type Fire, fire, standingTrail } from '../../components/fire.ts';
import { worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { vec3 } from '../../engine/math/index.ts';
import { isSettled, settleCloud } from './settle.ts';

export function settleFire(context: Context<Component>, id: number): void {
  const given: Partial<Fire> = context.view(id, fire) as Fire;
  if (isSettled(given) && given.trail) return;
  const { position } = worldPose(context, id);
  const cloud = settleCloud(context, id, 'fire', given, position);
  const origin = vec3.subtract(position, cloud.drift);
  const { trail = standingTrail(cloud.startTime, context.time, origin, airOf(context).wind) } = given;
  context.set(id, {
    fire: { ...cloud, trail, lastPlace: given.lastPlace ?? (cloud.startTime <= context.time ? position : undefined) },
  });
}
