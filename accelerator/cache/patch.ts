import { cellCount } from '../../components/flow/frame.ts';
import { type Plane, planeMask, solidPlanes, steppedPlanes, supplyPlanes } from '../../components/flow/planes.ts';
import type { FlowSolver } from '../../systems/flow/solver/solver.ts';
import type { GridEdit } from '../../systems/flow/solver/supply.ts';

/** The planes that the solver only reads. */
export const inputPlanes = [...solidPlanes, ...supplyPlanes] as const;

const patchedPlanes: readonly Plane[] = [...steppedPlanes, ...inputPlanes];
const patchedBits = patchedPlanes.map((name) => planeMask(name));

/**
 * The values that were written to a grid in one tick. Each takes two words: its index as if the `steppedPlanes` and
 * then the `inputPlanes` lay end to end, and its bits.
 */
export type CellPatch = Uint32Array;

/** Reads the cells of some edits as they are now. */
export function takePatch({ layout, planes }: FlowSolver, edits: readonly GridEdit[]): CellPatch {
  let count = 0;
  for (const edit of edits) for (const bit of patchedBits) if (edit.planes & bit) count += cellCount(edit.area);
  const words = new Uint32Array(2 * count);
  const values = new Float32Array(words.buffer);
  let to = 0;
  for (const [slot, name] of patchedPlanes.entries()) {
    const plane = planes[name];
    const start = slot * layout.planeWords;
    for (const { area, planes: written } of edits) {
      if (!(written & patchedBits[slot])) continue;
      for (let row = area[0]; row < area[2]; row++)
        for (let index = layout.index(row, area[1]), end = layout.index(row, area[3]); index < end; index++) {
          words[to++] = start + index;
          values[to++] = plane[index];
        }
    }
  }
  return words;
}

export function applyPatch({ layout: { planeWords }, planes }: FlowSolver, patch: CellPatch): void {
  const values = new Float32Array(patch.buffer);
  const targets = patchedPlanes.map((name) => planes[name]);
  for (let at = 0; at < patch.length; at += 2)
    targets[Math.floor(patch[at] / planeWords)][patch[at] % planeWords] = values[at + 1];
}
