import { wetDepth } from '../../../components/flow/planes.ts';
import { flushed } from '../../../engine/formulas/formula.ts';
import type { CellWindow } from '../../../queries/flow/window.ts';

/** Adds to the velocity of a window's cell, by adding half to each face that it shares with one deeper than `least`. */
export function accelerate({ planes, pitch }: CellWindow, cell: number, x: number, z: number, least = wetDepth): void {
  const { depth, velocityX, velocityZ } = planes;
  if (depth[cell - 1] > least) velocityX[cell] = flushed(velocityX[cell] + x / 2);
  if (depth[cell + 1] > least) velocityX[cell + 1] = flushed(velocityX[cell + 1] + x / 2);
  if (depth[cell - pitch] > least) velocityZ[cell] = flushed(velocityZ[cell] + z / 2);
  if (depth[cell + pitch] > least) velocityZ[cell + pitch] = flushed(velocityZ[cell + pitch] + z / 2);
}
