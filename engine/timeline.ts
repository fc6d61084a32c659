import { within } from './error.ts';
import { hashOf } from './hash.ts';
import type { Patch } from './patch.ts';
import { firstWhere } from './search.ts';
import type { Simulation } from './simulation.ts';

export type Action = { readonly spawn: Patch } | { readonly set: Patch } | { readonly remove: string };

export interface TimelineEntry {
  readonly tick: number;
  readonly action: Action;
  /** Where the scene has it, for messages. */
  readonly place: string;
  /** Of this entry and all after it. */
  readonly hash: string;
}

/** In order of tick, and within a tick in the scene's order. */
export type Timeline = readonly TimelineEntry[];

export function makeTimeline(entries: readonly Omit<TimelineEntry, 'hash'>[]): Timeline {
  let hash = '';
  const latestFirst = entries.toSorted((a, b) => a.tick - b.tick).reverse();
  return latestFirst
    .map((entry) => {
      hash = hashOf([entry.tick, entry.action, hash]);
      return { ...entry, hash };
    })
    .reverse();
}

function firstAfter(timeline: Timeline, tick: number): number {
  return firstWhere(timeline.length, (index) => timeline[index].tick > tick);
}

export function pendingHash(timeline: Timeline, tick: number): string {
  return timeline[firstAfter(timeline, tick)]?.hash ?? '';
}

export function hasEntryAt(timeline: Timeline, tick: number): boolean {
  return timeline[firstAfter(timeline, tick - 1)]?.tick === tick;
}

/** Applies the entries of the tick that the simulation has just reached. */
export function applyTimeline(simulation: Simulation): void {
  const { timeline } = simulation.setup;
  for (let index = firstAfter(timeline, simulation.tick - 1); timeline[index]?.tick === simulation.tick; index++) {
    const { action, place } = timeline[index];
    const apply = (): void => {
      if ('spawn' in action) simulation.spawn(action.spawn);
      else {
        // The entity may have expired, or been removed by a call, before its turn.
        const id = simulation.find('set' in action ? (action.set.name as string) : action.remove);
        if (id === undefined) return;
        if ('set' in action) simulation.set(id, action.set);
        else simulation.remove(id);
      }
    };
    within(place, [], () => simulation.asStoredInput(apply));
  }
}
