import { ChangeTracker } from '../../engine/changes.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { PlaceTracker } from '../places/tracker.ts';
import type { CauseKind, Tuning } from './causes.ts';
import { Emitter } from './emitter.ts';
import { changedHistories, effectHistories, type Histories } from './history.ts';
import { TableCache } from './tables.ts';

const createTables = (): TableCache => new TableCache();

/** Keeps an emitter for each entity with one component, and makes it anew only when its cause may have changed. */
export class EmitterTracker {
  readonly #changes: ChangeTracker;
  readonly #places: PlaceTracker;
  readonly #byId = new Map<number, Emitter>();
  /** Those whose causes change with time alone. */
  readonly #passing = new Set<number>();
  #emitters: readonly Emitter[] = [];
  #histories: Histories | undefined;
  #tuning: Tuning | undefined;

  constructor(
    private readonly reader: Reader<Component>,
    private readonly kind: CauseKind,
  ) {
    this.#changes = new ChangeTracker([kind.component]);
    this.#places = new PlaceTracker(reader);
  }

  /** In rising order of id. */
  current(tuning: Tuning): readonly Emitter[] {
    const { reader, kind } = this;
    const histories = reader.viewResource(effectHistories);
    const stale = new Set([
      ...this.#changes.since(reader),
      ...this.#places.moved(),
      ...this.#passing,
      ...(tuning === this.#tuning ? [] : reader.query(kind.component)),
      ...(kind.hasHistory
        ? [...changedHistories(this.#histories, histories), ...changedHistories(histories, this.#histories)]
        : []),
    ]);
    this.#histories = histories;
    this.#tuning = tuning;
    if (stale.size === 0) return this.#emitters;
    const tables = reader.cached(createTables);
    const input = { reader, tuning };
    for (const id of stale) {
      const cause = kind.read(input, id);
      if (cause?.isPassing) this.#passing.add(id);
      else this.#passing.delete(id);
      if (cause) {
        this.#byId.set(id, new Emitter(cause, tables, this.#byId.get(id)));
        this.#places.watch(id);
      } else if (this.#byId.delete(id)) this.#places.unwatch(id);
    }
    const emitters: Emitter[] = [];
    for (const id of reader.query(kind.component)) {
      const emitter = this.#byId.get(id);
      if (emitter) emitters.push(emitter);
    }
    this.#emitters = emitters;
    return emitters;
  }
}
