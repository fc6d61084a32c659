import { type Area, type GridFrame, isEmpty, wholeArea } from '../../components/flow/frame.ts';
import { blockSide, type Plane } from '../../components/flow/planes.ts';
import type { Conditions } from '../../components/flow/substep.ts';
import type { Component } from '../../engine/component.ts';
import type { Editor } from '../../engine/context.ts';
import type { FlowState } from '../../queries/flow/state.ts';
import { flag } from '../../systems/flow/solver/blocks.ts';
import { type FlowSolver, topOf } from '../../systems/flow/solver/solver.ts';
import { foresee } from './foresight.ts';
import type { RemoteGrid } from './grid.ts';
import { Journal, type Store } from './journal.ts';
import { takePatch, type Write } from './patch.ts';
import type { Request } from './squares.ts';
import { behind, Stock } from './stock.ts';
import { Wishes } from './wishes.ts';

/** Ticks. It bounds the journal's memory, and what the CPU may have to run again. */
const longestJournal = 300;

/**
 * Keeps a solver in step with its copy on other hardware. While the state is there, the solver's memory is a cache of
 * it: whatever reads or writes a shared plane says so first, with `need`. What was foreseen has come back with the last
 * tick. Anything else is worked out from the journal, slowly, to the same bits.
 */
export class Mirror {
  /** `away` is while the hardware works, when only code outside the tick can be reading. */
  #where: 'here' | 'there' | 'away' = 'here';
  /** Whether all has been brought back on request, so that reading it says nothing of what ticks need. */
  #isGathered = false;
  #lastChanged: Uint8Array;
  #writes: Write[] = [];
  readonly #stock: Stock;
  readonly #wishes: Wishes;
  readonly #journal: Journal;

  constructor(
    private readonly grid: RemoteGrid,
    private readonly solver: FlowSolver,
    private readonly store: Store,
    private readonly traffic: { ticks: number; misses: number },
  ) {
    this.#stock = new Stock(solver);
    this.#wishes = new Wishes(solver);
    this.#journal = new Journal(solver, store);
    this.#lastChanged = new Uint8Array(this.#stock.stale.length).fill(1);
  }

  /** What is read meanwhile may be some ticks old. */
  get isAway(): boolean {
    return this.#where === 'away';
  }

