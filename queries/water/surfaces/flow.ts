import { flow } from '../../../components/flow/flow.ts';
import { areaAround, overlap, placeOnGrid, wholeArea } from '../../../components/flow/frame.ts';
import { wallHeight, wetDepth } from '../../../components/flow/planes.ts';
import { Cell, cellsOf, cellsVersion, type FlowCells } from '../../flow/cells.ts';
import { blurReach, Footprint } from '../../flow/footprint.ts';
import type { CellWindow } from '../../flow/window.ts';
import type { PlacedWater } from '../bodies.ts';
import type { SurfaceKind, SurfaceQuery, SurfaceSample, WaterSurface } from '../surface.ts';
import { PlaneFit } from './plane-fit.ts';
import { WavyFlowSurface } from './wavy-flow.ts';

/**
 * A floating thing feels water that is shallower than this, in metres, only in part, so that nothing jumps as a cell
 * dries.
 */
const feltDepth = 0.01;

/** How many cells away water is looked for from under a body that stands in it. */
const farthestSearch = 64;

/**
 * A place that lies in line with the middles of cells still has a slope across them, since each keeps this much weight.
 */
const leastWeight = 1e-7;

/** Water whose surface is that of a grid. */
export class FlowSurface implements WaterSurface {
  readonly id: number;
  readonly density: number;
  readonly top: number;
  readonly bottom: number;
  readonly outline: PlacedWater;
  readonly grain: number;
  readonly takesWakes = false;
  readonly #footprint: Footprint;
  readonly #cell = new Cell();
  readonly #pointWeights = new Float64Array(4);
  readonly #fit: PlaneFit;

  constructor(
    body: PlacedWater,
    private readonly cells: FlowCells,
    private readonly ceiling = Infinity,
  ) {
    this.id = body.id;
    this.density = body.density;
    this.top = cells.frame.center[1] + cells.top;
    this.bottom = cells.frame.center[1] - body.depth;
    this.outline = body;
    this.grain = Math.min(...cells.frame.cellSize, 0.5);
    this.#footprint = new Footprint(cells.frame);
    this.#fit = new PlaneFit(cells.frame.cellSize);
  }

  read(query: SurfaceQuery, out: SurfaceSample): boolean {
    const { frame } = this.cells;
    const { axis, center, cellSize, columns, rows } = frame;
    const place = placeOnGrid(frame, query.x, query.z);
    const x = place[0];
    const z = place[1];
    if (!(x >= 0 && z >= 0 && x <= columns * cellSize[0] && z <= rows * cellSize[1])) return false;
    out.slopeX = out.slopeZ = out.velocityX = out.velocityY = out.velocityZ = 0;
    out.compression = 1;
    if (!(query.floats && this.#readFootprint(query, out))) this.#readPoint(x / cellSize[0], z / cellSize[1], out);
    const { slopeX, slopeZ } = out;
    const velocityX = out.velocityX * this.outline.timeScale;
    const velocityZ = out.velocityZ * this.outline.timeScale;
    out.slopeX = slopeX * axis[0] - slopeZ * axis[1];
    out.slopeZ = slopeX * axis[1] + slopeZ * axis[0];
    out.velocityX = velocityX * axis[0] - velocityZ * axis[1];
    out.velocityZ = velocityX * axis[1] + velocityZ * axis[0];
    out.height += center[1];
    out.bed += center[1];
    return true;
  }

  mayWet(x: number, z: number, radius: number): boolean {
    const { frame } = this.cells;
    const reach = radius + (Math.max(farthestSearch, blurReach) + 1) * Math.max(frame.cellSize[0], frame.cellSize[1]);
    return this.cells.mayBeWet(areaAround(frame, placeOnGrid(frame, x, z), reach));
  }

  /**
   * The cell under a point decides whether it is wet. Of the four nearest cells, those that agree with it are blended.
   */
  #readPoint(x: number, z: number, out: SurfaceSample): void {
    const { cells } = this;
    const { columns, rows } = cells.frame;
    const cell = this.#cell;
    const ownColumn = Math.min(Math.floor(x), columns - 1);
    const ownRow = Math.min(Math.floor(z), rows - 1);
    cells.read(ownRow, ownColumn, cell);
    out.height = out.bed = Math.min(cell.ground, this.ceiling);
    const isWet = cell.depth > wetDepth;
    if (cell.ground >= wallHeight) return;
    if (!isWet && cell.level > cell.ground + wetDepth) {
      this.#readNearest(ownRow, ownColumn, out);
      return;
    }
    const firstColumn = Math.floor(x - 0.5);
    const firstRow = Math.floor(z - 0.5);
    const area = overlap([firstRow, firstColumn, firstRow + 2, firstColumn + 2], wholeArea(cells.frame));
    const window = cells.window(area);
    const weights = this.#pointWeights;
    const { ground, depth } = window.planes;
    for (let row = area[0], at = 0; row < area[2]; row++)
      for (let column = area[1], index = window.index(row, column); column < area[3]; column++, index++) {
        const weight = (1 + leastWeight - Math.abs(column + 0.5 - x)) * (1 + leastWeight - Math.abs(row + 0.5 - z));
        weights[at++] = depth[index] > wetDepth === isWet && ground[index] < wallHeight ? weight : 0;
      }
    const fit = this.#fit;
    fit.clear();
    fit.shiftX = -firstColumn;
    fit.shiftZ = -firstRow;
    fit.originX = fit.originZ = 0;
    fit.add(window, weights);
    fit.solve(1e-11, out);
    if (!isWet) out.height = out.bed;
  }

  /** Under a body, the water is that of the nearest wet cell in the first ring of cells that it does not fill. */
  #readNearest(ownRow: number, ownColumn: number, out: SurfaceSample): void {
    const { cells } = this;
    const { columns, rows } = cells.frame;
    const cell = this.#cell;
    let nearest = Infinity;
    for (let ring = 1, last = farthestSearch; ring <= last; ring++)
      for (let down = -ring; down <= ring; down++)
        for (let across = -ring; across <= ring; across += Math.abs(down) === ring ? 1 : 2 * ring) {
          const row = ownRow + down;
          const column = ownColumn + across;
          if (row < 0 || column < 0 || row >= rows || column >= columns) continue;
          cells.read(row, column, cell);
          const isWet = cell.depth > wetDepth;
          if (cell.ground >= wallHeight || (!isWet && cell.level > cell.ground + wetDepth)) continue;
          last = ring;
          if (!isWet || down * down + across * across >= nearest) continue;
          nearest = down * down + across * across;
          out.height = cell.level;
          out.velocityX = cell.velocityX;
          out.velocityZ = cell.velocityZ;
        }
  }

