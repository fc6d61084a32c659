import { lineageOf } from '../../components/body.ts';
import { transform } from '../../components/transform.ts';
import { WatchedChanges } from '../../engine/changes.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { IdIndex } from '../../engine/id-index.ts';

const none: ReadonlySet<number> = new Set();

/**
 * Tells which of some entities may have another place in the world: it or an ancestor has moved, or changed its parent.
 */
export class PlaceTracker {
  readonly #changes: WatchedChanges;
  readonly #lineages = new Map<number, readonly number[]>();
  /** For each member of those lineages, the watched entities whose place depends on it. */
  readonly #dependents = new IdIndex();

  /** A change to one of `others`, in an entity or its ancestors, counts as a move too. */
  constructor(
    private readonly reader: Reader<Component>,
    others: readonly Component[] = [],
  ) {
    this.#changes = new WatchedChanges([transform, 'identity', ...others]);
  }

  /** Starts to watch an entity, or takes note of its present ancestors. Call it again for each one that has `moved`. */
  watch(id: number): void {
    const before = this.#lineages.get(id);
    if (before?.length === 1 && !this.reader.parentOf(id)) return;
    const lineage = lineageOf(this.reader, id);
    if (before?.length === lineage.length && before.every((member, depth) => member === lineage[depth])) return;
    // The new lineage is watched before the old is let go, so that no change in a page that they share is missed.
    for (const member of lineage) this.#changes.watch(this.reader, member);
    this.unwatch(id);
    this.#lineages.set(id, lineage);
    for (const member of lineage) this.#dependents.add(member, id);
  }

  unwatch(id: number): void {
    for (const member of this.#lineages.get(id) ?? []) {
      this.#changes.unwatch(member);
      this.#dependents.delete(member, id);
    }
    this.#lineages.delete(id);
  }

  /** The watched entities that have this one in their lineage. */
  dependentsOf(id: number): ReadonlySet<number> {
    return this.#dependents.get(id);
  }

  /** The watched entities that may have moved since the last call. */
  moved(): ReadonlySet<number> {
    if (this.#lineages.size === 0) return none;
    const changed = this.#changes.since(this.reader);
    if (changed.size === 0) return none;
    const moved = new Set<number>();
    for (const member of changed) for (const id of this.#dependents.get(member)) moved.add(id);
    return moved;
  }
}
