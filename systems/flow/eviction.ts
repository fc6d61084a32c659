import type { Area } from '../../components/flow/frame.ts';
import { flushed, wallHeight, wetDepth } from '../../components/flow/planes.ts';
import type { FlowSolver } from './solver/solver.ts';
import { eachCell } from './solver/supply.ts';

/** Water is spread over this many times the cells that it leaves. */
const spreading = 4;

/** Water that a risen bed has left no room for. */
interface Surplus {
  readonly depth: number;
  /** The surface that it had. */
  readonly level: number;
}

function areaOfCell(solver: FlowSolver, index: number): Area {
  const row = Math.floor((index - solver.origin) / solver.pitch);
  const column = index - solver.index(row, 0);
  return [row, column, row + 1, column + 1];
}

function deepen(solver: FlowSolver, index: number, gain: number): void {
  const { depth, carry } = solver.planes;
  const area = areaOfCell(solver, index);
  solver.need(area);
  const total = depth[index] + carry[index] + gain;
  depth[index] = flushed(Math.max(total, 0));
  carry[index] = flushed(total - depth[index]);
  solver.wrote(area, ['depth', 'carry']);
}

/** The cells that `start` leads to, ring by ring, through those that `admits`, until there are `enough`. */
function spreadFrom(
  { pitch }: FlowSolver,
  start: readonly number[],
  admits: (index: number) => boolean,
  enough: number,
): number[] {
  const seen = new Set(start);
  const found: number[] = [];
  for (let ring = start; ring.length && found.length < enough; ) {
    const from = found.length;
    for (const index of ring)
      for (const next of [index - 1, index + 1, index - pitch, index + pitch]) {
        if (seen.has(next) || !admits(next)) continue;
        seen.add(next);
        found.push(next);
      }
    ring = found.slice(from);
  }
  return found;
}

/** Moves the surplus of one patch of cells to the water around it. What finds no room stays on top, and runs off. */
function evict(solver: FlowSolver, patch: readonly number[], surpluses: ReadonlyMap<number, Surplus>): void {
  const { bed, depth } = solver.planes;
  const own = patch.map((index) => surpluses.get(index) as Surplus);
  const total = own.reduce((sum, surplus) => sum + surplus.depth, 0);
  const level = own.reduce((most, surplus) => Math.max(most, surplus.level), -Infinity);
  const isLower = (index: number): boolean => bed[index] < Math.min(level, wallHeight) && !surpluses.has(index);
  const enough = spreading * patch.length;
  const isWet = (index: number): boolean => {
    solver.need(areaOfCell(solver, index));
    return depth[index] > wetDepth;
  };
  let takers = spreadFrom(solver, patch, (index) => isLower(index) && isWet(index), enough);
  if (takers.length === 0) takers = spreadFrom(solver, patch, isLower, enough);
  const share = Math.min(takers.length / patch.length, 1);
  for (const [at, index] of patch.entries()) deepen(solver, index, -own[at].depth * share);
  for (const index of takers) deepen(solver, index, (total * share) / takers.length);
}

/** Whether `reshapeBed` would change anything in an area. */
export function isReshaped(solver: FlowSolver, floors: Float32Array, area: Area): boolean {
  const { bed } = solver.planes;
  for (let row = area[0]; row < area[2]; row++)
    for (let index = solver.index(row, area[1]), end = solver.index(row, area[3]); index < end; index++)
      if (floors[index] !== bed[index]) return true;
  return false;
}

/** Makes the bed `floors` in some areas, and keeps the volume of the water. */
export function reshapeBed(solver: FlowSolver, floors: Float32Array, areas: readonly Area[]): void {
  const { bed, depth, displaced } = solver.planes;
  const surpluses = new Map<number, Surplus>();
  for (const area of areas) {
    solver.need(area);
    eachCell(solver, area, (index) => {
      if (floors[index] === bed[index]) return;
      // A body that settles takes the place that it had already cleared.
      const taken = Math.min(floors[index] - bed[index] - displaced[index], depth[index]);
      if (taken > 0) surpluses.set(index, { depth: taken, level: bed[index] + displaced[index] + depth[index] });
      bed[index] = floors[index];
    });
    solver.wrote(area, ['bed']);
  }
  const left = new Set(surpluses.keys());
  for (const first of left) {
    const patch = [first, ...spreadFrom(solver, [first], (index) => left.has(index), Infinity)];
    for (const index of patch) left.delete(index);
    evict(solver, patch, surpluses);
  }
}
