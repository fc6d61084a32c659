import type { Conditions } from '../../components/flow/substep.ts';
import type { Accelerator } from '../../engine/accelerator.ts';
import type { FlowSolver } from '../../systems/flow/solver/solver.ts';
import type { Store } from './journal.ts';
import type { Mirror } from './mirror.ts';
import type { Patch } from './patch.ts';
import type { Request } from './squares.ts';

/** One tick's work. */
export interface Order {
  readonly seconds: number;
  /** At its end. */
  readonly time: number;
  readonly conditions: Conditions;
  /** What the world has done to the water in this tick. The solver's flags say where. */
  readonly patch: Patch;
}

export interface Outcome {
  readonly substeps: number;
  /** The `largest` of `stains`. */
  readonly highest: number;
  /** 1 for each block that may have changed, and 0 for the others; padded to whole words. */
  readonly changed: Uint8Array;
}

/** A copy of a solver's grid on other hardware. Whatever goes wrong there leaves `cargo` empty, and throws nothing. */
export interface RemoteGrid {
  /** The squares that were last asked for, in order. */
  readonly cargo: Float32Array | undefined;
  /** Takes every plane that is not scratch. */
  load(): void;
  /** Steps a tick, and brings back some squares as it leaves them; `undefined` if it could not. */
  step(order: Order, request: Request): Promise<Outcome | undefined>;
  fetch(request: Request): Promise<void>;
  /** What lets a renderer draw the present state from where it lies. */
  lend(): object;
  dispose(): void;
}

/** What flowing water asks of the world's accelerator. */
export interface FlowAccelerator extends Accelerator {
  /** Whether it has passed its test, and has not been lost since. */
  readonly isActive: boolean;
  /** `undefined` for a grid that it leaves to the CPU. */
  mirror(solver: FlowSolver, store: Store): Mirror | undefined;
}
