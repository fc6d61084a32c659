import { eachCell, wholeArea } from '../../components/flow/frame.ts';
import { wallHeight } from '../../components/flow/planes.ts';
import { flushed } from '../../engine/formulas/formula.ts';
import type { FlowGrid } from './grid/grid.ts';

/** The lines of one grid that overlap a line of another, when both span the same length, with the share of each. */
function sharesOf(line: number, lines: number, sourceLines: number): [line: number, share: number][] {
  const [from, to] = [line, line + 1].map((end) => (end * sourceLines) / lines);
  const first = Math.floor(from);
  return Array.from({ length: Math.ceil(to) - first }, (_, step) => [
    first + step,
    Math.min(first + step + 1, to) - Math.max(first + step, from),
  ]);
}

/**
 * Gives a new grid the water of one that lay elsewhere or had another size. Each part of the rectangle keeps its
 * volume and its motion. The old bed comes too, so that water can be moved out of where the new one is higher.
 */
export function carryOver(source: FlowGrid, grid: FlowGrid): void {
  const { rows, columns, cellSize, center } = grid.frame;
  const from = source.window(wholeArea(source.frame));
  const to = grid.editWindow(wholeArea(grid.frame));
  const stretch = (source.frame.cellSize[0] * source.frame.cellSize[1]) / (cellSize[0] * cellSize[1]);
  const lift = center[1] - source.frame.center[1];
  const down = Array.from({ length: rows }, (_, row) => sharesOf(row, rows, source.frame.rows));
  const across = Array.from({ length: columns }, (_, column) => sharesOf(column, columns, source.frame.columns));
  eachCell(to.area, (row, column) => {
    let depth = 0;
    for (const [line, tall] of down[row])
      for (const [place, wide] of across[column])
        depth += (from.planes.depth[from.index(line, place)] + source.carry.get(line, place)) * tall * wide * stretch;
    const [cell, old] = [to.index(row, column), from.index(down[row][0][0], across[column][0][0])];
    grid.setInitialDepth(row, column, flushed(Math.max(depth, 0)));
    grid.bed.set(row, column, Math.min(from.planes.bed[old] - lift, wallHeight - 1));
    to.planes.foam[cell] = from.planes.foam[old];
    if (column > 0) to.planes.velocityX[cell] = from.planes.velocityX[old];
    if (row > 0) to.planes.velocityZ[cell] = from.planes.velocityZ[old];
  });
  grid.falls = { ...source.falls, brinks: [] };
}
