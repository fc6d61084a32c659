import type { Brink } from '../../../components/flow/brinks.ts';
import { type Area, type GridFrame, grown, isEmpty } from '../../../components/flow/frame.ts';
import { planeMask } from '../../../components/flow/planes.ts';
import type { HashFunction } from '../../../engine/hash.ts';
import type { Cell, FlowCells } from '../../../queries/flow/cells.ts';
import { noFalls } from '../../../queries/flow/falls.ts';
import type { FlowState } from '../../../queries/flow/state.ts';
import { CellWindow } from '../../../queries/flow/window.ts';
import { flag } from '../solver/blocks.ts';
import type { GridLayout } from '../solver/layout.ts';
import { FlowSolver, type FlowTick } from '../solver/solver.ts';
import type { GridEdit } from '../solver/supply.ts';
import { CellAccess, CellPlane } from './plane.ts';
import type { FlowService } from './remote.ts';
import { WetBlocks } from './wet-blocks.ts';

/** The world's part of a tick, in the two halves between which an accelerator may have to fetch cells. */
export interface Coupling {
  /** Looks at the world and leaves the water as it is. Gives the areas whose water `apply` may use. */
  prepare(): readonly Area[] | 'all';
  /** Edits the water, and describes the tick that is to follow. */
  apply(): FlowTick;
}

/** The planes that `editWindow` lets its caller write. */
const editedMask = planeMask('displaced', 'velocityX', 'velocityZ', 'foam');

/**
 * The cells of a flowing body, wherever they live. The solver's memory is private to it. Every way in names its cells,
 * loads them, and logs what may be written. So code that uses a grid is the same with an accelerator as without.
 */
export class FlowGrid implements FlowCells {
  top = 0;
  substeps = 0;
  falls = noFalls;
  readonly layout: GridLayout;
  readonly ground: CellPlane;
  readonly bed: CellPlane;
  readonly displaced: CellPlane;
  readonly depth: CellPlane;
  readonly carry: CellPlane;
  readonly #solver: FlowSolver;
  readonly #window: CellWindow;
  readonly #access: CellAccess;
  readonly #wetBlocks: WetBlocks;
  #service: FlowService | undefined;
  /** Those of the tick that an accelerator is about to run; `undefined` at any other time. */
  #unsentEdits: GridEdit[] | undefined;

  constructor(readonly frame: GridFrame) {
    const solver = new FlowSolver(frame);
    const access = new CellAccess(solver.layout);
    const { ground, bed, displaced, depth, velocityX, velocityZ, foam } = solver.planes;
    this.#solver = solver;
    this.layout = solver.layout;
    const planes = { ground, bed, displaced, depth, velocityX, velocityZ, foam };
    this.#window = new CellWindow(planes, solver.layout.origin, solver.layout.pitch);
    this.#access = access;
    this.#wetBlocks = new WetBlocks(solver);
    this.ground = new CellPlane(access, solver, 'ground');
    this.bed = new CellPlane(access, solver, 'bed');
    this.displaced = new CellPlane(access, solver, 'displaced');
    this.depth = new CellPlane(access, solver, 'depth');
    this.carry = new CellPlane(access, solver, 'carry');
  }

  read(row: number, column: number, out: Cell): void {
    const access = this.#access;
    const { layout } = access;
    const { ground, bed, depth, displaced, velocityX, velocityZ } = this.#window.planes;
    access.load(row, column);
    access.load(row, column + 1);
    access.load(row + 1, column);
    const index = layout.index(row, column);
    out.ground = ground[index];
    out.bed = bed[index];
    out.depth = depth[index];
    out.level = bed[index] + depth[index] + displaced[index];
    out.velocityX = (velocityX[index] + velocityX[index + 1]) / 2;
    out.velocityZ = (velocityZ[index] + velocityZ[index + layout.pitch]) / 2;
  }

