// A brink is a cell from which water falls through the air. What crosses its sheer faces never reaches the cell below:
// it gathers in the brink's own `carry`, from which the world takes it after each tick.
import { constant, type Formula, flush, keep, max, select } from '../../engine/formulas/formula.ts';
import { type Assignment, stage } from '../../engine/formulas/stage.ts';
import { type Axis, axes, outsideHeight, read } from './planes.ts';

/** A face is sheer where the bed drops across it by more than this many times the cell's width. */
export const sheerSlope = 1.5;

/** The `drain` of a brink: one whose sheer faces spill, and one whose faces on the grid's edge do. */
export const brinkMarks = { cliff: -1, edge: -2 } as const;

export interface Brink {
  readonly row: number;
  readonly column: number;
  readonly kind: keyof typeof brinkMarks;
}

/** The depth that one cell spills towards the next, which is one further along an axis in some direction. */
function spilled(axis: Axis, from: number, direction: 1 | -1): Formula {
  const [mark, below] = [axis.cell('drain', from), axis.cell('bed', from + direction)];
  const leaving = max(axis.own('transfer', from + Math.max(direction, 0)).times(direction), 0);
  const isSheer = axis.cell('bed', from).minus(below).times(axis.cellsPerMetre).exceeds(sheerSlope);
  const overEdge = keep(below.exceeds(outsideHeight - 1), leaving);
  const isEdge = constant((brinkMarks.cliff + brinkMarks.edge) / 2).exceeds(mark);
  return keep(constant(0).exceeds(mark), select(isEdge, overEdge, keep(isSheer, leaving)));
}

const overFaces = (part: (axis: Axis, direction: 1 | -1) => Formula): Formula =>
  axes.map((axis) => part(axis, -1).plus(part(axis, 1))).reduce((sum, one) => sum.plus(one));

const [carry, isBrink] = [read('carry'), constant(0).exceeds(read('drain'))];
const leaving = overFaces((axis, direction) => spilled(axis, 0, direction));
const arriving = overFaces((axis, direction) => spilled(axis, -direction, direction));

export const brinkStages = {
  /** Before the depths change: sets a brink's `carry` aside, and makes the cell below owe what it is about to gain. */
  spills: stage(
    [read('held'), keep(isBrink, carry.plus(leaving))],
    [carry, flush(select(isBrink, 0, carry).minus(arriving))],
  ),
  /** After that: the water that was spilled brings no momentum to the cell below either. */
  cuts: stage(
    ...axes.map((axis): Assignment => {
      const isSpilled = spilled(axis, -1, 1)
        .plus(spilled(axis, 0, -1))
        .exceeds(0);
      return [axis.own('transfer'), select(isSpilled, 0, axis.own('transfer'))];
    }),
  ),
  /** At the end of the substep. */
  keeps: stage([carry, select(isBrink, flush(carry.plus(read('held'))), carry)]),
};
