import { longestTimeOffset, water } from '../../components/water/water.ts';
import type { Component, PendingChange } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { clamp } from '../../engine/math/index.ts';

/** A new `timeScale` comes with the `timeOffset` that keeps the waves where they are, unless the change has its own. */
export function keepClock(
  context: Context<Component>,
  { id, view }: PendingChange,
): { timeOffset: number } | undefined {
  const [before, after] = [context.view(id, water), view(water)];
  if (!before || !after || before.timeScale === after.timeScale || before.timeOffset !== after.timeOffset)
    return undefined;
  const timeOffset = before.timeOffset + context.time * (before.timeScale - after.timeScale);
  return { timeOffset: clamp(timeOffset, -longestTimeOffset, longestTimeOffset) };
}
