// All that flowing water knows of accelerators.
import type { Area } from '../../../components/flow/frame.ts';
import type { ServiceKey } from '../../../engine/accelerator.ts';
import type { FlowTiles } from '../../../queries/flow/state.ts';
import type { FlowSolver, FlowTick, FlowTickResult } from '../solver/solver.ts';
import type { GridEdit } from '../solver/supply.ts';

/**
 * A home for a grid's cells on other hardware. From `beginTick` until `release` the state is there, and the
 * `waterPlanes` in the solver's memory are a cache of it. The planes that only the world writes are always current.
 */
export interface RemoteCells {
  /** 1 for each block whose water must be passed to `load` before it is read or written. */
  readonly mustLoad: Uint8Array;
  /**
   * Makes a block's water current, which is slow if it was not prefetched. While one of the calls below is pending,
   * only code outside the tick can be reading, and that may be left with older water.
   */
  load(block: number): void;
  /** Takes the state from the solver's memory, unless it has it already. */
  beginTick(): Promise<void>;
  /** Makes some areas quick to load. */
  prefetch(areas: readonly Area[]): Promise<void>;
  /** Makes every block quick to load, and the whole state quick to capture. */
  prefetchAll(): Promise<void>;
  /** Runs a tick after the world's edits, and prefetches the areas that the next is `expected` to read. */
  finishTick(tick: FlowTick, edits: readonly GridEdit[], expected: readonly Area[]): Promise<FlowTickResult>;
  /** The whole state; `undefined` while that is to be taken from the solver's memory. */
  capture(): FlowTiles | undefined;
  /** Gives up the state. The caller then restores the solver's memory from tiles. */
  release(): void;
  dispose(): void;
}

export interface FlowService {
  /** `undefined` for a grid that it leaves to the CPU. */
  createRemote(solver: FlowSolver): RemoteCells | undefined;
}

export const flowService: ServiceKey<FlowService> = { name: 'flow' };
