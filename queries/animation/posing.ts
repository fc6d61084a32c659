import { type Animation, animation } from '../../components/animation/animation.ts';
import { articulation } from '../../components/animation/articulation.ts';
import { nodeIndex } from '../../components/animation/node-name.ts';
import type { Model } from '../../components/shape/model.ts';
import { modelOf, shape } from '../../components/shape/shape.ts';
import { ChangeTracker, WatchedChanges } from '../../engine/changes.ts';
import type { Component, ViewOf } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { identity } from '../../engine/storage/identity.ts';

export interface NodeOffset extends Omit<ViewOf<typeof articulation>, 'node'> {
  readonly node: number;
}

/** All that decides the pose of an entity's model, but for the time. */
export interface Posing {
  readonly model: Model;
  readonly playing: Animation | undefined;
  /** Those of its children, in rising order of id. */
  readonly offsets: readonly NodeOffset[];
}

/** `undefined` for an entity that is not a mesh. */
export function posingOf(reader: Reader<Component>, id: number): Posing | undefined {
  const solid = reader.view(id, shape);
  const model = solid?.pieces ? undefined : modelOf(solid);
  if (!model) return undefined;
  const offsets = reader.childrenOf(id).flatMap((child) => {
    const offset = reader.view(child, articulation);
    const node = offset ? nodeIndex(model, offset.node) : -1;
    return offset && node >= 0 ? { ...offset, node } : [];
  });
  return { model, playing: reader.view(id, animation), offsets };
}

const nothing: ReadonlySet<number> = new Set();

/** Follows the entities whose models are animated or articulated, at a cost that follows what changes among them. */
export class PosingTracker {
  readonly posings = new Map<number, Posing>();
  readonly #animations = new ChangeTracker([animation]);
  readonly #articulations = new ChangeTracker([articulation]);
  readonly #shapes = new WatchedChanges([shape]);
  readonly #families = new WatchedChanges([identity]);
  /** The entities that have an animation or an articulated child, whether or not they have a model. */
  readonly #candidates = new Set<number>();
  /** The parent of each entity that has an articulation; 0 for none. */
  readonly #parents = new Map<number, number>();

  /** The entities whose posing has come, gone or changed since the last call. */
  since(reader: Reader<Component>): ReadonlySet<number> {
    const [animated, articulated] = [this.#animations.since(reader), this.#articulations.since(reader)];
    if (animated.size + articulated.size + this.#candidates.size + this.#parents.size === 0) return nothing;
    const changed = new Set(animated);
    for (const id of this.#shapes.since(reader)) if (this.#candidates.has(id)) changed.add(id);
    const adopted = [...this.#families.since(reader)].filter((id) => this.#parents.has(id));
    for (const id of [...articulated, ...adopted]) {
      const before = this.#parents.get(id);
      const now = reader.has(id, articulation) ? (reader.parentOf(id) ?? 0) : undefined;
      if (before === undefined && now !== undefined) this.#families.watch(reader, id);
      if (before !== undefined && now === undefined) this.#families.unwatch(id);
      if (now === undefined) this.#parents.delete(id);
      else this.#parents.set(id, now);
      for (const parent of [before, now]) if (parent) changed.add(parent);
    }
    for (const id of changed) this.#renew(reader, id);
    return changed;
  }

  #renew(reader: Reader<Component>, id: number): void {
    const isCandidate =
      reader.has(id) && (reader.has(id, animation) || reader.childrenOf(id).some((child) => this.#parents.has(child)));
    if (isCandidate && !this.#candidates.has(id)) this.#shapes.watch(reader, id);
    if (isCandidate) this.#candidates.add(id);
    else if (this.#candidates.delete(id)) this.#shapes.unwatch(id);
    const posing = isCandidate ? posingOf(reader, id) : undefined;
    if (posing && (posing.playing || posing.offsets.length > 0)) this.posings.set(id, posing);
    else this.posings.delete(id);
  }
}