  /**
   * The mean over a footprint; false if none of it is wet. Dry ground that lies below the water counts too, since that
   * is how a wall feels the water that it holds back.
   */
  #readFootprint(query: SurfaceQuery, out: SurfaceSample): boolean {
    const { cells } = this;
    const footprint = this.#footprint;
    const fit = this.#fit;
    footprint.place(query);
    if (!cells.mayBeWet(footprint.area)) return false;
    const window = cells.window(footprint.area);
    fit.clear();
    fit.shiftX = fit.shiftZ = 0.5;
    fit.originX = footprint.x;
    fit.originZ = footprint.z;
    const hasShore = this.#addWater(window);
    if (fit.weight === 0) return false;
    if (hasShore) this.#addShore(window);
    const { cellSize } = cells.frame;
    fit.solve(0.01 * cellSize[0] * cellSize[1], out);
    return true;
  }

  /** Adds the footprint's wet cells to the fit, and says whether it also has open ground that is dry or barely wet. */
  #addWater(window: CellWindow): boolean {
    const { area } = window;
    const { ground, bed, depth } = window.planes;
    const weights = this.#footprint.weigh();
    let hasShore = false;
    for (let row = area[0], at = 0; row < area[2]; row++)
      for (let cell = window.index(row, area[1]), end = window.index(row, area[3]); cell < end; cell++, at++) {
        if (ground[cell] >= wallHeight) weights[at] = 0;
        if (depth[cell] >= feltDepth || weights[at] === 0) continue;
        hasShore ||= bed[cell] === ground[cell];
        weights[at] = depth[cell] > wetDepth ? weights[at] * (depth[cell] / feltDepth) : 0;
      }
    this.#fit.add(window, weights);
    return hasShore;
  }

  /** Adds that ground, where it lies below the water that has been added. */
  #addShore(window: CellWindow): void {
    const { area } = window;
    const { ground, bed, depth, displaced } = window.planes;
    const weights = this.#footprint.weigh();
    const { meanLevel } = this.#fit;
    for (let row = area[0], at = 0; row < area[2]; row++)
      for (let cell = window.index(row, area[1]), end = window.index(row, area[3]); cell < end; cell++, at++) {
        const level = bed[cell] + depth[cell] + displaced[cell];
        const counts = depth[cell] < feltDepth && bed[cell] <= ground[cell] && level < meanLevel;
        weights[at] = counts ? weights[at] * (1 - depth[cell] / feltDepth) : 0;
      }
    this.#fit.add(window, weights);
  }
}

export const flowSurfaces: SurfaceKind = {
  components: [flow],
  versionOf: cellsVersion,
  create(reader, body) {
    const settings = reader.view(body.id, flow);
    const cells = settings && cellsOf(reader, body.id);
    const surface = cells && new FlowSurface(body, cells, settings.bedCeiling);
    return surface && body.waves.length > 0 ? new WavyFlowSurface(surface, body) : surface;
  },
};
