import type { Component } from '../../../engine/component.ts';
import type { Editor } from '../../../engine/context.ts';
import { flag } from '../blocks.ts';
import { sides } from '../edge-scheme.ts';
import { type Frame, wholeArea } from '../frame.ts';
import { blockSide } from '../planes.ts';
import { type Solver, topOf } from '../solver.ts';
import type { FlowState } from '../state.ts';
import type { Conditions } from '../substep.ts';
import { foresee } from './foresight.ts';
import type { RemoteGrid } from './grid.ts';
import { Journal, type Store } from './journal.ts';
import { type Resupplied, takePatch } from './patch.ts';
import { Stock } from './stock.ts';
import { Wishes } from './wishes.ts';

/** Ticks. It bounds the journal's memory, and what the CPU may have to run again. */
const longestJournal = 120;

export interface Supply {
  /** Whether the sources or the edges' rules may differ from the last tick's. */
  readonly isNew: boolean;
  /** Fills their planes. */
  run(): void;
}

/**
 * Keeps a solver in step with its copy on other hardware. While the state is there, the solver's memory is a cache of
 * it: whatever reads or writes a moving plane says so first, with `need`. What was foreseen has come back with the last
 * tick. Anything else is worked out from the journal, slowly, to the same bits.
 */
export class Mirror {
  /** `away` is while the hardware works, when only code outside the tick can be reading. */
  #where: 'here' | 'there' | 'away' = 'here';
  /** Whether all has been brought back on request, so that reading it says nothing of what ticks need. */
  #isGathered = false;
  #lastChanged: Uint8Array;
  #poured: number[] = [];
  readonly #stock: Stock;
  readonly #wishes: Wishes;
  readonly #journal: Journal;

  constructor(
    private readonly grid: RemoteGrid,
    private readonly solver: Solver,
    private readonly store: Store,
    private readonly traffic: { ticks: number; misses: number },
  ) {
    this.#stock = new Stock(solver);
    this.#wishes = new Wishes(solver);
    this.#journal = new Journal(solver, store);
    this.#lastChanged = new Uint8Array(this.#stock.stale.length).fill(1);
  }

