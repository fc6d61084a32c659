import type { Area } from '../../../components/flow/frame.ts';
import type { GridLayout } from './layout.ts';

export const flag = {
  /** `selectShores` or `wake`, whichever ran last, chose it for the stage that follows. */
  selected: 1,
  /** It has a cell that is wet or beside a wet one, so substeps run on it. */
  awake: 2,
  /** Something other than a substep has written to it, so the next substep must run on it. */
  edited: 4,
  /** Its bed has changed, so its lips are out of date. */
  bedChanged: 8,
  /** It may have changed in this tick. */
  recent: 16,
  /** It may have changed since the last capture. */
  unsaved: 32,
  /** It has a source or a brink, or an edge that lets water in. It never sleeps. */
  hasSource: 64,
  hasInlet: 128,
} as const;

/** No stage reads a cell that is farther away than this, so an edit can change no result beyond it. */
const stencilReach = 2;

/** Repeats a byte in each of a word's four. */
const inEachByte = (bits: number): number => Math.imul(bits, 0x01010101);

/**
 * What is known of each block of a grid. None of it is state: running a substep on a sleeping block would change
 * nothing, so a block that is awake needlessly costs only time.
 */
export class BlockFlags {
  readonly flags: Uint8Array;
  /** The same flags, four blocks to a word. */
  readonly words: Int32Array;

  constructor(private readonly layout: GridLayout) {
    this.words = new Int32Array(Math.ceil(layout.blockCount / 4));
    this.flags = new Uint8Array(this.words.buffer, 0, layout.blockCount);
  }

  /** Flags the blocks within `reach` cells of an area. */
  mark(area: Area, reach: number, bits: number): void {
    const { flags, layout } = this;
    const near = layout.blocksNear(area, reach);
    for (let row = near[0]; row < near[2]; row++)
      for (let column = near[1]; column < near[3]; column++) flags[row * layout.blocksAcross + column] |= bits;
  }

  /** Flags the blocks that a write to an area from outside the solver can affect. */
  markEdited(area: Area, isBedChanged: boolean): void {
    this.mark(area, stencilReach, flag.edited | flag.recent | flag.unsaved | (isBedChanged ? flag.bedChanged : 0));
  }

  clear(bits: number): void {
    const { words } = this;
    const kept = ~inEachByte(bits);
    for (let word = 0; word < words.length; word++) words[word] &= kept;
  }

  /** The flags that any block has. */
  union(): number {
    const { words } = this;
    let all = 0;
    for (let word = 0; word < words.length; word++) all |= words[word];
    return (all | (all >> 8) | (all >> 16) | (all >> 24)) & 0xff;
  }

  /** The first block from `start` on that has any flag of `mask`; at least `end` if there is none before that. */
  next(mask: number, start: number, end: number): number {
    const { flags, words } = this;
    const inWord = inEachByte(mask);
    let block = start;
    while (block < end && !(flags[block] & mask)) block = words[block >> 2] & inWord ? block + 1 : (block | 3) + 1;
    return block;
  }

  /** Gives the blocks that have one flag another in its place. */
  replace(old: number, bits: number): void {
    const { words } = this;
    const inWord = inEachByte(old);
    const place = 31 - Math.clz32(old);
    for (let word = 0; word < words.length; word++)
      words[word] = (words[word] & ~inWord) | Math.imul((words[word] & inWord) >>> place, bits);
  }

  /** The largest of some blocks' values, or 0. */
  largestOf(values: Float32Array, mask: number): number {
    const end = this.flags.length;
    let largest = 0;
    for (let block = this.next(mask, 0, end); block < end; block = this.next(mask, block + 1, end))
      largest = Math.max(largest, values[block]);
    return largest;
  }

  /** Selects the blocks that have no demand and are beside one that has. Only an awake or edited block can have one. */
  selectShores(demands: Float32Array): void {
    const { flags } = this;
    const across = this.layout.blocksAcross;
    const end = flags.length;
    const mask = flag.awake | flag.edited;
    this.clear(flag.selected);
    for (let block = this.next(mask, 0, end); block < end; block = this.next(mask, block + 1, end)) {
      if (!(demands[block] > 0)) continue;
      const column = block % across;
      if (column > 0 && demands[block - 1] === 0) flags[block - 1] |= flag.selected;
      if (column + 1 < across && demands[block + 1] === 0) flags[block + 1] |= flag.selected;
      if (block >= across && demands[block - across] === 0) flags[block - across] |= flag.selected;
      if (block + across < end && demands[block + across] === 0) flags[block + across] |= flag.selected;
    }
  }

  /**
   * Wakes the blocks that have a demand or may get one, and selects those that fall asleep. Says whether any did
   * either.
   */
  wake(demands: Float32Array): boolean {
    const { flags } = this;
    const end = flags.length;
    const alwaysAwake = flag.edited | flag.hasSource | flag.hasInlet;
    const mask = alwaysAwake | flag.awake | flag.selected;
    let changed = 0;
    for (let block = this.next(mask, 0, end); block < end; block = this.next(mask, block + 1, end)) {
      const before = flags[block];
      const kept = before & ~(flag.selected | flag.awake | flag.edited);
      if (demands[block] > 0 || before & alwaysAwake) flags[block] = kept | flag.awake | flag.recent | flag.unsaved;
      else flags[block] = kept | (before & flag.awake ? flag.selected : 0);
      changed |= flags[block] ^ before;
    }
    return (changed & flag.awake) !== 0;
  }
}
