import { wholeArea } from '../../components/flow/frame.ts';
import { blockSide, type Plane } from '../../components/flow/planes.ts';
import type { FlowState } from '../../queries/flow/state.ts';
import { flag } from '../../systems/flow/solver/blocks.ts';
import type { FlowSolver } from '../../systems/flow/solver/solver.ts';
import type { Order } from './grid.ts';
import { applyPatch, sharedPlanes } from './patch.ts';
import { cornerOf } from './squares.ts';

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
  base = {} as FlowState['tiles'];

  constructor(
    private readonly solver: FlowSolver,
    private readonly store: Store,
  ) {}

  restart(base: FlowState['tiles']): void {
    this.entries = [];
    this.base = base;
  }

  /** Runs the ticks on the CPU, and gives the last one's figures. */
  replay(): { substeps: number; top: number } {
    const { solver } = this;
    let [substeps, top] = [0, 0];
    solver.touch(wholeArea(solver.size), true);
    this.store.restore(this.base);
    for (const { patch, supply, seconds, conditions, time } of this.entries.splice(0)) {
      solver.beginTick();
      applyPatch(solver, patch);
      supply();
      substeps = solver.advance(seconds, conditions);
      top = solver.stain(time);
    }
    this.restart(this.store.capture());
    return { substeps, top };
  }

  /** Works out all that is stale, and keeps whatever the tick in hand has written so far. */
  fillIn(isFresh: (block: number) => boolean): void {
    const { solver } = this;
    const { planes, pitch, blocks } = solver;
    const flags = blocks.flags.slice();
    const keep = (names: readonly Plane[]) => names.map((name) => [planes[name], planes[name].slice()]);
    const [given, moving] = [keep(['ground', 'bed', 'displaced']), keep(sharedPlanes)];
    this.replay();
    for (const [plane, kept] of given) plane.set(kept);
    solver.bedRevision++;
    for (let block = 0; block < flags.length; block++) {
      blocks.flags[block] |= (flags[block] & (flag.stirred | flag.reshaped)) | flag.unsaved;
      if (!isFresh(block)) continue;
      for (let row = 0, at = cornerOf(solver, block); row < blockSide; row++, at += pitch)
        for (const [plane, kept] of moving) for (let cell = at; cell < at + blockSide; cell++) plane[cell] = kept[cell];
    }
  }
}
