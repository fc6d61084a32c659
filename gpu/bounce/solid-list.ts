import { distanceField } from '../../components/distance-field.ts';
import type { Model } from '../../components/shape/model.ts';
import { shape } from '../../components/shape/shape.ts';
import { ChangeTracker } from '../../engine/changes.ts';
import { firstWhere } from '../../engine/search.ts';
import type { SceneInput } from '../core/graph/input.ts';
import { SolidTracker } from '../core/scene/changed-solids.ts';
import { drawnKindOf } from '../core/scene/shapes.ts';
import type { GridPlacement } from './layout.ts';
import type { MeshFields } from './mesh-fields.ts';
import { TerrainPatches } from './terrain-patches.ts';
import { type TracedSolid, tracedSolidsOf } from './traced-solids.ts';

/** Up to this many solids are moved within the list one by one. For more, it is sorted again. */
const mostSingleEdits = 64;

const byProminence = (a: TracedSolid, b: TracedSolid): number =>
  b.prominence - a.prominence || a.id - b.id || a.part - b.part;

/** The solids that take part in the light of one grid. Only those of entities that have changed are worked out again. */
export class TracedSolidList {
  /** The most prominent come first. */
  sorted: TracedSolid[] = [];
  readonly #tracker = new SolidTracker();
  readonly #fields = new ChangeTracker([distanceField]);
  readonly #terrains = new TerrainPatches();
  readonly #entities = new Map<
    number,
    { readonly solids: readonly TracedSolid[]; readonly model: Model | undefined }
  >();
  /** The models that are in use, by hash, and how many entities have each. */
  readonly #models = new Map<string, { readonly model: Model; users: number }>();

  constructor(
    private readonly grid: GridPlacement,
    private readonly meshes: MeshFields,
  ) {}

  /** Returns whether any solid may have changed. */
  update(reader: SceneInput['reader']): boolean {
    const { grid, meshes } = this;
    const [gone, added]: TracedSolid[][] = [[], []];
    const { moved, altered } = this.#tracker.since(reader);
    const others = [...altered, ...this.#fields.since(reader)];
    for (const id of others.length > 0 ? new Set([...moved, ...others]) : moved) {
      const before = this.#entities.get(id);
      this.#entities.delete(id);
      for (const solid of before?.solids ?? []) gone.push(solid);
      this.#countUsers(before?.model, -1);
      const drawn = reader.view(id, shape);
      const solid = drawn?.visible && drawn.bouncesLight ? drawn : undefined;
      if (!solid && !reader.has(id, distanceField)) continue;
      const solids = tracedSolidsOf(reader, id, solid, grid, { meshes, terrains: this.#terrains });
      const model = solid && drawnKindOf(solid).model?.(solid);
      this.#entities.set(id, { solids, model });
      for (const one of solids) added.push(one);
      this.#countUsers(model, 1);
    }
    // A model's fields are slow to bake, so they are kept for as long as anything has the model.
    for (const { model } of this.#models.values()) meshes.of(model);
    this.#terrains.endFrame();

    if (gone.length + added.length > mostSingleEdits)
      this.sorted = [...this.#entities.values()].flatMap(({ solids }) => solids).sort(byProminence);
    else {
      for (const solid of gone) this.sorted.splice(this.#placeOf(solid), 1);
      for (const solid of added) this.sorted.splice(this.#placeOf(solid), 0, solid);
    }
    return gone.length + added.length > 0;
  }

  #placeOf(solid: TracedSolid): number {
    return firstWhere(this.sorted.length, (index) => byProminence(this.sorted[index], solid) >= 0);
  }

  #countUsers(model: Model | undefined, change: number): void {
    if (!model) return;
    const users = (this.#models.get(model.hash)?.users ?? 0) + change;
    if (users > 0) this.#models.set(model.hash, { model, users });
    else this.#models.delete(model.hash);
  }
}
