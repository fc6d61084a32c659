import type { Area } from '../../../components/flow/frame.ts';
import { blockSide } from '../../../components/flow/planes.ts';
import type { SimdGrid } from './simd-grid.ts';

export const flag = {
  /** It was picked by `findShores` or `wake`, whichever ran last. */
  picked: 1,
  /** It has a cell that is wet or beside a wet one, so substeps run on it. */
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
  /** The same, four at a time. */
  readonly words: Int32Array;
  readonly #across: number;
  readonly #down: number;

  constructor({ blocksAcross, blocksDown }: SimdGrid) {
    this.#across = blocksAcross;
    this.#down = blocksDown;
    this.words = new Int32Array(Math.ceil((blocksAcross * blocksDown) / 4));
    this.flags = new Uint8Array(this.words.buffer, 0, blocksAcross * blocksDown);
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
    const { words } = this;
    const kept = ~(bits * 0x01010101);
    for (let word = 0; word < words.length; word++) words[word] &= kept;
  }

  /** The flags that any block has. */
  union(): number {
    const { words } = this;
    let all = 0;
    for (let word = 0; word < words.length; word++) all |= words[word];
    return (all | (all >> 8) | (all >> 16) | (all >> 24)) & 0xff;
  }

  /** Gives the blocks that have one flag another in its place. */
  replace(old: number, bits: number): void {
    const { flags } = this;
    for (let block = 0; block < flags.length; block++)
      if (flags[block] & old) flags[block] = (flags[block] & ~old) | bits;
  }

  /** Picks the dry blocks that are beside a wet one, from each block's `demands`. */
  findShores(demands: Float32Array): void {
    const { flags } = this;
    const across = this.#across;
    const last = flags.length - across;
    for (let first = 0; first <= last; first += across)
      for (let block = first, end = first + across; block < end; block++) {
        const isShore =
          demands[block] === 0 &&
          ((block > first && demands[block - 1] > 0) ||
            (block + 1 < end && demands[block + 1] > 0) ||
            (first > 0 && demands[block - across] > 0) ||
            (first < last && demands[block + across] > 0));
        flags[block] = (flags[block] & ~flag.picked) | (isShore ? flag.picked : 0);
      }
  }

  /** Wakes the blocks that have a demand or may get one, and picks those that fall asleep. Says whether any did either. */
  wake(demands: Float32Array): boolean {
    const { flags } = this;
    let changed = 0;
    for (let block = 0; block < flags.length; block++) {
      const before = flags[block];
      const kept = before & ~(flag.picked | flag.awake | flag.stirred);
      const isAwake = demands[block] > 0 || (before & (flag.stirred | flag.poured | flag.bordering)) !== 0;
      if (isAwake) flags[block] = kept | flag.awake | flag.recent | flag.unsaved;
      else flags[block] = kept | (before & flag.awake ? flag.picked : 0);
      changed |= flags[block] ^ before;
    }
    return (changed & flag.awake) !== 0;
  }
}
