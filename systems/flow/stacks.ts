// The ground of a flow that has no `bedCeiling`. A solid is part of it if it stands on what lies below, or reaches
// down into the water that the flow starts with. Water passes under any other.
import { type Area, cellCount, cellInWorld, eachCell, type GridFrame, overlap } from '../../components/flow/frame.ts';
import type { PlacedSolid, SolidRasterizer } from './rasterizer.ts';

/** A gap under a solid is closed if it is less than these metres and this share of a cell together. */
const gap = { metres: 0.1, cells: 0.5 };

/** Metres over the water's level up to which solids are looked for. */
export const highestSolid = 1e4;

/** Works out the world y of the ground in each cell of an area. */
export class SolidStacks {
  /** In rows. */
  readonly heights: Float64Array;
  readonly #gap: number;

  constructor(
    private readonly rasterizer: SolidRasterizer,
    private readonly frame: GridFrame,
    private readonly area: Area,
    /** The world y of the ground where there is no solid, and that of the water's start in a cell. */
    private readonly floor: number,
    private readonly startLevel: (row: number, column: number) => number,
  ) {
    this.heights = new Float64Array(cellCount(area)).fill(floor);
    this.#gap = gap.metres + gap.cells * Math.max(...frame.cellSize);
  }

  indexOf(row: number, column: number): number {
    const { area } = this;
    return (row - area[0]) * (area[3] - area[1]) + column - area[1];
  }

  /** The cells on the area's border may lack a thin wall that stands beyond them. */
  stack(solids: readonly PlacedSolid[]): this {
    const { heights, rasterizer } = this;
    const overhead: { at: number; bottom: number; top: number }[] = [];
    for (const placed of solids)
      eachCell(overlap(this.area, placed.area), (row, column) => {
        const at = this.indexOf(row, column);
        const [x, z] = cellInWorld(this.frame, row, column);
        rasterizer.eachLayer(placed, x, z, this.floor, this.frame.center[1] + highestSolid, (bottom, top) => {
          const isOverHole = placed.solid.shape.pieces && bottom > placed.bottom + gap.metres;
          if (isOverHole || bottom > this.startLevel(row, column)) overhead.push({ at, bottom, top });
          else heights[at] = Math.max(heights[at], top);
        });
      });
    for (const { at, bottom, top } of overhead.sort((a, b) => a.bottom - b.bottom))
      if (bottom <= heights[at] + this.#gap) heights[at] = Math.max(heights[at], top);
    this.#seal(solids.filter((placed) => rasterizer.isThin(placed)).sort((a, b) => a.bottom - b.bottom));
    return this;
  }

  /** Whatever stands on the ground between two cells, and is higher than both, fills the nearer one. */
  #seal(thin: readonly PlacedSolid[]): void {
    const { heights, frame, rasterizer } = this;
    const before = heights.slice();
    /** The top of the wall that has been found so far between each cell and the next, along X and then along Z. */
    const walls = new Map<number, number>();
    for (const placed of thin) {
      const area = overlap(this.area, placed.area);
      eachCell(area, (row, column) => {
        for (let down = 0; down < 2; down++) {
          if (down ? row + 1 === area[2] : column + 1 === area[3]) continue;
          const [at, next] = [this.indexOf(row, column), this.indexOf(row + down, column + 1 - down)];
          const base = walls.get(2 * at + down) ?? Math.max(before[at], before[next]);
          const reach = Math.max(base + this.#gap, this.startLevel(row, column));
          if (placed.bottom > reach || placed.top <= base) continue;
          const ends = [cellInWorld(frame, row, column), cellInWorld(frame, row + down, column + 1 - down)] as const;
          const ridge = rasterizer.wallBetween(placed, ...ends, Math.max(base, placed.bottom), reach);
          if (!ridge) continue;
          const nearer = ridge.share < 0.5 ? at : next;
          walls.set(2 * at + down, ridge.top);
          heights[nearer] = Math.max(heights[nearer], ridge.top);
        }
      });
    }
  }
}
