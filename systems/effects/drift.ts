import { air, airOf } from '../../components/air.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { clamp } from '../../engine/math/index.ts';
import { defineSystem } from '../../engine/system.ts';
import { recordWind } from './histories.ts';
import { cloudKinds } from './kinds.ts';

function blow(context: Context<Component>): void {
  recordWind(context, context.time - context.dt);
  if (context.peek(air).members().ids.length === 0) return;
  const wind = Float64Array.from(airOf(context).wind);
  if (!wind.some(Boolean)) return;
  const { time, dt } = context;
  for (const { component } of cloudKinds) {
    const { rows, numbers, stride, offsets } = context.columns(component);
    const { startTime, drift: total } = offsets;
    for (const row of rows) {
      const blown = clamp(time - numbers[row * stride + startTime], 0, dt);
      for (let axis = 0; axis < 3; axis++) numbers[row * stride + total + axis] += wind[axis] * blown;
    }
  }
}

/**
 * Adds up the wind that each cloud has met, so that a change of wind bends smoke and does not move it at once. It runs
 * first, since an effect that is spawned later in the tick already has this tick's share.
 */
export const drift = defineSystem<Component>({ name: 'drift', run: blow });
