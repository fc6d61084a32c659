import type { Brink } from '../../../components/flow/brinks.ts';
import { sides } from '../../../components/flow/edge-scheme.ts';
import { edgeRule, type Flow } from '../../../components/flow/flow.ts';
import { cellInWorld, eachCell, edgeArea } from '../../../components/flow/frame.ts';
import { blockSide, wallHeight } from '../../../components/flow/planes.ts';
import type { FlowGrid } from '../grid/grid.ts';
import { initialLevel } from '../initial.ts';
import { leastFall, neighbours } from './cliffs.ts';
import type { Surroundings } from './surroundings.ts';

/** Ticks between two looks at what lies beyond the edges. */
export const rimPeriod = 30;

/** Ground is looked for this many metres below an edge, and water this many metres out from it. */
const deepestFall = 500;
const furthestLeap = 1.5;

/** Whether the water that leaves by a cell's `side` has somewhere to fall: into other water, or off a dry ledge. */
function overhangs(
  { bed, frame }: FlowGrid,
  { initial }: Flow,
  surroundings: Surroundings,
  { row, column }: Brink,
  side: number,
): boolean {
  const [down, across] = neighbours[side];
  const [height, outside] = [bed.get(row, column), initialLevel(frame, initial, row, column)];
  const y = frame.center[1] + Math.max(height, outside);
  const beyond = (cells: number): number[] => cellInWorld(frame, row + cells * down, column + cells * across);
  const isReceived = [1, furthestLeap / frame.cellSize[Math.abs(down)]].some((cells) => {
    const [x, z] = beyond(cells);
    const receiver = surroundings.receiverUnder(x, y + leastFall, z);
    return receiver !== undefined && (receiver.flows || receiver.height < y - leastFall);
  });
  if (isReceived || outside > height) return isReceived;
  const [x, z] = beyond(1.5);
  const fall = surroundings.distanceToSolid([x, y + leastFall, z], [0, -1, 0], deepestFall) - leastFall;
  return fall > Math.max(leastFall, 2 * frame.cellSize[Math.abs(down)]) && fall < deepestFall;
}

/** The cells of a grid's open edges from which water falls. The lowest of each few decides for them all. */
export function findRims(grid: FlowGrid, settings: Flow, surroundings: Surroundings): Brink[] {
  const heightOf = ({ row, column }: Brink): number => grid.bed.get(row, column);
  return sides.flatMap((side, index) => {
    if (edgeRule(settings.edges, side) !== 'open') return [];
    const cells: Brink[] = [];
    eachCell(edgeArea(grid.frame, side), (row, column) => cells.push({ row, column, kind: 'edge' }));
    return Array.from({ length: Math.ceil(cells.length / blockSide) }, (_, run) => {
      const open = cells.slice(run * blockSide, (run + 1) * blockSide).filter((cell) => heightOf(cell) < wallHeight);
      const lowest = open.reduce((best, cell) => (heightOf(cell) < heightOf(best) ? cell : best), open[0]);
      return lowest && overhangs(grid, settings, surroundings, lowest, index) ? open : [];
    }).flat();
  });
}
