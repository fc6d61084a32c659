import { hashOf } from '../../engine/hash.ts';
import { defineResource, type Resource } from '../../engine/resource.ts';
import { diffTiled, hashTiled, TiledGrid, type TiledGridData } from '../../engine/tiled-grid.ts';
import { shape, terrainGrid } from './shape.ts';

/** For each terrain that has been dug, by entity id: how far every vertex has moved up, in the terrain's own frame. */
export type Excavations = Readonly<Record<number, TiledGridData>>;

export class Excavation implements Resource<Excavations, Excavations> {
  readonly watches = [shape];
  #grids = new Map<number, TiledGrid>();

  constructor(private readonly groundOf: (id: number) => { rows: number; columns: number } | undefined) {}

  /** The offsets of a terrain, to be changed by a system or a command. */
  offsetsOf(id: number, size: { rows: number; columns: number }): TiledGrid {
    const grid = this.#grids.get(id) ?? new TiledGrid({ rows: size.rows, columns: size.columns });
    this.#grids.set(id, grid);
    return grid;
  }

  capture(): Excavations {
    return Object.fromEntries([...this.#grids].map(([id, grid]) => [id, grid.capture()]));
  }

  view(): Excavations {
    return this.capture();
  }

  restore(saved: Excavations): void {
    this.#grids = new Map(Object.entries(saved).map(([id, data]) => [Number(id), new TiledGrid(data)]));
  }

  hash(): string {
    const hashes = Object.entries(this.capture()).map(([id, data]) => [id, hashTiled(data)]);
    return hashes.length ? hashOf(hashes) : '';
  }

  diff(a: Excavations, b: Excavations): string[] {
    return Object.keys({ ...a, ...b })
      .map(Number)
      .flatMap((id) => {
        if (a[id]?.rows !== b[id]?.rows || a[id].columns !== b[id].columns)
          return [`terrain ${id} is dug in only one, or differs in size`];
        return diffTiled(a[id], b[id]).map((place) => `terrain ${id}, ${place}`);
      });
  }

  exportNeutral(saved: Excavations): Excavations {
    return saved;
  }

  importNeutral(neutral: unknown): void {
    this.restore(neutral as Excavations);
  }

  /** Craters outlast a change of shape for as long as they still fit the grid. */
  edited(id: number, components: readonly string[]): void {
    const dug = components.includes('shape') ? this.#grids.get(id)?.capture() : undefined;
    const ground = dug && this.groundOf(id);
    if (dug && (dug.rows !== ground?.rows || dug.columns !== ground.columns)) this.#grids.delete(id);
  }

  removing(id: number): void {
    this.#grids.delete(id);
  }
}

export const excavation = defineResource({
  name: 'excavation',
  create: (context) => new Excavation((id) => terrainGrid(context.view(id, shape))),
});
