import type { RecordedCall, Scene } from 'reprise';
import type { Edit } from './edited-world.ts';

export type Entry = NonNullable<Scene['timeline']>[number];

const tickOf = ({ time }: Entry, tickRate: number): number => Math.round(time * tickRate);

/** As a world applies them: by tick, and within a tick in the file's order. */
const inOrder = ({ timeline = [] }: Scene, tickRate: number): Entry[] =>
  timeline.toSorted((a, b) => tickOf(a, tickRate) - tickOf(b, tickRate));

/**
 * The entries that `scene` adds to `base`, if that is all that differs and each comes last in its tick. A call between
 * ticks then does just what the entry does, so the world that was made from `base` can go on.
 */
export function addedEntries(base: Scene, scene: Scene, tickRate: number): Entry[] | undefined {
  const [ours, theirs] = [base, scene].map((one) =>
    JSON.stringify({ ...one, duration: undefined, timeline: undefined }),
  );
  if (ours !== theirs) return undefined;
  const old = inOrder(base, tickRate).reverse();
  const added: Entry[] = [];
  for (const entry of inOrder(scene, tickRate)) {
    const next = old.at(-1);
    if (!next || tickOf(entry, tickRate) < tickOf(next, tickRate)) added.push(entry);
    else if (JSON.stringify(old.pop()) !== JSON.stringify(entry)) return undefined;
  }
  return old.length === 0 ? added : undefined;
}

/** An entry as a call. Its entity is known by name, for which the id −1 stands. */
export function editOf(entry: Entry, tickRate: number): Edit {
  const tick = tickOf(entry, tickRate);
  const name = 'set' in entry ? entry.set.name : 'remove' in entry ? entry.remove : '';
  const call =
    'spawn' in entry
      ? { kind: 'spawn', tick, id: 0, entity: entry.spawn }
      : { kind: 'set' in entry ? 'set' : 'remove', tick, id: -1, changes: 'set' in entry ? entry.set : undefined };
  return {
    call: call as RecordedCall,
    originOf: (id) => (id < 0 ? { kind: 'name', name } : { kind: 'start', id }),
    spawned: { kind: 'call', tick },
  };
}

/** Whether each id is given at the same tick in both, so that a picture of one can stand in for the other. */
export function haveSameIds(a: Scene, b: Scene, tickRate: number): boolean {
  const births = (scene: Scene): string =>
    `${scene.entities.length} ${inOrder(scene, tickRate).flatMap((entry) => ('spawn' in entry ? tickOf(entry, tickRate) : []))}`;
  return births(a) === births(b);
}
