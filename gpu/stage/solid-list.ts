import { material } from '../../components/material.ts';
import { shape } from '../../components/shape/shape.ts';
import { transform } from '../../components/transform.ts';
import { Changes } from '../common/changes.ts';
import type { Shot } from '../common/shot.ts';
import type { MeshPool } from './mesh-pool.ts';
import { type EntitySolids, type Solid, solidsOf } from './solids.ts';

interface Entry extends EntitySolids {
  readonly ancestors: readonly number[];
}

/** Most of a scene stands still, so an entity's solids are worked out again only when what they follow from changes. */
export class SolidList {
  readonly #changes = new Changes(['identity', transform, shape, material]);
  readonly #entries = new Map<number, Entry>();

  constructor(private readonly pool: MeshPool) {}

  /** Everything visible in a snapshot, in order of entity id, whether or not it is in view. */
  collect(shot: Shot): Solid[] {
    const { reader } = shot;
    const changed = this.#changes.since(reader);
    const hasChanged = (id: number): boolean => changed.has(id);
    if (changed.size > 0)
      for (const [id, { ancestors }] of this.#entries)
        if (hasChanged(id) || ancestors.some(hasChanged)) this.#entries.delete(id);
    const all: Solid[] = [];
    for (const id of reader.peek(shape).members().ids) {
      let entry = this.#entries.get(id);
      if (!entry || entry.suit?.(shot) === false) {
        const ancestors = [];
        for (let above = reader.parentOf(id); above; above = reader.parentOf(above)) ancestors.push(above);
        const { solids, suit } = solidsOf(shot, id, this.pool);
        entry = { solids, suit, ancestors };
        this.#entries.set(id, entry);
      }
      for (const solid of entry.solids) all.push(solid);
    }
    return all;
  }
}
