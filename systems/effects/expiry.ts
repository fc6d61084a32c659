import { planEffect } from '../../components/effects/plan.ts';
import { hit } from '../../components/hit.ts';
import { transform } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { defineSystem } from '../../engine/system.ts';
import { builtInKinds } from '../../queries/effects/built-in.ts';
import { effectKinds } from './kinds.ts';

/** Takes an effect off an entity. The entity goes too, unless it has children or is more than a place for the effect. */
export function removeEffect(context: Context<Component>, id: number, { name }: Component): void {
  const names = [name, ...((name === hit.name && context.view(id, hit)?.carried) || [])];
  const present = context.componentsOf(id);
  const isMore = present.some((other) => !names.includes(other) && other !== transform.name);
  const going = present.filter((other) => names.includes(other)).map((other) => [other, null]);
  if (isMore || context.childrenOf(id).length > 0) context.set(id, Object.fromEntries(going));
  else context.remove(id);
}

/** An effect that is drawn in place of a built-in one may outlast it. */
function isReplacementShowing(context: Context<Component>, id: number, component: Component): boolean {
  const kind = Object.values(builtInKinds).find((one) => one.component === component);
  const cause = (context.view(id, component) as { effect?: unknown }).effect
    ? kind?.read({ reader: context }, id)
    : undefined;
  if (!cause) return false;
  const { effect, epochs, defaultDuration, startTime } = cause;
  return epochs.some((epoch) => context.time - startTime <= planEffect(effect, { ...epoch, defaultDuration }).end);
}

export function removeExpired(context: Context<Component>): void {
  const { time } = context;
  for (const { component, duration } of effectKinds) {
    const { members, numbers, stride, offsets } = context.peek(component);
    const { ids, rows } = members();
    const { startTime } = offsets;
    const over: number[] = [];
    for (let index = 0; index < ids.length; index++) {
      const at = rows[index] * stride;
      if (time - numbers[at + startTime] > duration(numbers, at, offsets)) over.push(ids[index]);
    }
    // Children are mostly younger, so going backward lets a parent go in the same tick as its last child.
    for (const id of over.reverse())
      if (!isReplacementShowing(context, id, component)) removeEffect(context, id, component);
  }
}

/** Takes away effects that no longer show. */
export const expiry = defineSystem<Component>({ name: 'expiry', run: removeExpired });
