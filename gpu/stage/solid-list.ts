import { material } from '../../components/material.ts';
import { shape } from '../../components/shape/shape.ts';
import { type Pose, transform, worldPose } from '../../components/transform.ts';
import { Changes } from '../common/changes.ts';
import type { Shot } from '../common/shot.ts';
import type { MeshPool } from './mesh-pool.ts';
import { type EntitySolids, placeSolids, type Solid, solidsOf } from './solids.ts';

interface Entry extends EntitySolids {
  /** The entity and its ancestors. */
  line: readonly number[];
  pose: Pose;
}

function lineOf({ reader }: Shot, id: number): number[] {
  const line = [id];
  for (let above = reader.parentOf(id); above; above = reader.parentOf(above)) line.push(above);
  return line;
}

/** Most of a scene stands still, so an entity's solids are worked out again only when what they follow from changes. */
export class SolidList {
  readonly #looks = new Changes([shape, material]);
  readonly #places = new Changes(['identity', transform]);
  readonly #entries = new Map<number, Entry>();

  constructor(private readonly pool: MeshPool) {}

  /** Everything visible in a snapshot, in order of entity id, whether or not it is in view. */
  collect(shot: Shot): Solid[] {
    const { reader } = shot;
    for (const id of this.#looks.since(reader)) this.#entries.delete(id);
    const moved = this.#places.since(reader);
    const hasMoved = (id: number): boolean => moved.has(id);
    const all: Solid[] = [];
    for (const id of reader.peek(shape).members().ids) {
      let entry = this.#entries.get(id);
      if (entry?.line.some(hasMoved)) {
        [entry.line, entry.pose] = [lineOf(shot, id), worldPose(reader, id)];
        placeSolids(entry.solids, entry.pose);
      }
      if (!entry || entry.suit?.(shot, entry.pose) === false) {
        const pose = entry?.pose ?? worldPose(reader, id);
        const { solids, suit } = solidsOf(shot, id, pose, this.pool);
        entry = { solids, suit, pose, line: lineOf(shot, id) };
        this.#entries.set(id, entry);
      }
      for (const solid of entry.solids) all.push(solid);
    }
    return all;
  }
}
