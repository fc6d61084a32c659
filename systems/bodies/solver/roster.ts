import { body } from '../../../components/body.ts';
import { character } from '../../../components/character.ts';
import { transform } from '../../../components/transform.ts';
import { ChangeTracker } from '../../../engine/changes.ts';
import type { Component } from '../../../engine/component.ts';
import type { Context } from '../../../engine/context.ts';
import { tableOf } from '../../../engine/storage/table-reader.ts';
import { PlaceTracker } from '../../../queries/places/tracker.ts';
import { hasWeight } from '../../../queries/solids/solid.ts';
import type { Solids } from '../../../queries/solids/solids.ts';
import { ascending } from './proxy.ts';

/** What may have been edited since the last step. It may list more than was, and never less. */
export interface Suspects {
  /** Entities that are or were bodies, in rising order of id. */
  readonly bodies: readonly number[];
  /** Of those, the ones whose parts may have changed. */
  readonly reshaped: ReadonlySet<number>;
  /** Solids that are or were fixed; `undefined` if there are too many to list. */
  readonly solids: readonly number[] | undefined;
}

/** Finds the bodies and the solids that the solver must look at, at a cost that follows what changed. */
export class Roster {
  readonly #changes = new ChangeTracker([body, character]);
  readonly #places: PlaceTracker;
  #layoutPosition: object | undefined;
  #memberRevision = -1;
  #written: readonly number[] = [];
  readonly #pending = new Set<number>();
  /** The parts of each body that collide or weigh, and the body of each of those. */
  readonly #parts = new Map<number, readonly number[]>();
  readonly #owners = new Map<number, number>();

  constructor(
    private readonly context: Context<Component>,
    private readonly solids: Solids,
  ) {
    this.#places = new PlaceTracker(context);
  }

  /** Has a body and its parts checked at the next step. */
  suspect(id: number): void {
    this.#pending.add(id);
  }

  /** A tracker last saw these before the solver wrote to them, and would miss an edit that put the old values back. */
  wrote(ids: readonly number[]): void {
    this.#written = ids;
  }

  collect(): Suspects {
    const { context, solids } = this;
    const reshaped = new Set(this.#pending);
    this.#pending.clear();
    const changed = this.#layoutPosition && solids.layoutChanges.since(this.#layoutPosition);
    this.#layoutPosition = solids.layoutChanges.position();
    const fixed: number[] = [];
    for (const id of new Set(changed)) {
      const solid = solids.get(id);
      const owner = this.#owners.get(id);
      if (owner) reshaped.add(owner);
      if (solid?.body && (solid.shape.collides || hasWeight(solid))) reshaped.add(solid.body);
      if (!solid?.body || owner !== solid.body) fixed.push(id);
    }
    if (!changed) for (const id of context.peek(body).members().ids) reshaped.add(id);
    for (const id of reshaped) this.#listParts(id);
    const found = new Set(this.#written);
    const { memberRevision } = tableOf(context, body);
    for (const id of this.#changes.since(context)) {
      found.add(id);
      // A body that comes or goes may take in or set free those under it.
      if (memberRevision !== this.#memberRevision) for (const under of this.#places.dependentsOf(id)) found.add(under);
    }
    this.#memberRevision = memberRevision;
    for (const list of [reshaped, this.#places.moved()]) for (const id of list) found.add(id);
    const bodies = ascending(found);
    const [{ rowOf }, places] = [context.peek(body), context.peek(transform)];
    for (const id of bodies) {
      if (rowOf(id) < 0) this.#places.unwatch(id);
      else {
        if (places.rowOf(id) < 0) context.set(id, { transform: {} });
        this.#places.watch(id);
      }
    }
    return { bodies, reshaped, solids: changed && fixed };
  }

  #listParts(id: number): void {
    for (const part of this.#parts.get(id) ?? []) if (this.#owners.get(part) === id) this.#owners.delete(part);
    const parts = (this.solids.byBody.get(id) ?? []).filter((solid) => solid.shape.collides || hasWeight(solid));
    for (const part of parts) this.#owners.set(part.id, id);
    if (parts.length)
      this.#parts.set(
        id,
        parts.map((part) => part.id),
      );
    else this.#parts.delete(id);
  }
}
