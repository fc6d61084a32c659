import { type Area, wholeArea } from '../../components/flow/frame.ts';
import { solidPlanes, waterPlanes } from '../../components/flow/planes.ts';
import type { FlowTiles } from '../../queries/flow/state.ts';
import type { RemoteCells } from '../../systems/flow/grid/remote.ts';
import { flag } from '../../systems/flow/solver/blocks.ts';
import type { FlowSolver, FlowTick, FlowTickResult } from '../../systems/flow/solver/solver.ts';
import type { GridEdit } from '../../systems/flow/solver/supply.ts';
import type { Traffic } from '../traffic.ts';
import type { GridBackend, ReadRequest, ReadResult } from './backend.ts';
import { TickJournal } from './journal.ts';
import { takePatch } from './patch.ts';
import { PrefetchSet } from './prefetch-set.ts';
import { BlockReadback, type Readback, TileReadback } from './readbacks.ts';

/** The most ticks in the journal. It bounds the journal's memory, and what the CPU may have to run again. */
const longestJournal = 300;

/** After this many ticks in a row that ended in `prefetchAll`, the next is expected to, and saves the round trip. */
const gatheredStreak = 2;

/**
 * Makes a solver's memory a cache of a grid that is stepped on other hardware. The blocks that the next tick is likely
 * to read come back with each tick. A read of any other is a miss: the CPU then runs the journal, slowly, to the same
 * bits.
 */
export class CellCache implements RemoteCells {
  readonly mustLoad: Uint8Array;
  /** 1 for each block whose water in the solver's memory is behind the hardware's. */
  readonly #stale: Uint8Array;
  readonly #waterPlanes: readonly Float32Array[];
  readonly #prefetchSet: PrefetchSet;
  /** There is a journal for as long as the hardware has the state. */
  #journal: TickJournal | undefined;
  #readback: Readback | undefined;
  /** 1 for each block that changed in the last tick. */
  #changed: Uint8Array;
  #isWaiting = false;
  /** Whether `prefetchAll` was called since the last tick. What is read after that says nothing of what ticks need. */
  #isGathered = false;
  #gatheredTicks = 0;

  constructor(
    private readonly backend: GridBackend,
    private readonly solver: FlowSolver,
    private readonly traffic: Pick<Traffic, 'ticks' | 'misses'>,
  ) {
    const { blockCount } = solver.layout;
    this.mustLoad = new Uint8Array(blockCount);
    this.#stale = new Uint8Array(blockCount);
    this.#changed = new Uint8Array(blockCount).fill(1);
    this.#waterPlanes = waterPlanes.map((name) => solver.planes[name]);
    this.#prefetchSet = new PrefetchSet(solver.layout);
  }

