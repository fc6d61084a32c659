import { flammable } from '../../components/flammable.ts';
import { shape } from '../../components/shape/shape.ts';
import type { HashFunction } from '../../engine/hash.ts';
import { defineResource, type Resource } from '../../engine/resource.ts';
import { type Burn, BurnGrid } from './burn-grid.ts';
import { type FuelBed, fuelBedOf } from './fuel-bed.ts';

/** By the id of each ground that has caught fire. */
export type Burns = Readonly<Record<number, Burn>>;

type Size = Pick<Burn, 'columns' | 'rows'>;

export const isSameSize = (a: Size | undefined, b: Size | undefined): boolean =>
  a?.columns === b?.columns && a?.rows === b?.rows;

export class GroundBurns implements Resource<Burns, Burns> {
  readonly watches = [shape, flammable];
  grids = new Map<number, BurnGrid>();
  readonly #digests = new WeakMap<Float32Array, string>();

  constructor(private readonly bedOf: (id: number) => FuelBed | undefined) {}

  capture(): Burns {
    return Object.fromEntries([...this.grids].map(([id, grid]) => [id, grid.capture()]));
  }

  view(): Burns {
    return this.capture();
  }

  restore(saved: Burns): void {
    const before = this.grids;
    this.grids = new Map();
    for (const [id, burn] of Object.entries(saved)) {
      let grid = before.get(Number(id));
      if (!grid || !isSameSize(grid, burn)) grid = new BurnGrid(burn.columns, burn.rows, burn.epoch);
      grid.restore(burn);
      this.grids.set(Number(id), grid);
    }
  }

  hash(digest: HashFunction): string {
    const digestOf = (tile: Float32Array | undefined): string => {
      if (tile && !this.#digests.has(tile)) this.#digests.set(tile, digest(tile));
      return (tile && this.#digests.get(tile)) ?? '';
    };
    const burns = Object.entries(this.capture()).map(([id, burn]) => [
      id,
      { ...burn, tiles: burn.tiles.map(digestOf) },
    ]);
    return burns.length ? digest(burns) : '';
  }

  diff(a: Burns, b: Burns): string[] {
    return Object.keys({ ...a, ...b })
      .map(Number)
      .flatMap((id) => {
        if (!isSameSize(a[id], b[id]) || a[id].epoch !== b[id].epoch || a[id].isAlight !== b[id].isAlight)
          return `ground ${id} has burnt in only one, or at another time or size`;
        return a[id].tiles.flatMap((first, tile) => {
          const second = b[id].tiles[tile];
          const at = (first ?? second)?.findIndex((_, index) => (first?.[index] ?? 0) !== (second?.[index] ?? 0)) ?? -1;
          return at < 0
            ? []
            : `ground ${id}, tile ${tile}, cell ${at >> 1}: ${first?.[at] ?? 0} and ${second?.[at] ?? 0}`;
        });
      });
  }

  exportNeutral(saved: Burns): Burns {
    return saved;
  }

  importNeutral(neutral: unknown): void {
    this.restore(neutral as Burns);
  }

  /** A burn outlasts an edit for as long as it still fits the cells. */
  edited(id: number): void {
    if (this.grids.has(id) && !isSameSize(this.grids.get(id), this.bedOf(id))) this.grids.delete(id);
  }

  removing(id: number): void {
    this.grids.delete(id);
  }
}

export const groundBurns = defineResource({
  name: 'groundBurns',
  create: (context) => new GroundBurns((id) => fuelBedOf(context, id)),
});
