import type { ChangeTracker } from '../../engine/changes.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { PlaceTracker } from '../places/tracker.ts';

/**
 * A value for each of some entities, which follows from their components and their places in the world. Only those that
 * have changed or moved are made again.
 */
export class PlacedCache<Value> {
  readonly #values = new Map<number, Value>();
  readonly #places: PlaceTracker;
  #sorted: readonly Value[] | undefined;

  /** `changes` follows the components. `make` is also asked about entities that are gone, and gives those no value. */
  constructor(
    private readonly reader: Reader<Component>,
    private readonly changes: ChangeTracker,
    private readonly make: (id: number) => Value | undefined,
  ) {
    this.#places = new PlaceTracker(reader);
  }

  /** The values as they are now, by id. `onChange` is told of each that has come, gone or been replaced. */
  current(onChange?: (before: Value | undefined, after: Value | undefined) => void): ReadonlyMap<number, Value> {
    const moved = this.#places.moved();
    const changed = this.changes.since(this.reader);
    if (changed.size) for (const id of changed) this.#remake(id, onChange);
    if (moved.size) for (const id of moved) if (!changed.has(id)) this.#remake(id, onChange);
    return this.#values;
  }

  /** The values in rising order of id. The list is the same object for as long as they are. */
  list(): readonly Value[] {
    const values = this.current();
    this.#sorted ??= [...values].sort(([a], [b]) => a - b).map(([, value]) => value);
    return this.#sorted;
  }

  #remake(id: number, onChange?: (before: Value | undefined, after: Value | undefined) => void): void {
    const before = this.#values.get(id);
    const after = this.make(id);
    if (after === undefined) {
      this.#values.delete(id);
      this.#places.unwatch(id);
    } else {
      this.#values.set(id, after);
      this.#places.watch(id);
    }
    if (after === before) return;
    this.#sorted = undefined;
    onChange?.(before, after);
  }
}
