import { type Brink, sheerSlope } from '../../../components/flow/brinks.ts';
import { type Area, areaOfCell, eachCell, grown, overlap, wholeArea } from '../../../components/flow/frame.ts';
import { blockSide, wallHeight } from '../../../components/flow/planes.ts';
import type { FlowGrid } from '../grid/grid.ts';

/** Rows and columns to the four cells beside one. */
export const neighbours = [
  [0, -1],
  [0, 1],
  [-1, 0],
  [1, 0],
] as const;

/**
 * Water leaves the bed where it would fall this many metres, and this many times its own depth. A lower step is a
 * rapid, which the grid itself can show.
 */
export const leastFall = 0.2;
const leastFallInDepths = 1.2;
/** A film that is thinner than this, in metres, clings to the face. */
const clingingDepth = 0.003;
/** A fall that has begun goes on down to this share of those. */
const hysteresis = 0.6;

/** A cliff's face is followed down for at most this many cells, which is how far a change of the bed is flagged. */
const longestFace = 2;

/** Each tick looks for new brinks in about this many blocks, but no block waits for more than `longestWait` ticks. */
const blocksInTick = 2048;
const longestWait = 8;

/** A cell at the top of a cliff, and the one at its foot. */
interface Ledge {
  readonly brink: Brink;
  readonly foot: readonly [row: number, column: number];
}

/** The ledges of one block, the cells that deciding on them reads, and the lowest of their beds. */
interface BlockLedges {
  readonly ledges: readonly Ledge[];
  readonly area: Area;
  readonly lowest: number;
}

/** How far the bed drops from a cell to a neighbour, if that face is sheer; otherwise 0. */
export function sheerDrop({ bed, frame }: FlowGrid, row: number, column: number, down: number, across: number): number {
  const drop = bed.get(row, column) - bed.get(row + down, column + across);
  return drop > sheerSlope * frame.cellSize[Math.abs(down)] ? drop : 0;
}

/** Finds the brinks within a grid. What it keeps follows from the bed, and is not state. */
export class Cliffs {
  /** `undefined` where it is not known, and `null` for a block that has no ledge. */
  readonly #blocks: (BlockLedges | null | undefined)[];
  readonly #period: number;

  constructor(private readonly grid: FlowGrid) {
    const { blockCount } = grid.layout;
    this.#blocks = new Array(blockCount).fill(undefined);
    this.#period = Math.min(Math.ceil(blockCount / blocksInTick), longestWait);
  }

  /** The areas whose water `find` reads in a tick. */
  areas(tick: number): Area[] {
    return [...this.#blocksDue(tick).values()].map(({ area }) => area);
  }

  /** The brinks of this tick, in the order of their blocks. */
  find(tick: number): Brink[] {
    const { grid } = this;
    const { layout } = grid;
    grid.eachReshapedBlock((block) => {
      this.#blocks[block] = undefined;
    });
    const before = new Set(grid.falls.brinks.map(({ row, column }) => layout.index(row, column)));
    return [...this.#blocksDue(tick)]
      .sort(([a], [b]) => a - b)
      .flatMap(([, { ledges }]) => ledges)
      .filter((ledge) => this.#spills(ledge, before.has(layout.index(ledge.brink.row, ledge.brink.column))))
      .map(({ brink }) => brink);
  }

  /** The blocks that have a brink already, and those whose turn it is, if water may stand on their ledges. */
  #blocksDue(tick: number): Map<number, BlockLedges> {
    const { grid } = this;
    const due = new Map<number, BlockLedges>();
    const consider = (block: number): void => {
      const known = this.#ledgesIn(block);
      if (known && known.lowest < grid.top && grid.mayBeWet(known.area)) due.set(block, known);
    };
    for (const { row, column, kind } of grid.falls.brinks)
      if (kind === 'cliff') consider(grid.layout.blockAt(row, column));
    for (let block = tick % this.#period; block < this.#blocks.length; block += this.#period) consider(block);
    return due;
  }

  #ledgesIn(block: number): BlockLedges | null {
    let known = this.#blocks[block];
    if (known === undefined) {
      known = this.#survey(block);
      this.#blocks[block] = known;
    }
    return known;
  }

  #survey(block: number): BlockLedges | null {
    const { layout, bed, frame } = this.grid;
    const [top, left] = [layout.firstRowOf(block), layout.firstColumnOf(block)];
    const ledges: Ledge[] = [];
    let lowest = Infinity;
    eachCell(overlap([top, left, top + blockSide, left + blockSide], wholeArea(frame)), (row, column) => {
      const height = bed.get(row, column);
      const foot = height < wallHeight && this.#footOf(row, column);
      if (!foot || height - bed.get(...foot) <= hysteresis * leastFall) return;
      ledges.push({ brink: Object.freeze({ row, column, kind: 'cliff' }), foot });
      lowest = Math.min(lowest, height);
    });
    if (ledges.length === 0) return null;
    const read = ledges.flatMap(({ brink, foot }) => [
      grown(areaOfCell(brink.row, brink.column), 1),
      areaOfCell(...foot),
    ]);
    const bound = (side: number): number => (side < 2 ? Math.min : Math.max)(...read.map((area) => area[side]));
    return { ledges, lowest, area: [bound(0), bound(1), bound(2), bound(3)] };
  }

  /** Where the steepest way down from a cell stops being sheer; `undefined` if it has no sheer face. */
  #footOf(row: number, column: number): Ledge['foot'] | undefined {
    let foot: Ledge['foot'] | undefined;
    for (let count = 0, atRow = row, atColumn = column; count < longestFace; count++) {
      let steepest = 0;
      for (let side = 0; side < neighbours.length; side++) {
        const drop = sheerDrop(this.grid, atRow, atColumn, neighbours[side][0], neighbours[side][1]);
        if (drop <= steepest) continue;
        steepest = drop;
        foot = [atRow + neighbours[side][0], atColumn + neighbours[side][1]];
      }
      if (!foot || steepest === 0) break;
      [atRow, atColumn] = foot;
    }
    return foot;
  }

  /** A ledge is a brink from when water comes beside it, so that none gets over it first. */
  #spills({ brink: { row, column }, foot }: Ledge, hasBegun: boolean): boolean {
    const { bed, depth, frame } = this.grid;
    const height = bed.get(row, column);
    const own = depth.get(row, column);
    const least = clingingDepth * (hasBegun ? hysteresis : 1);
    const feeds = ([down, across]: readonly number[]): boolean => {
      const [next, beside] = [row + down, column + across];
      if (next < 0 || beside < 0 || next >= frame.rows || beside >= frame.columns) return false;
      const water = depth.get(next, beside);
      return water > least && bed.get(next, beside) + water > height + least;
    };
    if (own <= least && !neighbours.some(feeds)) return false;
    const fall = height - bed.get(...foot) - depth.get(...foot);
    return fall > Math.max(leastFall, leastFallInDepths * own) * (hasBegun ? hysteresis : 1);
  }
}
