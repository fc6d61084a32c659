import { type Brink, brinkMarks } from '../../../components/flow/brinks.ts';
import { type Side, sides } from '../../../components/flow/edge-scheme.ts';
import { type Area, areaOfCell, cellsOfDisc, eachCell, edgeArea } from '../../../components/flow/frame.ts';
import { planeMask, supplyPlanes } from '../../../components/flow/planes.ts';
import { flushed } from '../../../engine/formulas/formula.ts';
import { type BlockFlags, flag } from './blocks.ts';
import type { GridLayout } from './layout.ts';
import type { SimdGrid } from './simd-grid.ts';

/** A source in the grid's own frame, in metres from the corner of its first cell. */
export interface Disc {
  readonly position: readonly [number, number];
  readonly radius: number;
  readonly flowRate: number;
  readonly velocity: readonly [number, number];
}

/** A value for each cell along an edge. `edge` in components/flow/edge-scheme.ts says what the two lists mean. */
export interface BoundaryValues {
  readonly supply: readonly number[];
  readonly drain?: readonly number[];
}

/** What brings water to a grid or takes it away in one tick. A part that has not changed must be the same object. */
export interface Supply {
  readonly sources: readonly Disc[];
  readonly edges: Readonly<Partial<Record<Side, BoundaryValues>>>;
  readonly brinks?: readonly Brink[];
}

/** A write from outside the solver: an area, and a `planeMask` of the planes that were written in it. */
export interface GridEdit {
  readonly area: Area;
  readonly planes: number;
}

/** Rows and columns from a cell just inside an edge to the one just outside. */
const outward = { minX: [0, -1], maxX: [0, 1], minZ: [-1, 0], maxZ: [1, 0] } as const;

/** Keeps a grid's `supplyPlanes` filled from a `Supply`. */
export class SupplyPlanes {
  #supply: Supply = { sources: [], edges: {} };
  #sourceAreas: readonly Area[] = [];

  constructor(
    private readonly layout: GridLayout,
    private readonly planes: SimdGrid['planes'],
    private readonly blocks: BlockFlags,
  ) {}

  /** Writes what differs from the last supply, and says where. */
  update(supply: Supply): GridEdit[] {
    const before = this.#supply;
    this.#supply = supply;
    const hasNewSources = supply.sources !== before.sources;
    const edits = hasNewSources ? this.#writeSources(supply.sources) : [];
    if (hasNewSources || supply.brinks !== before.brinks) {
      this.#writeBrinks(before.brinks ?? [], supply.brinks ?? [], edits);
      this.#flagBlocks(supply.brinks ?? []);
    }
    for (const side of sides) {
      const values = supply.edges[side];
      if (values && values !== before.edges[side]) edits.push(this.#writeEdge(side, values));
    }
    return edits;
  }

  /** Each source shares its flow equally among its cells. */
  #writeSources(discs: readonly Disc[]): GridEdit[] {
    const { layout, blocks } = this;
    const { supply, drain, thrustX, thrustZ } = this.planes;
    const { cellSize } = layout.size;
    const placed = discs
      .map((disc) => ({ disc, ...cellsOfDisc(layout.size, disc) }))
      .filter(({ cells }) => cells.length);
    const areas = placed.map(({ area }) => area);
    const written = [...this.#sourceAreas, ...areas];
    this.#sourceAreas = areas;
    for (const area of written) {
      eachCell(area, (row, column) => {
        const cell = layout.index(row, column);
        supply[cell] = drain[cell] = thrustX[cell] = thrustZ[cell] = 0;
      });
      blocks.markEdited(area, false);
    }
    for (const { disc, cells } of placed) {
      const rate = disc.flowRate / (cells.length * cellSize[0] * cellSize[1]);
      for (const [row, column] of cells) {
        const cell = layout.index(row, column);
        if (rate < 0) drain[cell] += flushed(-rate);
        else {
          supply[cell] += flushed(rate);
          thrustX[cell] = flushed(thrustX[cell] + rate * disc.velocity[0]);
          thrustZ[cell] = flushed(thrustZ[cell] + rate * disc.velocity[1]);
        }
      }
    }
    return written.map((area) => ({ area, planes: planeMask(...supplyPlanes) }));
  }

  /** A cell that a source drains is no brink. Only the marks that change are added to `edits`. */
  #writeBrinks(before: readonly Brink[], brinks: readonly Brink[], edits: GridEdit[]): void {
    const { layout, planes } = this;
    const kept = new Set(brinks.map(({ row, column }) => layout.index(row, column)));
    const write = ({ row, column }: Brink, mark: number): void => {
      const cell = layout.index(row, column);
      if (planes.drain[cell] > 0 || planes.drain[cell] === mark) return;
      planes.drain[cell] = mark;
      edits.push({ area: areaOfCell(row, column), planes: planeMask('drain') });
    };
    for (const brink of before) if (!kept.has(layout.index(brink.row, brink.column))) write(brink, 0);
    for (const brink of brinks) write(brink, brinkMarks[brink.kind]);
  }

  #flagBlocks(brinks: readonly Brink[]): void {
    const { blocks } = this;
    blocks.clear(flag.hasSource);
    for (const area of this.#sourceAreas) blocks.mark(area, 1, flag.hasSource);
    for (const { row, column } of brinks) blocks.mark(areaOfCell(row, column), 1, flag.hasSource);
  }

  #writeEdge(side: Side, { supply, drain }: BoundaryValues): GridEdit {
    const { layout, planes } = this;
    const [down, across] = outward[side];
    const inside = edgeArea(layout.size, side);
    const area: Area = [inside[0] + down, inside[1] + across, inside[2] + down, inside[3] + across];
    let at = 0;
    eachCell(area, (row, column) => {
      planes.supply[layout.index(row, column)] = flushed(supply[at]);
      if (drain) planes.drain[layout.index(row, column)] = flushed(drain[at]);
      at++;
    });
    return { area, planes: drain ? planeMask('supply', 'drain') : planeMask('supply') };
  }
}
