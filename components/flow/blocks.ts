import type { Area } from './frame.ts';
import type { Kernel } from './kernel.ts';
import { blockSide } from './planes.ts';

export const flag = {
  /** It has water, or had it when last measured. */
  wet: 1,
  /** It is wet or beside a wet one, so substeps run on it. */
  awake: 2,
  /** Something other than a substep has written to it. */
  stirred: 4,
  /** Its bed has changed. */
  reshaped: 8,
  /** It may have changed in this tick, or since the last capture. */
  recent: 16,
  unsaved: 32,
  /** A source or an edge may bring water at any time. */
  poured: 64,
  bordering: 128,
} as const;

/**
 * What is known of each block of a grid. None of it is state: running a substep on a sleeping block would change
 * nothing, so a block that is awake needlessly costs only time.
 */
export class Blocks {
  readonly flags: Uint8Array;
  readonly #across: number;
  readonly #down: number;

  constructor({ blocksAcross, blocksDown }: Kernel) {
    this.#across = blocksAcross;
    this.#down = blocksDown;
    this.flags = new Uint8Array(blocksAcross * blocksDown);
  }

  /** Flags the blocks within `reach` cells of an area. */
  mark(area: Area, reach: number, bits: number): void {
    const { flags } = this;
    const firstColumn = Math.max(Math.floor((area[1] - reach) / blockSide), 0);
    const endColumn = Math.min(Math.ceil((area[3] + reach) / blockSide), this.#across);
    const endRow = Math.min(Math.ceil((area[2] + reach) / blockSide), this.#down);
    for (let row = Math.max(Math.floor((area[0] - reach) / blockSide), 0); row < endRow; row++)
      for (let column = firstColumn; column < endColumn; column++) flags[row * this.#across + column] |= bits;
  }

  clear(bits: number): void {
    const { flags } = this;
    for (let block = 0; block < flags.length; block++) flags[block] &= ~bits;
  }

  /** Wakes the blocks that are wet or beside a wet one. Those that fall asleep are left `stirred`, and no others. */
  wake(): void {
    const { flags } = this;
    const across = this.#across;
    for (let block = 0; block < flags.length; block++)
      flags[block] = (flags[block] & ~(flag.awake | flag.stirred)) | (flags[block] & flag.awake ? flag.stirred : 0);
    for (let row = 0; row < this.#down; row++) {
      const above = Math.max(row - 1, 0) * across;
      const middle = row * across;
      const below = Math.min(row + 1, this.#down - 1) * across;
      let before = 0;
      let here = flags[above] | flags[middle] | flags[below];
      for (let column = 0; column < across; column++) {
        const next =
          column + 1 < across ? flags[above + column + 1] | flags[middle + column + 1] | flags[below + column + 1] : 0;
        if ((before | here | next) & flag.wet)
          flags[middle + column] = (flags[middle + column] & ~flag.stirred) | flag.awake | flag.recent | flag.unsaved;
        before = here;
        here = next;
      }
    }
  }
}
