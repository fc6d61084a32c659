import type { FlowTiles } from '../../queries/flow/state.ts';
import type { FlowTick, FlowTickResult } from '../../systems/flow/solver/solver.ts';
import type { CellPatch } from './patch.ts';

/**
 * What to read back: the `waterPlanes` of some blocks, or the tiles of the `steppedPlanes` that differ from the
 * baseline.
 */
export type ReadRequest = readonly number[] | 'tiles';

/** What a tile's slot says when the tile is not among the values that came back. */
export const tileSlot = { unchanged: -1, zero: -2, sameAsBaselineDepth: -3 } as const;

/** What came back. Its arrays may be views of a mapped buffer, which the next request or a lost device empties. */
export interface ReadResult {
  /** For blocks, each plane of each block in turn. For tiles, one tile in each slot. */
  readonly values: Float32Array;
  /** For each tile of each of the `steppedPlanes` in turn: its slot, or one of `tileSlot`. Empty for blocks. */
  readonly slots: Int32Array;
}

export interface StepResult extends FlowTickResult {
  /** 1 for each block that may have changed in the tick, and 0 for the others. */
  readonly changed: Uint8Array;
  readonly read: ReadResult;
}

/** A copy of a solver's grid on other hardware. Whatever goes wrong there gives `undefined`, and throws nothing. */
export interface GridBackend {
  /** Copies the state and the supply from the solver's memory, and makes that the baseline. */
  upload(): void;
  /** Applies a patch and runs a tick, then reads back. The solver's flags say which blocks the patch disturbs. */
  step(tick: FlowTick, patch: CellPatch, request: ReadRequest): Promise<StepResult | undefined>;
  read(request: ReadRequest): Promise<ReadResult | undefined>;
  /** Says that the CPU has the present state as these tiles, which makes that the baseline. */
  setBaseline(tiles: FlowTiles): void;
  dispose(): void;
}
