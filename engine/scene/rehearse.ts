import { within } from '../error.ts';
import type { Simulation } from '../simulation.ts';
import type { SceneBody } from './scene.ts';

/**
 * Runs a timeline on a scratch simulation with no systems, so that a mistake in it is found at load and not when
 * its tick comes. Systems may spawn and remove entities, which a rehearsal cannot know: so a name that the
 * timeline spawns again is taken to have expired, and with `namesMayAppear` one that is missing is passed over.
 */
export function rehearse(scratch: Simulation, timeline: SceneBody['timeline'], namesMayAppear: boolean): void {
  const { tickRate } = scratch.rules;
  const inOrder = [...timeline.entries()].sort(
    ([, a], [, b]) => Math.round(a.time * tickRate) - Math.round(b.time * tickRate),
  );
  const spawnedLater = new Set<string>();
  const find = (name: string, path: readonly (string | number)[]): number => {
    if (namesMayAppear && scratch.find(name) === undefined) return scratch.spawn({ name });
    return scratch.edits.findNamed(name, path);
  };
  for (const [index, { action }] of inOrder) {
    const place = `timeline[${index}]`;
    if ('remove' in action) within(place, ['timeline', index], () => scratch.remove(find(action.remove, ['remove'])));
    else if ('set' in action) {
      within(place, ['timeline', index, 'set'], () => {
        const name = action.set.name as string;
        if (namesMayAppear && scratch.find(name) === undefined) return;
        scratch.apply(scratch.edits.prepare(find(name, ['name']), action.set, scratch.setup.defaults, find));
      });
    } else {
      within(place, ['timeline', index, 'spawn'], () => {
        const { name } = action.spawn;
        const earlier = name && (namesMayAppear || spawnedLater.has(name)) && scratch.find(name);
        if (earlier) scratch.remove(earlier);
        if (name) spawnedLater.add(name);
        const id = scratch.spawn({ name });
        scratch.apply(scratch.edits.prepare(id, action.spawn, scratch.setup.defaults, find));
      });
    }
  }
}
