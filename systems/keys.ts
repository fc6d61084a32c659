import type { Component } from '../engine/component.ts';
import type { Context } from '../engine/context.ts';

/**
 * The key of the one event that an effect's entity announces. One that a round left has no tick in it, so that it stays
 * the same event if a late input makes the round land a little sooner or later.
 */
export function effectKey(context: Context<Component>, type: string, id: number, isFromRound: boolean): string {
  return isFromRound ? `${type}:${context.causeOf(id)}` : `${type}:${context.tick}:${context.causeOf(id)}`;
}

/** The key of an event between two entities, whichever is its source. */
export function pairKey(context: Context<Component>, type: string, a: number, b: number): string {
  const [first, second] = [context.causeOf(a), context.causeOf(b)];
  return `${type}:${context.tick}:${Math.min(first, second)}:${Math.max(first, second)}`;
}
