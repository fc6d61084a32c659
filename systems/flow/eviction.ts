// Changes the bed under water. Water that loses its room is moved to the cells around, so that its volume is kept.
import { type Area, eachCell, grown } from '../../components/flow/frame.ts';
import { wallHeight, wetDepth } from '../../components/flow/planes.ts';
import { flushed } from '../../engine/formulas/formula.ts';
import type { FlowGrid } from './grid/grid.ts';

/** Evicted water is spread over this many times the cells that it leaves. */
const spreading = 4;

/** That is nearly always within this many cells of where it was. */
const usualSpread = 48;

/** The area whose water `reshapeBed` is likely to use, when the bed changes in another. */
export const spillArea = (area: Area): Area => grown(area, usualSpread);

/** The heights that the bed is to have, in rows of `columns` cells. */
export type BedHeights = Float32Array;

/** Water that a risen bed has left no room for. */
interface Surplus {
  readonly depth: number;
  /** The surface that it had. */
  readonly level: number;
}

/** Cells by number, in rows. Each row has one number to spare, so that a step off either side is outside the grid. */
class NumberedCells {
  readonly #width: number;

  constructor(private readonly grid: FlowGrid) {
    this.#width = grid.frame.columns + 1;
  }

  numberOf(row: number, column: number): number {
    return row * this.#width + column;
  }

  /** Infinity outside the grid. */
  bed(cell: number): number {
    const { rows, columns } = this.grid.frame;
    const [row, column] = this.#placeOf(cell);
    return row < 0 || row >= rows || column === columns ? Infinity : this.grid.bed.get(row, column);
  }

  isWet(cell: number): boolean {
    return this.grid.depth.get(...this.#placeOf(cell)) > wetDepth;
  }

  deepen(cell: number, gain: number): void {
    const { depth, carry } = this.grid;
    const [row, column] = this.#placeOf(cell);
    const total = depth.get(row, column) + carry.get(row, column) + gain;
    depth.set(row, column, flushed(Math.max(total, 0)));
    carry.set(row, column, flushed(total - depth.get(row, column)));
  }

  /**
   * A flood fill: the cells that `start` leads to through those that `admits`, ring by ring, until there are `enough`.
   */
  spreadFrom(start: readonly number[], admits: (cell: number) => boolean, enough: number): number[] {
    const seen = new Set(start);
    const found: number[] = [];
    for (let ring = start; ring.length && found.length < enough; ) {
      const from = found.length;
      for (const cell of ring)
        for (const next of [cell - 1, cell + 1, cell - this.#width, cell + this.#width]) {
          if (seen.has(next) || !admits(next)) continue;
          seen.add(next);
          found.push(next);
        }
      ring = found.slice(from);
    }
    return found;
  }

  #placeOf(cell: number): [row: number, column: number] {
    const row = Math.floor(cell / this.#width);
    return [row, cell - row * this.#width];
  }
}

/**
 * Moves the surplus of one connected group of cells to the water around it. What finds no room stays on top, and runs
 * off.
 */
function evict(cells: NumberedCells, group: readonly number[], surpluses: ReadonlyMap<number, Surplus>): void {
  const own = group.map((cell) => surpluses.get(cell) as Surplus);
  const total = own.reduce((sum, surplus) => sum + surplus.depth, 0);
  const level = own.reduce((most, surplus) => Math.max(most, surplus.level), -Infinity);
  const isLower = (cell: number): boolean => cells.bed(cell) < Math.min(level, wallHeight) && !surpluses.has(cell);
  const enough = spreading * group.length;
  let takers = cells.spreadFrom(group, (cell) => isLower(cell) && cells.isWet(cell), enough);
  if (takers.length === 0) takers = cells.spreadFrom(group, isLower, enough);
  const share = Math.min(takers.length / group.length, 1);
  for (const [index, cell] of group.entries()) cells.deepen(cell, -own[index].depth * share);
  for (const cell of takers) cells.deepen(cell, (total * share) / takers.length);
}

/** Whether `reshapeBed` would change anything in an area. */
export function isReshaped({ bed, frame: { columns } }: FlowGrid, heights: BedHeights, area: Area): boolean {
  for (let row = area[0]; row < area[2]; row++)
    for (let column = area[1]; column < area[3]; column++)
      if (heights[row * columns + column] !== bed.get(row, column)) return true;
  return false;
}

/** Gives the bed new heights in some areas. */
export function reshapeBed(grid: FlowGrid, heights: BedHeights, areas: readonly Area[]): void {
  const { columns } = grid.frame;
  const cells = new NumberedCells(grid);
  const surpluses = new Map<number, Surplus>();
  for (const area of areas)
    eachCell(area, (row, column) => {
      const before = grid.bed.get(row, column);
      const after = heights[row * columns + column];
      if (after === before) return;
      const depth = grid.depth.get(row, column);
      const displaced = grid.displaced.get(row, column);
      // A body that settles takes the place that it had already cleared.
      const taken = Math.min(after - before - displaced, depth);
      if (taken > 0) surpluses.set(cells.numberOf(row, column), { depth: taken, level: before + displaced + depth });
      grid.bed.set(row, column, after);
    });
  const left = new Set(surpluses.keys());
  for (const first of left) {
    const group = [first, ...cells.spreadFrom([first], (cell) => left.has(cell), Infinity)];
    for (const cell of group) left.delete(cell);
    evict(cells, group, surpluses);
  }
}
