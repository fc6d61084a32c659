import { type Area, isEmpty } from '../../components/flow/frame.ts';
import { blockSide } from '../../components/flow/planes.ts';
import type { SimdGrid } from '../../systems/flow/solver/simd-grid.ts';
import { eachBlock } from './squares.ts';

/** Ticks for which the water round a game's sample is still brought back, and for which all is after a surprise. */
const habitTicks = 60;
const waryTicks = 120;
/** Cells that a game's next sample may be from its last. */
const wander = 12;
/** Cells over which the water that a risen bed evicts is expected to spread, and ticks in which it is likely to again. */
const spill = 48;
const spillTicks = 12;

const grown = ([top, left, bottom, right]: Area, cells: number): Area => [
  top - cells,
  left - cells,
  bottom + cells,
  right + cells,
];

/** Which blocks the CPU is likely to read: those foreseen, and those near where it has lately read unforeseen. */
export class Wishes {
  #tick = 0;
  #waryUntil = 0;
  #blocks: number[] = [];
  #spills: { readonly area: Area; readonly until: number }[] = [];
  /** For each block, the last tick for which it was foreseen. */
  readonly #foreseen: Float64Array;
  /** Blocks, and the last tick of each. */
  readonly #habits = new Map<number, number>();

  constructor(private readonly kernel: SimdGrid) {
    this.#foreseen = new Float64Array(kernel.blocksAcross * kernel.blocksDown);
  }

  /** What this tick wishes for; `undefined` for all. */
  get blocks(): readonly number[] | undefined {
    return this.#waryUntil < this.#tick ? this.#blocks : undefined;
  }

  /** Begins a tick. */
  next(foreseen: readonly Area[]): void {
    const tick = ++this.#tick;
    this.#blocks = [];
    this.#spills = this.#spills.filter(({ until }) => until >= tick);
    this.#add([...foreseen, ...this.#spills.map(({ area }) => area)]);
    for (const [block, until] of this.#habits)
      if (until < tick) this.#habits.delete(block);
      else if (this.#foreseen[block] < tick) this.#blocks.push(block);
  }

  /** Wishes for the surroundings of areas whose bed is changing: now, and a little more widely for a while. */
  addSpills(areas: readonly Area[]): void {
    this.#add(areas.map((area) => grown(area, spill)));
    for (const area of areas)
      this.#spills.push({ area: grown(area, spill + blockSide), until: this.#tick + spillTicks });
  }

  #add(foreseen: readonly Area[]): void {
    const add = (block: number): void => {
      if (this.#foreseen[block] < this.#tick) this.#blocks.push(block);
      this.#foreseen[block] = this.#tick;
    };
    for (const area of foreseen) if (!isEmpty(area)) eachBlock(this.kernel, area, add);
  }

  noteRead(block: number): void {
    if (this.#foreseen[block] === this.#tick) return;
    if (!this.#habits.has(block)) this.noteSurprise();
    const { blocksAcross } = this.kernel;
    const [row, column] = [Math.floor(block / blocksAcross), block % blocksAcross].map(
      (line) => (line + 0.5) * blockSide,
    );
    eachBlock(this.kernel, [row - wander, column - wander, row + wander - 1, column + wander - 1], (near) =>
      this.#habits.set(near, this.#tick + habitTicks),
    );
  }

  noteSurprise(): void {
    this.#waryUntil = this.#tick + waryTicks;
  }
}
