import { wholeArea } from '../../components/flow/frame.ts';
import { blockSide, type Plane, planeMask, solidPlanes, waterPlanes } from '../../components/flow/planes.ts';
import type { FlowTiles } from '../../queries/flow/state.ts';
import type { FlowSolver, FlowTick, FlowTickResult } from '../../systems/flow/solver/solver.ts';
import type { GridEdit } from '../../systems/flow/solver/supply.ts';
import { applyPatch, type CellPatch } from './patch.ts';

interface JournalEntry {
  readonly tick: FlowTick;
  readonly edits: readonly GridEdit[];
  readonly patch: CellPatch;
}

/** The last whole state that the CPU had, and every tick since. From these it can work out the present by itself. */
export class TickJournal {
  readonly entries: JournalEntry[] = [];

  constructor(
    private readonly solver: FlowSolver,
    readonly baseline: FlowTiles,
  ) {}

  /** Runs the ticks on the CPU, which leaves the solver's memory as the last one ended. Gives that one's result. */
  replay(): FlowTickResult | undefined {
    const { solver } = this;
    let result: FlowTickResult | undefined;
    // The solver's flags and lips have not followed the ticks that ran elsewhere.
    solver.blocks.markEdited(wholeArea(solver.layout.size), true);
    solver.tiles.restore(this.baseline);
    for (const { tick, edits, patch } of this.entries) {
      solver.beginTick();
      applyPatch(solver, patch);
      for (const edit of edits) solver.markEdited(edit);
      result = solver.finishTick(tick);
    }
    return result;
  }

  /**
   * `replay`, for the middle of a tick: what the world has written so far is put back afterwards. That can be only in
   * the `solidPlanes`, and in the water of blocks that are not `stale`. Gives the state in which the last tick ended.
   */
  replayUnderEdits(stale: Uint8Array): FlowTiles {
    const { solver } = this;
    const { planes, layout } = solver;
    const copy = (names: readonly Plane[]) => names.map((name) => [planes[name], planes[name].slice()]);
    const [solids, water] = [copy(solidPlanes), copy(waterPlanes)];
    this.replay();
    const tiles = solver.tiles.capture();
    for (const [plane, kept] of solids) plane.set(kept);
    for (let block = 0; block < layout.blockCount; block++) {
      if (stale[block]) continue;
      const corner = layout.cornerOfBlock(block);
      for (const [plane, kept] of water)
        for (let row = 0, first = corner; row < blockSide; row++, first += layout.pitch)
          for (let cell = first; cell < first + blockSide; cell++) plane[cell] = kept[cell];
    }
    solver.markEdited({ area: wholeArea(layout.size), planes: planeMask(...solidPlanes) });
    return tiles;
  }
}
