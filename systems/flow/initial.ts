import type { Side } from '../../components/flow/edge-scheme.ts';
import type { Flow } from '../../components/flow/flow.ts';
import { type GridFrame, vectorToGrid, wholeArea } from '../../components/flow/frame.ts';
import { cutoffDepth, flushed, wallHeight } from '../../components/flow/planes.ts';
import type { Conditions } from '../../components/flow/substep.ts';
import { clamp } from '../../engine/math/index.ts';
import type { Vec2 } from '../../engine/math/vec3.ts';
import { snapHeight } from './ground.ts';
import type { FlowSolver } from './solver/solver.ts';
import { eachCell, supplyEdge } from './solver/supply.ts';

type Initial = Flow['initial'];

/** The value of the part of a grid that holds the middle of a cell. */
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

function initialLevel(frame: GridFrame, { level }: Initial, row: number, column: number): number {
  return heightOn(frame, valueAt(level, frame, row, column) ?? frame.center[1]);
}

function initialVelocity(frame: GridFrame, { velocityX, velocityZ }: Initial, row: number, column: number): Vec2 {
  return vectorToGrid(frame, valueAt(velocityX, frame, row, column) ?? 0, valueAt(velocityZ, frame, row, column) ?? 0);
}

/** Tells an open edge how the water beyond it stands and moves, which is as that inside it began. */
export function rememberEdge(frame: GridFrame, solver: FlowSolver, initial: Initial, side: Side): void {
  const [axis, outward] = [side.endsWith('X') ? 0 : 1, side.startsWith('max') ? 1 : -1];
  supplyEdge(solver, side, (_, row, column) => initialLevel(frame, initial, row, column));
  supplyEdge(
    solver,
    side,
    (_, row, column) => Math.max(outward * initialVelocity(frame, initial, row, column)[axis], 0),
    'drain',
  );
}

/** Fills every cell up to its first level, less what floats in it. */
export function fill(frame: GridFrame, solver: FlowSolver, initial: Initial): void {
  const { bed, depth, depthBefore, displaced } = solver.planes;
  eachCell(solver, wholeArea(frame), (index, row, column) => {
    const room = initialLevel(frame, initial, row, column) - Math.fround(bed[index] + displaced[index]);
    depthBefore[index] = depth[index] = flushed(Math.max(room, 0));
  });
}

/** Gives each face the mean velocity of the wet cells beside it, unless it is a shore or a closed edge. */
export function setMoving(frame: GridFrame, solver: FlowSolver, initial: Initial, edges: Conditions['edges']): void {
  if (initial.velocityX === undefined && initial.velocityZ === undefined) return;
  const { depth, velocityX, velocityZ } = solver.planes;
  eachCell(solver, wholeArea(frame), (index, row, column) => {
    if (depth[index] <= cutoffDepth) return;
    const [x, z] = initialVelocity(frame, initial, row, column);
    solver.accelerate(index, x, z, cutoffDepth);
    if (column === 0 && edges.minX !== 'closed') velocityX[index] = flushed(x);
    if (row === 0 && edges.minZ !== 'closed') velocityZ[index] = flushed(z);
    if (column === frame.columns - 1 && edges.maxX !== 'closed') velocityX[index + 1] = flushed(x);
    if (row === frame.rows - 1 && edges.maxZ !== 'closed') velocityZ[index + solver.pitch] = flushed(z);
  });
}
