import { material } from '../../../components/material.ts';
import { shape } from '../../../components/shape/shape.ts';
import { transform } from '../../../components/transform.ts';
import { ChangeTracker } from '../../../engine/changes.ts';
import type { SceneInput } from '../graph/input.ts';
import { drawnKindOf } from './shapes.ts';

export interface ChangedSolids {
  /** The entities whose shape or material has changed, come or gone. */
  readonly reshaped: ReadonlySet<number>;
  /** Those, and all whose pose in the world may have changed. Some of them may have no shape. */
  readonly moved: ReadonlySet<number>;
  /** Those whose form has changed with no change to their components, as when a terrain is dug. */
  readonly altered: ReadonlySet<number>;
}

/** Tells a cache of solids which entities it must look at again. The first call gives them all. */
export class SolidTracker {
  readonly #appearances = new ChangeTracker([shape, material]);
  readonly #poses = new ChangeTracker(['identity', transform]);
  /** For each entity whose kind of shape has a `watch`, the test that it gave. */
  readonly #watched = new Map<number, () => boolean>();

  since(reader: SceneInput['reader']): ChangedSolids {
    const reshaped = new Set(this.#appearances.since(reader));
    const altered = new Set<number>();
    for (const [id, stillHolds] of this.#watched) if (!stillHolds()) altered.add(id);
    for (const id of [...reshaped, ...altered]) {
      const solid = reader.view(id, shape);
      const stillHolds = solid && drawnKindOf(solid).watch?.(reader, id);
      if (stillHolds) this.#watched.set(id, stillHolds);
      else this.#watched.delete(id);
    }
    const moved = new Set(this.#poses.since(reader));
    for (const id of moved) for (const child of reader.childrenOf(id)) moved.add(child);
    for (const id of reshaped) moved.add(id);
    return { reshaped, moved, altered };
  }
}
