import type { Flow } from '../../components/flow/flow.ts';
import { eachCell, type GridFrame, vectorToGrid, wholeArea } from '../../components/flow/frame.ts';
import { cutoffDepth, wallHeight } from '../../components/flow/planes.ts';
import type { Conditions } from '../../components/flow/substep.ts';
import { flushed } from '../../engine/formulas/formula.ts';
import { clamp } from '../../engine/math/index.ts';
import type { Vec2 } from '../../engine/math/vec3.ts';
import { accelerate } from './grid/accelerate.ts';
import type { FlowGrid } from './grid/grid.ts';
import { snapHeight } from './ground.ts';

type Initial = Flow['initial'];

/** A field of `initial` is one number, or a grid at any resolution. This is its value at the middle of a cell. */
function valueAt(
  given: Initial['level'],
  { rows, columns }: GridFrame,
  row: number,
  column: number,
): number | undefined {
  if (typeof given !== 'object') return given;
  const line = given[Math.floor(((row + 0.5) * given.length) / rows)];
  return line[Math.floor(((column + 0.5) * line.length) / columns)];
}

/** A world y as a height on the grid. */
export const heightOn = ({ center }: GridFrame, y: number): number =>
  snapHeight(clamp(y - center[1], -wallHeight / 2, wallHeight / 2));

export function initialLevel(frame: GridFrame, { level }: Initial, row: number, column: number): number {
  return heightOn(frame, valueAt(level, frame, row, column) ?? frame.center[1]);
}

export function initialVelocity(
  frame: GridFrame,
  { velocityX, velocityZ }: Initial,
  row: number,
  column: number,
): Vec2 {
  return vectorToGrid(frame, valueAt(velocityX, frame, row, column) ?? 0, valueAt(velocityZ, frame, row, column) ?? 0);
}

/** Fills every cell up to its initial level, less what floats in it. */
export function fillToInitialLevel(grid: FlowGrid, initial: Initial): void {
  const { frame, bed, displaced } = grid;
  eachCell(wholeArea(frame), (row, column) => {
    const floor = Math.fround(bed.get(row, column) + displaced.get(row, column));
    grid.setInitialDepth(row, column, flushed(Math.max(initialLevel(frame, initial, row, column) - floor, 0)));
  });
}

/** Gives each face the mean initial velocity of the wet cells beside it, unless it is a shore or a closed edge. */
export function setInitialVelocity(grid: FlowGrid, initial: Initial, edges: Conditions['edges']): void {
  if (initial.velocityX === undefined && initial.velocityZ === undefined) return;
  const { frame } = grid;
  const window = grid.editWindow(wholeArea(frame));
  const { depth, velocityX, velocityZ } = window.planes;
  eachCell(window.area, (row, column) => {
    const cell = window.index(row, column);
    if (depth[cell] <= cutoffDepth) return;
    const [x, z] = initialVelocity(frame, initial, row, column);
    accelerate(window, cell, x, z, cutoffDepth);
    if (column === 0 && edges.minX !== 'closed') velocityX[cell] = flushed(x);
    if (row === 0 && edges.minZ !== 'closed') velocityZ[cell] = flushed(z);
    if (column === frame.columns - 1 && edges.maxX !== 'closed') velocityX[cell + 1] = flushed(x);
    if (row === frame.rows - 1 && edges.maxZ !== 'closed') velocityZ[cell + window.pitch] = flushed(z);
  });
}