  load(block: number): void {
    if (this.#isWaiting) return;
    const isStale = this.#stale[block] === 1;
    this.mustLoad[block] = 0;
    if (!this.#isGathered) this.#prefetchSet.noteRead(block, isStale);
    if (!isStale) return;
    if (this.#readback?.has(block)) {
      this.#readback.copyBlock(block, this.#waterPlanes);
      this.#stale[block] = 0;
      this.solver.blocks.flags[block] |= flag.unsaved;
    } else this.#recompute();
  }

  async beginTick(): Promise<void> {
    if (!this.#journal) {
      this.#startFrom(this.solver.tiles.capture());
      this.backend.upload();
    } else if (this.#journal.entries.length >= longestJournal) {
      await this.prefetchAll();
      this.capture();
    }
  }

  async prefetch(areas: readonly Area[]): Promise<void> {
    if (areas.length === 0) return;
    this.#prefetchSet.request(areas);
    await this.#fetchPredicted();
  }

  async prefetchAll(): Promise<void> {
    if (!this.#journal) return;
    await this.#fetch('tiles');
    this.#isGathered = true;
  }

  async finishTick(tick: FlowTick, edits: readonly GridEdit[], expected: readonly Area[]): Promise<FlowTickResult> {
    const { solver } = this;
    const journal = this.#journal as TickJournal;
    const patch = takePatch(solver, [...edits, ...solver.setSupply(tick)]);
    journal.entries.push({ tick, edits, patch });
    this.#prefetchSet.nextTick(expected);
    this.#gatheredTicks = this.#isGathered ? this.#gatheredTicks + 1 : 0;
    this.#isGathered = false;
    const isWhole = this.#prefetchSet.isWhole || this.#gatheredTicks >= gatheredStreak;
    const request = isWhole ? 'tiles' : this.#prefetchSet.blocks((block) => this.#willBeStale(block));
    const result = await this.#waitFor(this.backend.step(tick, patch, request));
    if (!result) {
      this.release();
      return journal.replay() as FlowTickResult;
    }
    this.#noteChanges(result.changed);
    this.#receive(request, result.read);
    await this.#fetchPredicted();
    this.traffic.ticks++;
    return result;
  }

  capture(): FlowTiles | undefined {
    if (!this.#journal || this.#isWaiting) return undefined;
    if (!this.#isGathered && this.#journal.entries.length) this.#prefetchSet.noteSurprise();
    if (!this.#holds('tiles')) this.#recompute();
    const stepped = (this.#readback as TileReadback).toTiles();
    const tiles = Object.freeze({ ...this.solver.tiles.capture(solidPlanes), ...stepped });
    this.#startFrom(tiles);
    this.backend.setBaseline(tiles);
    return tiles;
  }

  release(): void {
    if (!this.#journal) return;
    this.#journal = this.#readback = undefined;
    this.#stale.fill(0);
    this.mustLoad.fill(0);
    // The solver's flags and lips have not followed the ticks that ran elsewhere.
    this.solver.blocks.markEdited(wholeArea(this.solver.layout.size), true);
  }

  dispose(): void {
    this.backend.dispose();
  }

  /** Starts a new journal from tiles of the present state. */
  #startFrom(tiles: FlowTiles): void {
    this.#journal = new TickJournal(this.solver, tiles);
    this.#readback = new TileReadback(this.solver.layout, tiles);
  }

  /** Handles a miss. */
  #recompute(): void {
    this.traffic.misses++;
    const tiles = (this.#journal as TickJournal).replayUnderEdits(this.#stale);
    this.#stale.fill(0);
    this.#startFrom(tiles);
    this.backend.setBaseline(tiles);
  }

  /** A guess, made before a tick: it was just edited, or it or a neighbour changed in the last tick. */
  #willBeStale(block: number): boolean {
    const changed = this.#changed;
    const { layout, blocks } = this.solver;
    const at = (other: number): number => changed[Math.min(Math.max(other, 0), changed.length - 1)];
    const isNearChange =
      at(block - 1) | at(block + 1) | at(block - layout.blocksAcross) | at(block + layout.blocksAcross);
    return (this.#stale[block] | changed[block] | isNearChange | (blocks.flags[block] & flag.edited)) !== 0;
  }

  #noteChanges(changed: Uint8Array): void {
    const { blocks } = this.solver;
    const { flags } = blocks;
    const stale = this.#stale;
    blocks.clear(flag.edited | flag.bedChanged | flag.recent);
    for (let block = 0; block < flags.length; block++) {
      if (changed[block] === 0) continue;
      stale[block] = 1;
      // This is how the grid knows where there may be water.
      flags[block] |= flag.recent;
    }
    this.#changed = changed;
    this.mustLoad.fill(1);
  }

  #holds(request: ReadRequest): boolean {
    const readback = this.#readback;
    if (request === 'tiles') return readback instanceof TileReadback && readback.isIntact;
    return request.every((block) => readback?.has(block));
  }

  async #fetchPredicted(): Promise<void> {
    if (this.#holds('tiles')) return;
    const set = this.#prefetchSet;
    await this.#fetch(set.isWhole ? 'tiles' : set.blocks((block) => this.#stale[block] === 1));
  }

  async #fetch(request: ReadRequest): Promise<void> {
    if (this.#holds(request)) return;
    const result = await this.#waitFor(this.backend.read(request));
    if (result) this.#receive(request, result);
  }

  #receive(request: ReadRequest, result: ReadResult): void {
    const { layout } = this.solver;
    this.#readback =
      request === 'tiles'
        ? new TileReadback(layout, (this.#journal as TickJournal).baseline, result)
        : new BlockReadback(layout, request, result.values);
  }

  /** A new request unmaps what came back before. */
  async #waitFor<Result>(work: Promise<Result>): Promise<Result> {
    this.#readback = undefined;
    this.#isWaiting = true;
    const result = await work;
    this.#isWaiting = false;
    return result;
  }
}
