import { airOf } from '../../components/air.ts';
import type { Cloud, Effect } from '../../components/effects/common.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { vec3 } from '../../engine/math/index.ts';

/** `effectFields` as given, or else worked out. */
export function settleEffect(
  context: Context<Component>,
  id: number,
  kind: string,
  given: Partial<Effect>,
  position: vec3.ReadonlyVec3,
): Effect {
  const { startTime = context.time } = given;
  const cause = context.causeOf(id);
  // In a snapshot with no world nothing has a cause, and an effect is known from frame to frame by its place and start.
  const { seed = cause ? context.seedFrom(kind, cause) : context.seedFrom(kind, position, startTime) } = given;
  return { startTime, seed };
}

/** `cloudFields` as given, or else worked out. One that started in the past has met the present wind all along. */
export function settleCloud(
  context: Context<Component>,
  id: number,
  kind: string,
  given: Partial<Cloud>,
  position: vec3.ReadonlyVec3,
): Cloud {
  const effect = settleEffect(context, id, kind, given, position);
  const { wind } = airOf(context);
  const { drift = vec3.scale(wind, Math.max(context.time - effect.startTime, 0)), startWind = wind } = given;
  return { ...effect, drift, startWind };
}

/** Whether `settle` has nothing left to work out. */
export function isSettled({ startTime, seed, drift, startWind }: Partial<Cloud>): boolean {
  return startTime !== undefined && seed !== undefined && drift !== undefined && startWind !== undefined;
}
