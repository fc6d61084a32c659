import { breakable } from '../../components/breakable.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { physics } from '../bodies/bodies.ts';
import { takeBlows } from './blows.ts';
import { checkBodies, createCarried } from './carried.ts';
import { feelWater } from './flood.ts';
import { createMembers } from './members.ts';
import { checkStructures } from './standing.ts';

/** One tick of the `breaking` system. */
export function strain(context: Context<Component>): void {
  if (context.peek(breakable).count === 0) {
    context.cached(createMembers).clear();
    context.cached(createCarried).members.clear();
    return;
  }
  takeBlows(context, context.resource(physics)?.blows ?? []);
  feelWater(context);
  checkStructures(context);
  checkBodies(context);
}
