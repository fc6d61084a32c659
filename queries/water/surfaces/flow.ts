import { placeOnGrid } from '../../../components/flow/frame.ts';
import { wallHeight, wetDepth } from '../../../components/flow/planes.ts';
import { Footprint } from '../../flow/footprint.ts';
import { Cell, type Cells } from '../../flow/state.ts';
import type { WaterBody } from '../bodies.ts';
import type { SurfaceQuery, SurfaceSample, WaterSurface } from '../surface.ts';

/** Metres. A floating thing feels shallower water only in part, so that nothing jumps as a cell dries. */
const feltDepth = 0.01;

/** How many cells away water is looked for from under a body that stands in it. */
const farthestSearch = 64;

/** Weighted sums over cells, and the plane that fits their levels best. */
class Fit {
  weight = 0;
  x = 0;
  z = 0;
  level = 0;
  #xx = 0;
  #xz = 0;
  #zz = 0;
  #xLevel = 0;
  #zLevel = 0;

  clear(): void {
    this.weight = this.x = this.z = this.level = this.#xx = this.#xz = this.#zz = this.#xLevel = this.#zLevel = 0;
  }

  add(weight: number, x: number, z: number, level: number): void {
    this.weight += weight;
    this.x += weight * x;
    this.z += weight * z;
    this.level += weight * level;
    this.#xx += weight * x * x;
    this.#xz += weight * x * z;
    this.#zz += weight * z * z;
    this.#xLevel += weight * x * level;
    this.#zLevel += weight * z * level;
  }

  /** Writes the mean level, and the slope. Cells that are spread by less than `least` m² along a line give it none. */
  solve(least: number, out: SurfaceSample): void {
    const { weight } = this;
    const x = this.x / weight;
    const z = this.z / weight;
    out.height = this.level / weight;
    const xx = this.#xx / weight - x * x + least;
    const xz = this.#xz / weight - x * z;
    const zz = this.#zz / weight - z * z + least;
    const xLevel = this.#xLevel / weight - x * out.height;
    const zLevel = this.#zLevel / weight - z * out.height;
    out.slopeX = (xLevel * zz - zLevel * xz) / (xx * zz - xz * xz);
    out.slopeZ = (zLevel * xx - xLevel * xz) / (xx * zz - xz * xz);
  }
}

/** Water whose surface is that of a grid. The waves that are drawn on it are only for show. */
export class FlowSurface implements WaterSurface {
  readonly id: number;
  readonly density: number;
  readonly top: number;
  readonly bottom: number;
  readonly #footprint: Footprint;
  readonly #cell = new Cell();
  readonly #fit = new Fit();

  constructor(
    body: WaterBody,
    private readonly cells: Cells,
    private readonly ceiling: number,
  ) {
    this.id = body.id;
    this.density = body.density;
    this.top = cells.frame.center[1] + cells.top;
    this.bottom = cells.frame.center[1] - body.depth;
    this.#footprint = new Footprint(cells.frame);
  }

  read(place: SurfaceQuery, out: SurfaceSample): boolean {
    const { frame } = this.cells;
    const { axis, center, cellSize, columns, rows } = frame;
    const [x, z] = placeOnGrid(frame, place.x, place.z);
    if (!(x >= 0 && z >= 0 && x <= columns * cellSize[0] && z <= rows * cellSize[1])) return false;
    out.slopeX = out.slopeZ = out.velocityX = out.velocityY = out.velocityZ = 0;
    out.compression = 1;
    if (!(place.floats && this.#readFootprint(place, out))) this.#readPoint(x / cellSize[0], z / cellSize[1], out);
    const { slopeX, slopeZ, velocityX, velocityZ } = out;
    out.slopeX = slopeX * axis[0] - slopeZ * axis[1];
    out.slopeZ = slopeX * axis[1] + slopeZ * axis[0];
    out.velocityX = velocityX * axis[0] - velocityZ * axis[1];
    out.velocityZ = velocityX * axis[1] + velocityZ * axis[0];
    out.height += center[1];
    out.bed += center[1];
    return true;
  }

  /** The cell under a point says whether it is wet; those of the four nearest that are like it are blended. */
  #readPoint(x: number, z: number, out: SurfaceSample): void {
    const { cells } = this;
    const { columns, rows, cellSize } = cells.frame;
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
    const fit = this.#fit;
    fit.clear();
    out.bed = 0;
    for (let row = Math.max(firstRow, 0); row < Math.min(firstRow + 2, rows); row++)
      for (let column = Math.max(firstColumn, 0); column < Math.min(firstColumn + 2, columns); column++) {
        cells.read(row, column, cell);
        if (cell.depth > wetDepth !== isWet || cell.ground >= wallHeight) continue;
        // A little of every cell is kept, so that the slope is known in line with a cell's middle too.
        const weight = (1 + 1e-7 - Math.abs(column + 0.5 - x)) * (1 + 1e-7 - Math.abs(row + 0.5 - z));
        this.#gather(weight, (column - firstColumn) * cellSize[0], (row - firstRow) * cellSize[1], out);
      }
    this.#finish(1e-11, out);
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
          const [row, column] = [ownRow + down, ownColumn + across];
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
  #readFootprint(place: SurfaceQuery, out: SurfaceSample): boolean {
    const { cells } = this;
    const footprint = this.#footprint;
    const cell = this.#cell;
    const fit = this.#fit;
    footprint.cover(place);
    if (cells.mayBeWet?.(footprint.area) === false) return false;
    const [firstRow, firstColumn, endRow, endColumn] = footprint.area;
    fit.clear();
    out.bed = 0;
    let hasShore = false;
    for (let row = firstRow; row < endRow; row++)
      for (let column = firstColumn; column < endColumn; column++) {
        const weight = footprint.weight(row, column);
        if (weight === 0) continue;
        cells.read(row, column, cell);
        if (cell.ground >= wallHeight) continue;
        hasShore ||= cell.depth < feltDepth && cell.bed === cell.ground;
        if (cell.depth > wetDepth)
          this.#gather(
            weight * Math.min(cell.depth / feltDepth, 1),
            footprint.awayX(column),
            footprint.awayZ(row),
            out,
          );
      }
    if (fit.weight === 0) return false;
    const wetLevel = fit.level / fit.weight;
    for (let row = firstRow; hasShore && row < endRow; row++)
      for (let column = firstColumn; column < endColumn; column++) {
        cells.read(row, column, cell);
        if (cell.depth >= feltDepth || cell.bed > cell.ground || cell.level >= wetLevel) continue;
        this.#gather(
          footprint.weight(row, column) * (1 - cell.depth / feltDepth),
          footprint.awayX(column),
          footprint.awayZ(row),
          out,
        );
      }
    const { cellSize } = cells.frame;
    this.#finish(0.01 * cellSize[0] * cellSize[1], out);
    return true;
  }

  #gather(weight: number, x: number, z: number, out: SurfaceSample): void {
    const cell = this.#cell;
    this.#fit.add(weight, x, z, cell.level);
    out.bed += weight * cell.ground;
    out.velocityX += weight * cell.velocityX;
    out.velocityZ += weight * cell.velocityZ;
  }

  #finish(leastSpread: number, out: SurfaceSample): void {
    const { weight } = this.#fit;
    this.#fit.solve(leastSpread, out);
    out.bed /= weight;
    out.velocityX /= weight;
    out.velocityZ /= weight;
  }
}
