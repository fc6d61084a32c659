// A wall that crosses the grid at an angle is a staircase, whose every step would hold the water back as a rough wall
// does. Two things at each step's outer corner make it smooth again. A vane leads some of the water that meets the
// step's riser round the corner, as the true wall would have done. And the two shut faces there take the velocity of
// the water beside them, so that no momentum is lost to them (free slip).
import { abs, constant, type Formula, keep, max, min, rarely, select } from '../../engine/formulas/formula.ts';
import type { Assignment } from '../../engine/formulas/stage.ts';
import { type Axis, axes, cutoffDepth, outsideHeight, read, uniform } from './planes.ts';

/**
 * The share of the current against a riser that its vane leads round. It is a half for a wall that cuts every step in
 * the middle, and a little more makes up for having no vanes along the treads.
 */
const vaneShare = 0.6;

/**
 * 1 if the face at `along` and `across` is a riser, and otherwise 0. A riser is one cell long: the two cells on one
 * `side` of it are solid, and the two on the other side are open.
 */
function riser(axis: Axis, along: number, across: number, side: 1 | -1): Formula {
  const pair = (row: number): [Formula, Formula] => [axis.cell('bed', along - 1, row), axis.cell('bed', along, row)];
  const [own, behind, before] = [across, across + side, across - side].map(pair);
  const top = min(max(...own), min(...behind));
  const bottom = max(min(...own), max(...before));
  const isInside = constant(outsideHeight).exceeds(max(...behind));
  return keep(isInside, keep(top.minus(bottom).exceeds(uniform('cellSize')), 1));
}

/** At a cell's first corner: 1 if a riser of this axis starts there, −1 if one ends there, and otherwise 0. */
const riserAt = (axis: Axis, along: number, across: number): Formula =>
  riser(axis, along, across, 1).minus(riser(axis, along, across - 1, -1));

const isCorner = (column: number, row: number): Formula =>
  abs(riserAt(axes[0], column, row)).plus(abs(riserAt(axes[1], row, column)));

/** Finds the stairs in the bed. At 45°, both sides of a corner are risers, and they share its vane. */
export const vanes = axes.map((axis): Assignment => {
  const own = riserAt(axis, 0, 0);
  const share = constant(vaneShare).minus(abs(riserAt(axis.crosswise, 0, 0)).times(vaneShare / 2));
  return [axis.own('vane'), keep(abs(own).exceeds(0), own.times(share))];
});

/** How many vanes touch a cell's own two faces. */
export const stairsBeside = isCorner(0, 0).plus(isCorner(1, 0)).plus(isCorner(0, 1));

const isNearStair = read('steps').exceeds(0);

/** The depth that stands above a face's lip, on the side that has more. */
function depthOverLip(axis: Axis, along = 0, across = 0): Formula {
  const lip = axis.own('lip', along, across);
  const before = axis.cell('depth', along - 1, across).minus(max(lip, 0));
  return max(before, axis.cell('depth', along, across).plus(min(lip, 0)));
}

/** The Courant number that a vane of this axis sends round a corner. It is 0 once its step is under water. */
function ledRound(axis: Axis, along: number, across: number): Formula {
  const vane = axis.own('vane', along, across);
  const from = (riserRow: number, openRow: number): Formula =>
    keep(constant(cutoffDepth).exceeds(depthOverLip(axis, along, riserRow)), axis.own('velocity', along, openRow));
  const current = select(vane.exceeds(0), from(across, across - 1), from(across - 1, across));
  return vane.times(current).times(axis.courantFactor);
}

/** A face's Courant number, with what the vanes at its two ends add to it. */
export function withVanes(axis: Axis, courant: Formula): Formula {
  const at = (end: number): Formula => ledRound(axis, 0, end).minus(ledRound(axis.crosswise, end, 0));
  const isWet = min(axis.cell('depth', -1), read('depth')).exceeds(cutoffDepth);
  return rarely(isNearStair, courant.plus(keep(isWet, at(1).minus(at(0)))), courant);
}

/** `slipping` at a shut face that touches a vane and has water beside it, and `usual` at any other. */
export function withSlip(axis: Axis, slipping: Formula, usual: Formula): Formula {
  const ends = [0, 1].map((end) => abs(axis.own('vane', 0, end)).plus(abs(axis.other('vane', 0, end))));
  const isShut = constant(cutoffDepth).exceeds(depthOverLip(axis));
  const beside = keep(isShut, keep(ends[0].plus(ends[1]).exceeds(0), max(axis.cell('depth', -1), read('depth'))));
  return rarely(isNearStair, select(beside.exceeds(cutoffDepth), slipping, usual), usual);
}
