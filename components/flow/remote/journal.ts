import { flag } from '../blocks.ts';
import { wholeArea } from '../frame.ts';
import { blockSide, type Plane } from '../planes.ts';
import type { Solver } from '../solver.ts';
import type { FlowState } from '../state.ts';
import type { Order } from './grid.ts';
import { applyPatch, cornerOf, movingPlanes } from './patch.ts';

/** Copies a solver's state to and from immutable tiles. */
export interface Store {
  capture(): FlowState['tiles'];
  restore(tiles: FlowState['tiles']): void;
}

export interface Entry extends Order {
  /** Fills the planes of sources and edges as they were in that tick. */
  supply(): void;
}

/** The last whole state that the CPU had, and every tick since. From these it can work out the present by itself. */
export class Journal {
  entries: Entry[] = [];
  #base: FlowState['tiles'] | undefined;

  constructor(
    private readonly solver: Solver,
    private readonly store: Store,
  ) {}

  /** Starts over from the solver's memory, which must be whole, and gives that as tiles. */
  restart(): FlowState['tiles'] {
    this.entries = [];
    this.#base = this.store.capture();
    return this.#base;
  }

  /** Runs the ticks on the CPU, and gives the last one's figures. */
  replay(): { substeps: number; top: number } {
    const { solver } = this;
    let [substeps, top] = [0, 0];
    solver.touch(wholeArea(solver.size), true);
    this.store.restore(this.#base as FlowState['tiles']);
    for (const { patch, supply, seconds, conditions, time } of this.entries.splice(0)) {
      solver.beginTick();
      applyPatch(solver, patch);
      supply();
      substeps = solver.advance(seconds, conditions);
      top = solver.stain(time);
    }
    this.restart();
    return { substeps, top };
  }

  /** Works out the blocks that are `stale`, and keeps whatever the tick in hand has written so far. */
  fillIn(stale: Uint8Array): void {
    const { solver } = this;
    const { planes, pitch, blocks } = solver;
    const flags = blocks.flags.slice();
    const keep = (names: readonly Plane[]) => names.map((name) => [planes[name], planes[name].slice()]);
    const [given, moving] = [keep(['ground', 'bed', 'displaced']), keep(movingPlanes)];
    this.replay();
    for (const [plane, kept] of given) plane.set(kept);
    solver.bedRevision++;
    for (let block = 0; block < flags.length; block++) {
      blocks.flags[block] |= (flags[block] & (flag.stirred | flag.reshaped)) | flag.unsaved;
      if (stale[block]) continue;
      for (let row = 0, at = cornerOf(solver, block); row < blockSide; row++, at += pitch)
        for (const [plane, kept] of moving) for (let cell = at; cell < at + blockSide; cell++) plane[cell] = kept[cell];
    }
  }
}
