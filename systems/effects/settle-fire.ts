import { airOf } from '../../components/air.ts';
import { planEffect } from '../../components/effects/plan.ts';
import { effectNamed } from '../../components/effects/presets.ts';
import { type Fire, fire, fireSmokeLifetime, standingTrail } from '../../components/fire.ts';
import { worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { vec3 } from '../../engine/math/index.ts';
import { fireParameters } from '../../queries/effects/built-in.ts';
import { effectHistories } from '../../queries/effects/history.ts';
import { keepHistory, withEpoch } from './histories.ts';
import { isSettled, settleCloud } from './settle.ts';

/** It also notes each change of size or colour, so that the smoke which has already risen stays as it is. */
export function settleFire(context: Context<Component>, id: number): void {
  const given: Partial<Fire> = context.view(id, fire) as Fire;
  if (!isSettled(given) || !given.trail) settleTrail(context, id, given);
  const fields = context.view(id, fire) as Fire;
  const before = context.resource(effectHistories)?.get(fire, id)?.epochs;
  const age = before ? context.time - fields.startTime : 0;
  const tail = fields.effect ? planEffect(effectNamed(fields.effect)).tail : fireSmokeLifetime;
  const epochs = withEpoch(
    before ?? [],
    age,
    { parameters: fireParameters(fields) },
    { tail, end: Infinity, stop: Infinity },
  );
  if (epochs !== before) keepHistory(context, fire, id, { epochs });
}

function settleTrail(context: Context<Component>, id: number, given: Partial<Fire>): void {
  const { position } = worldPose(context, id);
  const cloud = settleCloud(context, id, 'fire', given, position);
  const origin = vec3.subtract(position, cloud.drift);
  const { trail = standingTrail(cloud.startTime, context.time, origin, airOf(context).wind) } = given;
  context.set(id, {
    fire: { ...cloud, trail, lastPlace: given.lastPlace ?? (cloud.startTime <= context.time ? position : undefined) },
  });
}