  /** Brings some cells up to date, and those beside them. */
  need(firstRow: number, firstColumn: number, endRow: number, endColumn: number): void {
    if (this.#where !== 'there') return;
    const { blocksAcross } = this.solver;
    const { stale } = this.#stock;
    // Truncating keeps the margin before the grid in its first block.
    const left = ((firstColumn - 1) / blockSide) | 0;
    for (let row = ((firstRow - 1) / blockSide) | 0; row * blockSide <= endRow; row++)
      for (let column = left; column * blockSide <= endColumn; column++)
        if (stale[row * blocksAcross + column] & behind.shared) this.#take(row * blocksAcross + column);
  }

  wrote(area: Area, planes: readonly Plane[]): void {
    if (this.#where === 'there' && !isEmpty(area)) this.#writes.push([area, planes]);
  }

  /** Comes before the world writes anything in a tick. `needsAll` is for one that may reach any cell. */
  async beginTick(needsAll: boolean): Promise<void> {
    const isLong = this.#journal.entries.length >= longestJournal;
    if (needsAll || isLong) await this.gather();
    if (isLong) this.capture();
    if (this.#where !== 'here') return;
    this.#journal.restart(this.store.capture());
    this.grid.load();
    this.#writes = [];
    this.#where = 'there';
  }

  /** Brings back the water that a change of the bed may move, with all that the tick has wished for. */
  async fetchAround(areas: readonly Area[]): Promise<void> {
    this.#wishes.addSpills(areas);
    await this.#fetch(this.#wishes.blocks);
  }

  /** Sends what the world has written, and steps the tick. `supply` fills the planes of sources and edges. */
  async endTick(
    context: Editor<Component>,
    frame: GridFrame,
    conditions: Conditions,
    supply: () => void,
  ): Promise<{ substeps: number; top: number }> {
    const { solver, grid } = this;
    const stock = this.#stock;
    supply();
    solver.markBorders(conditions);
    const order = {
      seconds: context.dt,
      time: context.time,
      conditions,
      patch: takePatch(solver, this.#writes.splice(0)),
    };
    this.#journal.entries.push({ ...order, supply });
    this.#wishes.next(foresee(context, frame, conditions));
    const wished = this.#wishes.blocks;
    const request = this.#likelyStaleOf(wished);
    this.#isGathered = false;
    const outcome = await this.#await(grid.step(order, request));
    solver.blocks.clear(flag.stirred | flag.reshaped);
    if (!outcome) {
      this.forget();
      return this.#journal.replay();
    }
    this.#lastChanged = outcome.changed;
    stock.fallBehind(outcome.changed);
    stock.receive(request, grid.cargo);
    await this.#fetch(wished);
    this.traffic.ticks++;
    return { substeps: outcome.substeps, top: topOf(outcome.highest) };
  }

  /** Brings everything back, to be taken up when it is read. */
  async gather(): Promise<void> {
    if (this.#where !== 'there') return;
    await this.#fetch(undefined);
    this.#isGathered = true;
  }

  /** The state as tiles, and what lets a renderer draw it from where it lies. */
  capture(): { tiles: FlowState['tiles']; resident?: object } {
    if (this.#where !== 'there') return { tiles: this.store.capture() };
    const stale = this.#secureAll();
    const tiles = this.#stock.overlay(this.store.capture(), stale, this.#journal.base);
    this.#journal.restart(tiles);
    return { tiles, resident: this.grid.lend() };
  }

  /** Makes the solver's memory the state again. */
  recall(): void {
    if (this.#where === 'there') this.#stock.takeAll(this.#secureAll());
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

  #take(block: number): void {
    if (!this.#isGathered) this.#wishes.noteRead(block);
    if (!this.#stock.takeBlock(block)) this.#workOut();
  }

  /** Makes sure that every tile is in memory or in the cargo, and gives those that are only in the cargo. */
  #secureAll(): readonly number[] {
    const request = this.#staleOf(undefined);
    if (request.list.length && !this.#isGathered) this.#wishes.noteSurprise();
    if (this.#stock.holds(request)) return request.list;
    this.#workOut();
    return [];
  }

  #workOut(): void {
    const { stale } = this.#stock;
    this.traffic.misses++;
    this.#where = 'here';
    this.#journal.fillIn((block) => !(stale[block] & behind.shared));
    stale.fill(0);
    this.#where = 'there';
  }

  /** What is out of date of some blocks, or else of the whole grid. */
  #staleOf(blocks: readonly number[] | undefined): Request {
    const { stale } = this.#stock;
    if (!blocks) return { kind: 'tiles', list: this.#stock.tilesOf(stale) };
    return { kind: 'blocks', list: blocks.filter((block) => stale[block] & behind.shared) };
  }

  /** The same after this tick, as a guess: what changed in the last one, what lies beside that, and what was just written. */
  #likelyStaleOf(blocks: readonly number[] | undefined): Request {
    const {
      blocksAcross,
      blocks: { flags },
    } = this.solver;
    const { stale } = this.#stock;
    const changed = this.#lastChanged;
    this.#stock.fallBehind(changed);
    if (!blocks) return this.#staleOf(undefined);
    const isShore = (block: number): number =>
      changed[block - 1] | changed[block + 1] | changed[block - blocksAcross] | changed[block + blocksAcross];
    const list = blocks.filter(
      (block) => stale[block] & behind.shared || flags[block] & flag.stirred || isShore(block),
    );
    return { kind: 'blocks', list };
  }

  async #fetch(blocks: readonly number[] | undefined): Promise<void> {
    const request = this.#staleOf(blocks);
    if (this.#stock.holds(request)) return;
    await this.#await(this.grid.fetch(request));
    this.#stock.receive(request, this.grid.cargo);
  }

  async #await<Result>(work: Promise<Result>): Promise<Result> {
    this.#where = 'away';
    const result = await work;
    this.#where = 'there';
    return result;
  }
}
