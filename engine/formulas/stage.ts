import type { CellRead, Formula } from './formula.ts';
import { flatten, type Terms } from './terms.ts';

/** A cell to write, and the value to put there. */
export type Assignment = readonly [target: CellRead, value: Formula];

/** One pass over a grid. At each cell, it works out every value before it writes any. */
export interface Stage {
  readonly writes: readonly Assignment[];
  /** A value of 0 or more, whose maximum over the cells is reported. */
  readonly largest?: Formula;
  /** Whether it may run over a single column, and so cannot take several cells of a row at once. */
  readonly narrow?: boolean;
  /**
   * A condition that its selections share, and that is mostly the same from one cell to the next. A back end may work
   * out only the side that a run of cells takes.
   */
  readonly splitBy?: Formula;
}

export const stage = (...writes: Assignment[]): Stage => ({ writes });

/**
 * The terms of a stage. Their results are its writes, followed by `largest` and `splitBy` if it has them. Back ends
 * take cells in any order, so a stage may read a plane that it writes only at the cell that it writes.
 */
export function flattenStage({ writes, largest, splitBy }: Stage): Terms {
  const flat = flatten([...writes.map(([, value]) => value), ...[largest, splitBy].flatMap((one) => one ?? [])]);
  for (const [{ operation: target }] of writes)
    for (const { operation } of flat.terms)
      if (
        operation.kind === 'read' &&
        operation.plane === target.plane &&
        (operation.columns !== target.columns || operation.rows !== target.rows)
      )
        throw new Error(`a stage reads ${target.plane} at another cell than the one that it writes`);
  return flat;
}
