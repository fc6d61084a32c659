import { type Area, isEmpty } from '../../../components/flow/frame.ts';
import { flag } from '../solver/blocks.ts';
import type { FlowSolver } from '../solver/solver.ts';

/** A block that has none of these flags is dry. */
const mayBeWet = flag.awake | flag.edited | flag.recent;

/** Tells in constant time whether an area of any size is dry, from a summed-area table over the solver's blocks. */
export class WetBlocks {
  /** Entry (row, column) counts the blocks that may be wet in the rows and columns before those. */
  readonly #sums: Int32Array;
  #isCurrent = false;

  constructor(private readonly solver: FlowSolver) {
    const { blocksAcross, blocksDown } = solver.layout;
    this.#sums = new Int32Array((blocksAcross + 1) * (blocksDown + 1));
  }

  /** Must follow every change of the water. */
  invalidate(): void {
    this.#isCurrent = false;
  }

  overlaps(area: Area): boolean {
    const { layout } = this.solver;
    const near = layout.blocksNear(area);
    if (isEmpty(near)) return false;
    if (!this.#isCurrent) this.#sum();
    const sums = this.#sums;
    const top = near[0] * (layout.blocksAcross + 1);
    const bottom = near[2] * (layout.blocksAcross + 1);
    return sums[bottom + near[3]] - sums[bottom + near[1]] > sums[top + near[3]] - sums[top + near[1]];
  }

  #sum(): void {
    const { blocksAcross, blocksDown } = this.solver.layout;
    const { flags } = this.solver.blocks;
    const sums = this.#sums;
    const width = blocksAcross + 1;
    for (let row = 0, block = 0; row < blocksDown; row++)
      for (let at = (row + 1) * width + 1, end = at + blocksAcross, inRow = 0; at < end; at++) {
        if (flags[block++] & mayBeWet) inRow++;
        sums[at] = sums[at - width] + inRow;
      }
    this.#isCurrent = true;
  }
}
