import { type Area, areaAround, type GridFrame, placeOnGrid } from '../../components/flow/frame.ts';
import type { SurfaceQuery } from '../water/surface.ts';

/** The square of the radius of the weight (1 − r⁴)², over its variance. */
const reachSquared = 6.4;

/** Variance added to each axis, in cells², so that the smallest thing covers several cells and glides across them. */
const blur = 0.5;

/**
 * The cells that a floating thing covers, as a smooth ellipse with the spread of its outline. It feels the water and
 * presses on it with the same weights, so that neither gains energy from the other.
 */
export class Footprint {
  area: Area = [0, 0, 0, 0];
  /** Its middle, on the grid. */
  x = 0;
  z = 0;
  /** The inverse of its covariance, scaled to give 1 at its rim. */
  #xx = 0;
  #xz = 0;
  #zz = 0;

  readonly #cellX: number;
  readonly #cellZ: number;

  constructor(private readonly frame: GridFrame) {
    [this.#cellX, this.#cellZ] = frame.cellSize;
  }

  cover({ x, z, spreadXX, spreadXZ, spreadZZ }: SurfaceQuery): void {
    const { frame } = this;
    const { axis, cellSize } = frame;
    const [cosine, sine] = axis;
    const mixed = 2 * spreadXZ * cosine * sine;
    const xx = spreadXX * cosine * cosine + mixed + spreadZZ * sine * sine + blur * cellSize[0] * cellSize[0];
    const zz = spreadXX * sine * sine - mixed + spreadZZ * cosine * cosine + blur * cellSize[1] * cellSize[1];
    const xz = (spreadZZ - spreadXX) * cosine * sine + spreadXZ * (cosine * cosine - sine * sine);
    const scale = 1 / (reachSquared * (xx * zz - xz * xz));
    this.#xx = zz * scale;
    this.#xz = -2 * xz * scale;
    this.#zz = xx * scale;
    const place = placeOnGrid(frame, x, z);
    [this.x, this.z] = place;
    this.area = areaAround(frame, place, Math.sqrt(reachSquared * xx), Math.sqrt(reachSquared * zz));
  }

  /** Metres from its middle to that of a cell. */
  awayX(column: number): number {
    return (column + 0.5) * this.#cellX - this.x;
  }

  awayZ(row: number): number {
    return (row + 0.5) * this.#cellZ - this.z;
  }

  weight(row: number, column: number): number {
    const x = this.awayX(column);
    const z = this.awayZ(row);
    const squared = x * (this.#xx * x + this.#xz * z) + this.#zz * z * z;
    const fall = 1 - squared * squared;
    return fall > 0 ? fall * fall : 0;
  }
}
