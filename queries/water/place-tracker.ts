import { lineageOf } from '../../components/body.ts';
import { transform } from '../../components/transform.ts';
import { WatchedChanges } from '../../engine/changes.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';

const none: ReadonlySet<number> = new Set();

/**
 * Tells which of some entities may have another place in the world: it or an ancestor has moved, or changed its parent.
 */
export class PlaceTracker {
  readonly #changes = new WatchedChanges([transform, 'identity']);
  readonly #lineages = new Map<number, readonly number[]>();
  /** For each member of those lineages, the watched entities whose place depends on it. */
  readonly #dependents = new Map<number, Set<number>>();

  constructor(private readonly reader: Reader<Component>) {}

  /** Starts to watch an entity, or takes note of its present ancestors. Call it again for each one that has `moved`. */
  watch(id: number): void {
    const lineage = lineageOf(this.reader, id);
    // The new lineage is watched before the old is let go, so that no change in a page that they share is missed.
    for (const member of lineage) this.#changes.watch(this.reader, member);
    this.unwatch(id);
    this.#lineages.set(id, lineage);
    for (const member of lineage) this.#dependents.set(member, (this.#dependents.get(member) ?? new Set()).add(id));
  }

  unwatch(id: number): void {
    for (const member of this.#lineages.get(id) ?? []) {
      this.#changes.unwatch(member);
      const dependents = this.#dependents.get(member) as Set<number>;
      dependents.delete(id);
      if (dependents.size === 0) this.#dependents.delete(member);
    }
    this.#lineages.delete(id);
  }

  /** The watched entities that may have moved since the last call. */
  moved(): ReadonlySet<number> {
    if (this.#lineages.size === 0) return none;
    const changed = this.#changes.since(this.reader);
    if (changed.size === 0) return none;
    const moved = new Set<number>();
    for (const member of changed) for (const id of this.#dependents.get(member) ?? none) moved.add(id);
    return moved;
  }
}
