import { tileSide } from '../../../engine/tiled-grid.ts';
import { type Area, isEmpty } from '../frame.ts';
import type { Kernel } from '../kernel.ts';

/** Ticks for which a tile that a game has read is still brought back, and for which all are after a surprise. */
const habitTicks = 60;
const waryTicks = 120;
/** Cells that a game's next sample may be from its last. */
const wander = 8;

/** Which tiles the CPU is likely to read: those foreseen, and those that it has lately read unforeseen. */
export class Wishes {
  #tick = 0;
  #waryUntil = 0;
  readonly #foreseenUntil: Float64Array;
  readonly #habitUntil: Float64Array;

  constructor(private readonly kernel: Kernel) {
    this.#foreseenUntil = new Float64Array(kernel.tilesAcross * kernel.tilesDown);
    this.#habitUntil = this.#foreseenUntil.slice();
  }

  /** Begins a tick, and gives the tiles that it wishes for. */
  next(foreseen: readonly Area[]): number[] {
    const tick = ++this.#tick;
    for (const area of foreseen) if (!isEmpty(area)) this.#mark(this.#foreseenUntil, area, tick);
    const tiles: number[] = [];
    for (let tile = 0; tile < this.#habitUntil.length; tile++)
      if (this.#waryUntil >= tick || this.#isExpected(tile)) tiles.push(tile);
    return tiles;
  }

  noteRead(tile: number, row: number, column: number): void {
    if (this.#foreseenUntil[tile] >= this.#tick) return;
    if (!this.#isExpected(tile)) this.noteSurprise();
    this.#mark(
      this.#habitUntil,
      [row - wander, column - wander, row + 2 * wander, column + 2 * wander],
      this.#tick + habitTicks,
    );
  }

  noteSurprise(): void {
    this.#waryUntil = this.#tick + waryTicks;
  }

  #isExpected(tile: number): boolean {
    return Math.max(this.#foreseenUntil[tile], this.#habitUntil[tile]) >= this.#tick;
  }

  /** The area's far faces are in the next cells, so its ends count too. */
  #mark(until: Float64Array, area: Area, tick: number): void {
    const { tilesAcross, tilesDown } = this.kernel;
    const line = (cell: number, count: number): number => Math.min(Math.max(Math.floor(cell / tileSide), 0), count - 1);
    for (let row = line(area[0], tilesDown); row <= line(area[2], tilesDown); row++)
      until.fill(
        tick,
        row * tilesAcross + line(area[1], tilesAcross),
        row * tilesAcross + line(area[3], tilesAcross) + 1,
      );
  }
}