  /** Brings some cells up to date, and those beside them. */
  need(firstRow: number, firstColumn: number, endRow: number, endColumn: number): void {
    if (this.#where !== 'there') return;
    const { blocksAcross } = this.solver;
    const { stale } = this.#stock;
    const left = Math.floor(Math.max(firstColumn - 1, 0) / blockSide);
    for (let row = Math.floor(Math.max(firstRow - 1, 0) / blockSide); row * blockSide <= endRow; row++)
      for (let column = left; column * blockSide <= endColumn; column++)
        if (stale[row * blocksAcross + column]) this.#take(row, column);
  }

  /** Comes before the world writes anything in a tick. `needsAll` is for one that may reach any cell. */
  async beginTick(needsAll: boolean): Promise<void> {
    const isLong = this.#journal.entries.length >= longestJournal;
    if (needsAll || isLong) await this.gather();
    if (isLong) this.capture();
    if (this.#where !== 'here') return;
    this.#journal.restart();
    this.#poured = this.#pouredBlocks();
    this.solver.blocks.clear(flag.stirred | flag.reshaped);
    this.grid.load();
    this.#where = 'there';
  }

  /** Sends what the world has written, and steps the tick. */
  async endTick(
    context: Editor<Component>,
    frame: Frame,
    conditions: Conditions,
    supply: Supply,
  ): Promise<{ substeps: number; top: number }> {
    const { solver } = this;
    const stock = this.#stock;
    const { stale } = stock;
    supply.run();
    solver.markBorders(conditions);
    const patch = takePatch(solver, stale, this.#resupplied(conditions, supply.isNew));
    const order = { seconds: context.dt, time: context.time, conditions, patch };
    this.#journal.entries.push({ ...order, supply: supply.run });
    const wished = this.#wishes.next(foresee(context, frame, conditions));
    const tiles = wished.filter((tile) => stock.isMarked(tile, this.#lastChanged) || stock.isMarked(tile, stale));
    this.#isGathered = false;
    const outcome = await this.#await(this.grid.step(order, tiles));
    if (!outcome) {
      this.forget();
      return this.#journal.replay();
    }
    const { changed, substeps, highest } = outcome;
    for (let block = 0; block < stale.length; block++) stale[block] |= changed[block];
    this.#lastChanged = changed;
    stock.receive(tiles);
    await this.#fetch(wished);
    this.traffic.ticks++;
    return { substeps, top: topOf(highest) };
  }

  /** Brings everything back, to be taken up when it is read. */
  async gather(): Promise<void> {
    if (this.#where !== 'there') return;
    await this.#fetch(this.#stock.allTiles);
    this.#isGathered = true;
  }

  /** The state as tiles, and what lets a renderer draw it from where it lies. */
  capture(): { tiles: FlowState['tiles']; resident?: object } {
    if (this.#where !== 'there') return { tiles: this.store.capture() };
    this.#takeAll();
    return { tiles: this.#journal.restart(), resident: this.grid.lend() };
  }

  /** Makes the solver's memory the state again. */
  recall(): void {
    if (this.#where === 'there') this.#takeAll();
    this.forget();
  }

  /** Likewise, for a solver whose memory is about to be replaced. */
  forget(): void {
    if (this.#where === 'here') return;
    this.#where = 'here';
    this.#stock.stale.fill(0);
    this.solver.touch(wholeArea(this.solver.size), true);
  }

  dispose(): void {
    this.grid.dispose();
  }

  #take(row: number, column: number): void {
    const stock = this.#stock;
    const block = row * this.solver.blocksAcross + column;
    const tile = stock.tileOf(block);
    const { cargo } = this.grid;
    if (!this.#isGathered) this.#wishes.noteRead(tile, row * blockSide, column * blockSide);
    if (cargo && stock.holds(tile)) stock.takeBlock(cargo, block);
    else this.#workOut();
  }

  #takeAll(): void {
    const stock = this.#stock;
    const { cargo } = this.grid;
    const tiles = stock.allTiles.filter((tile) => stock.isMarked(tile, stock.stale));
    if (tiles.length === 0) return;
    if (!this.#isGathered) this.#wishes.noteSurprise();
    if (cargo && tiles.every((tile) => stock.holds(tile))) for (const tile of tiles) stock.takeTile(cargo, tile);
    else this.#workOut();
  }

  #workOut(): void {
    const { stale } = this.#stock;
    this.traffic.misses++;
    this.#where = 'here';
    this.#journal.fillIn(stale);
    stale.fill(0);
    this.#where = 'there';
  }

  /** Makes sure that the cargo has those of some tiles that are out of date. */
  async #fetch(wished: readonly number[]): Promise<void> {
    const stock = this.#stock;
    const isStale = (tile: number): boolean => stock.isMarked(tile, stock.stale);
    if (wished.every((tile) => stock.holds(tile) || !isStale(tile))) return;
    const tiles = wished.filter(isStale);
    await this.#await(this.grid.fetch(tiles));
    stock.receive(tiles);
  }

  async #await<Result>(work: Promise<Result>): Promise<Result> {
    this.#where = 'away';
    const result = await work;
    this.#where = 'there';
    return result;
  }

  #resupplied({ edges }: Conditions, isNew: boolean): Resupplied {
    if (!isNew) return { blocks: [], sides: sides.filter((side) => edges[side] === 'inflow') };
    const before = this.#poured;
    this.#poured = this.#pouredBlocks();
    return { blocks: [...new Set([...before, ...this.#poured])], sides };
  }

  #pouredBlocks(): number[] {
    const { flags } = this.solver.blocks;
    const blocks: number[] = [];
    for (let block = 0; block < flags.length; block++) if (flags[block] & flag.poured) blocks.push(block);
    return blocks;
  }
}
