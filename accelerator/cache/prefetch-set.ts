import { type Area, isEmpty } from '../../components/flow/frame.ts';
import { blockSide } from '../../components/flow/planes.ts';
import type { GridLayout } from '../../systems/flow/solver/layout.ts';

/** How long to keep prefetching the blocks near one that was read unannounced, in ticks, and how near, in cells. */
const afterRead = { ticks: 60, cells: blockSide };
/** The same for an area that the flow itself asked for, since a bed that has changed is likely to change again. */
const afterRequest = { ticks: 12, cells: blockSide };
/** How long to prefetch the whole grid after a read that nothing had predicted, in ticks. */
const ticksAfterSurprise = 120;

/** The blocks that the CPU is likely to read in the next tick: those announced, and those near recent reads. */
export class PrefetchSet {
  #tick = 1;
  #wholeUntil = 0;
  /** For each block, the last tick in which it is to be prefetched, and the last for which it was announced. */
  readonly #until: Int32Array;
  readonly #announced: Int32Array;

  constructor(private readonly layout: GridLayout) {
    this.#until = new Int32Array(layout.blockCount);
    this.#announced = new Int32Array(layout.blockCount);
  }

  /** Whether reads have lately been so scattered that the whole grid should come back. */
  get isWhole(): boolean {
    return this.#wholeUntil >= this.#tick;
  }

  /** Begins a tick, with the areas that systems have announced for it. */
  nextTick(expected: readonly Area[]): void {
    this.#tick++;
    for (const area of expected) this.#announce(area);
  }

  /** Announces more areas for this tick, and keeps them for a while. */
  request(areas: readonly Area[]): void {
    for (const area of areas) {
      this.#announce(area);
      this.#raise(this.#until, area, afterRequest.cells, this.#tick + afterRequest.ticks);
    }
  }

  /** Learns from the first read of a block in a tick. `isStale` says whether it had to be fetched. */
  noteRead(block: number, isStale: boolean): void {
    if (this.#announced[block] === this.#tick) return;
    if (isStale && this.#until[block] < this.#tick) this.noteSurprise();
    const row = this.layout.firstRowOf(block);
    const column = this.layout.firstColumnOf(block);
    const area: Area = [row, column, row + blockSide, column + blockSide];
    this.#raise(this.#until, area, afterRead.cells, this.#tick + afterRead.ticks);
  }

  noteSurprise(): void {
    this.#wholeUntil = this.#tick + ticksAfterSurprise;
  }

  /** Its blocks that pass a test, in rising order. */
  blocks(test: (block: number) => boolean): number[] {
    const until = this.#until;
    const tick = this.#tick;
    const found: number[] = [];
    for (let block = 0; block < until.length; block++) if (until[block] >= tick && test(block)) found.push(block);
    return found;
  }

  /** Using a cell also uses the faces and the depths of those beside it. */
  #announce(area: Area): void {
    this.#raise(this.#until, area, 1, this.#tick);
    this.#raise(this.#announced, area, 1, this.#tick);
  }

  #raise(ticks: Int32Array, area: Area, reach: number, tick: number): void {
    if (isEmpty(area)) return;
    const { blocksAcross } = this.layout;
    const near = this.layout.blocksNear(area, reach);
    for (let row = near[0]; row < near[2]; row++)
      for (let block = row * blocksAcross + near[1]; block < row * blocksAcross + near[3]; block++)
        if (ticks[block] < tick) ticks[block] = tick;
  }
}
