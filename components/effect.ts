import type { Component } from '../engine/component.ts';
import type { Context } from '../engine/context.ts';
import { field, type Views } from '../engine/fields/field.ts';
import { vec3 } from '../engine/math/index.ts';
import { airOf } from './air.ts';

/** What every effect has. Its look follows from these, its own fields and the time. */
export const effectFields = {
  startTime: field.derived(field.number({ min: -1e12, max: 1e12, unit: 's', description: 'By default, now' })),
  seed: field.derived(
    field.integer({
      min: 0,
      max: 0xffffffff,
      description: "By default from its cause, or from the world's seed, the tick and its place",
    }),
  ),
};

/** What every effect that leaves smoke or dust in the wind has. */
export const cloudFields = {
  ...effectFields,
  drift: field.derived(
    field.vec3({ unit: 'm', interpolate: true, description: 'How far the wind has blown since it started' }),
  ),
  startWind: field.derived(
    field.vec3({ unit: 'm/s', description: 'The wind at its start, which is what thrown things fly in' }),
  ),
};

export type Effect = Views<typeof effectFields>;
export type Cloud = Views<typeof cloudFields>;

/** `effectFields` as given, or else worked out. */
export function settleEffect(
  context: Context<Component>,
  kind: string,
  given: Partial<Effect>,
  position: vec3.ReadonlyVec3,
): Effect {
  const { startTime = context.time, seed = context.seedFrom(kind, position, startTime) } = given;
  return { startTime, seed };
}

/** `cloudFields` as given, or else worked out. One that started in the past has met the present wind all along. */
export function settleCloud(
  context: Context<Component>,
  kind: string,
  given: Partial<Cloud>,
  position: vec3.ReadonlyVec3,
): Cloud {
  const effect = settleEffect(context, kind, given, position);
  const { wind } = airOf(context);
  const { drift = vec3.scale(wind, Math.max(context.time - effect.startTime, 0)), startWind = wind } = given;
  return { ...effect, drift, startWind };
}

/** Whether `settle` has nothing left to work out. */
export function isSettled({ startTime, seed, drift, startWind }: Partial<Cloud>): boolean {
  return startTime !== undefined && seed !== undefined && drift !== undefined && startWind !== undefined;
}