  window(area: Area): CellWindow {
    if (this.#access.remote) this.#access.loadArea(grown(area, 1));
    this.#window.area = area;
    return this.#window;
  }

  /**
   * A window in which `displaced`, the velocities and the foam may be written, within the area and on its far faces.
   */
  editWindow(area: Area): CellWindow {
    if (!isEmpty(area)) this.#access.logWrites([area[0], area[1], area[2] + 1, area[3] + 1], editedMask);
    return this.window(area);
  }

  mayBeWet(area: Area): boolean {
    return this.#wetBlocks.overlaps(area);
  }

  spilledAt({ row, column }: Brink): number {
    return this.carry.get(row, column);
  }

  /** Visits each block in or beside which the bed may have changed since the last tick ended. */
  eachReshapedBlock(visit: (block: number) => void): void {
    this.#commitEdits();
    const { blocks } = this.#solver;
    const end = this.layout.blockCount;
    for (
      let block = blocks.next(flag.bedChanged, 0, end);
      block < end;
      block = blocks.next(flag.bedChanged, block + 1, end)
    )
      visit(block);
  }

  /** Before the first tick, gives a cell a depth as if it had always had it. */
  setInitialDepth(row: number, column: number, depth: number): void {
    this.depth.set(row, column, depth);
    this.#solver.planes.depthBefore[this.#access.layout.index(row, column)] = depth;
  }

  /** Before the first tick, notes which cells are wet and how high the water stands. */
  updateWetness(time: number): void {
    this.#commitEdits();
    this.top = this.#solver.updateWetness(time);
  }

  /** Runs a tick on the CPU. */
  step(coupling: Coupling): void {
    this.#bringHome();
    this.#solver.beginTick();
    coupling.prepare();
    const tick = coupling.apply();
    this.#commitEdits();
    ({ substeps: this.substeps, top: this.top } = this.#solver.finishTick(tick));
    this.#wetBlocks.invalidate();
  }

  /** Runs a tick on an accelerator, if it takes this grid. `expected` gives the areas that the next tick will read. */
  async advance(coupling: Coupling, service: FlowService | undefined, expected: () => readonly Area[]): Promise<void> {
    const access = this.#access;
    if (service !== this.#service) {
      this.#bringHome();
      this.dispose();
      this.#service = service;
      access.remote = service?.createRemote(this.#solver);
    }
    const { remote } = access;
    if (!remote) return this.step(coupling);
    this.#commitEdits();
    await remote.beginTick();
    const edits: GridEdit[] = [];
    this.#unsentEdits = edits;
    const areas = coupling.prepare();
    await (areas === 'all' ? remote.prefetchAll() : remote.prefetch(areas));
    const tick = coupling.apply();
    this.#commitEdits();
    this.#unsentEdits = undefined;
    ({ substeps: this.substeps, top: this.top } = await remote.finishTick(tick, edits, expected()));
    this.#wetBlocks.invalidate();
  }

  /** Readies the whole grid to be read or captured without delay. */
  async gather(): Promise<void> {
    await this.#access.remote?.prefetchAll();
  }

  capture(): FlowState {
    const { columns, rows, cellSize, center, axis } = this.frame;
    const { tilesAcross } = this.#solver.layout;
    const { top, substeps, falls } = this;
    this.#commitEdits();
    const tiles = this.#access.remote?.capture() ?? this.#solver.tiles.capture();
    return Object.freeze({ columns, rows, cellSize, center, axis, tilesAcross, tiles, top, substeps, falls });
  }

  /** Of all that `capture` would give. */
  hash(digest: HashFunction): string {
    const { columns, rows, cellSize, center, axis } = this.frame;
    const { top, substeps, falls } = this;
    this.#commitEdits();
    const tiles = this.#solver.tiles.hash(digest, this.#access.remote?.capture());
    return digest([columns, rows, cellSize, center, axis, top, substeps], tiles, falls.brinks, falls.strands);
  }

  restore({ tiles, top, substeps, falls }: FlowState): void {
    this.#commitEdits();
    this.#unsentEdits = undefined;
    this.#access.remote?.release();
    this.#solver.tiles.restore(tiles);
    this.top = top;
    this.substeps = substeps;
    this.falls = falls;
    this.#wetBlocks.invalidate();
  }

  dispose(): void {
    this.#access.remote?.dispose();
  }

  /** Tells the solver what has been written. */
  #commitEdits(): void {
    for (const edit of this.#access.takeEdits()) {
      this.#solver.markEdited(edit);
      this.#unsentEdits?.push(edit);
      this.#wetBlocks.invalidate();
    }
  }

  /** Makes the solver's memory the state again, if an accelerator has it. */
  #bringHome(): void {
    this.#commitEdits();
    const { remote } = this.#access;
    const tiles = remote?.capture();
    if (!tiles) return;
    remote?.release();
    this.#solver.tiles.restore(tiles);
  }
}
