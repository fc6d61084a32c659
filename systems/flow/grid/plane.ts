import { type Area, isEmpty } from '../../../components/flow/frame.ts';
import { blockSide, planeMask, type StatePlane, waterPlanes } from '../../../components/flow/planes.ts';
import type { GridLayout } from '../solver/layout.ts';
import type { FlowSolver } from '../solver/solver.ts';
import type { GridEdit } from '../solver/supply.ts';
import type { RemoteCells } from './remote.ts';

const lineMask = (1 << blockSide) - 1;
const firstBit = (bits: number): number => 31 - Math.clz32(bits & -bits);
const endBit = (bits: number): number => 32 - Math.clz32(bits);

/** Stands between the world and a solver's memory: it loads a block before its water is used, and logs every write. */
export class CellAccess {
  remote: RemoteCells | undefined;
  /** For each block, a bit for each column that was written, then one for each row, and then the `planeMask`. */
  readonly #written: Int32Array;
  #writtenBlocks: number[] = [];

  constructor(readonly layout: GridLayout) {
    this.#written = new Int32Array(layout.blockCount);
  }

  /** Makes the water of a cell current. */
  load(row: number, column: number): void {
    const { remote } = this;
    if (remote === undefined) return;
    const block = this.layout.blockAt(row, column);
    if (remote.mustLoad[block] !== 0) remote.load(block);
  }

  /** Makes the water of an area current. It may reach past the grid. */
  loadArea(area: Area): void {
    const { remote, layout } = this;
    if (remote === undefined || isEmpty(area)) return;
    const near = layout.blocksNear(area);
    for (let row = near[0]; row < near[2]; row++)
      for (let block = row * layout.blocksAcross + near[1]; block < row * layout.blocksAcross + near[3]; block++)
        if (remote.mustLoad[block] !== 0) remote.load(block);
  }

  logWrite(row: number, column: number, planes: number): void {
    const block = this.layout.blockAt(row, column);
    const before = this.#written[block];
    if (before === 0) this.#writtenBlocks.push(block);
    const lines = (1 << (column & (blockSide - 1))) | (1 << (blockSide + (row & (blockSide - 1))));
    this.#written[block] = before | lines | (planes << (2 * blockSide));
  }

  logWrites(area: Area, planes: number): void {
    // The first and the last cell in each block give the rectangle around them all.
    const lastLine = blockSide - 1;
    for (let row = area[0]; row < area[2]; row = (row | lastLine) + 1)
      for (let column = area[1]; column < area[3]; column = (column | lastLine) + 1) {
        this.logWrite(row, column, planes);
        this.logWrite(Math.min(row | lastLine, area[2] - 1), Math.min(column | lastLine, area[3] - 1), planes);
      }
  }

  /** Empties the log. Each block that was written gives one edit, with the rectangle around its writes. */
  takeEdits(): GridEdit[] {
    const { layout } = this;
    const blocks = this.#writtenBlocks;
    this.#writtenBlocks = [];
    return blocks.map((block) => {
      const written = this.#written[block];
      this.#written[block] = 0;
      const columns = written & lineMask;
      const rows = (written >> blockSide) & lineMask;
      const top = layout.firstRowOf(block);
      const left = layout.firstColumnOf(block);
      return {
        area: [top + firstBit(rows), left + firstBit(columns), top + endBit(rows), left + endBit(columns)],
        planes: written >> (2 * blockSide),
      };
    });
  }
}

/** One plane of a live grid. Rows and columns go up to and including those of the far faces. */
export class CellPlane {
  readonly #values: Float32Array;
  readonly #layout: GridLayout;
  readonly #mask: number;
  readonly #isWater: boolean;

  constructor(
    private readonly access: CellAccess,
    solver: FlowSolver,
    name: StatePlane,
  ) {
    this.#values = solver.planes[name];
    this.#layout = solver.layout;
    this.#mask = planeMask(name);
    this.#isWater = (this.#mask & planeMask(...waterPlanes)) !== 0;
  }

  get(row: number, column: number): number {
    if (this.#isWater) this.access.load(row, column);
    return this.#values[this.#layout.index(row, column)];
  }

  /** The value is rounded to single precision. */
  set(row: number, column: number, value: number): void {
    if (this.#isWater) this.access.load(row, column);
    this.access.logWrite(row, column, this.#mask);
    this.#values[this.#layout.index(row, column)] = value;
  }

  fill(area: Area, value: number): void {
    const layout = this.#layout;
    const values = this.#values;
    if (this.#isWater) this.access.loadArea(area);
    this.access.logWrites(area, this.#mask);
    for (let row = area[0]; row < area[2]; row++)
      for (let index = layout.index(row, area[1]), end = layout.index(row, area[3]); index < end; index++)
        values[index] = value;
  }
}
