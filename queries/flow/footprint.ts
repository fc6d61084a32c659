import { type Area, areaAround, cellCount, type GridFrame, placeOnGrid } from '../../components/flow/frame.ts';

/** The outline of a floating thing: its middle in the world, and its covariance about that in m². */
export interface FloatOutline {
  readonly x: number;
  readonly z: number;
  readonly spreadXX: number;
  readonly spreadXZ: number;
  readonly spreadZZ: number;
}

/** The square of the radius of the weight (1 − r⁴)², over its variance. */
const reachSquared = 6.4;

/** Variance added to each axis, in cells², so that the smallest thing covers several cells and glides across them. */
const blur = 0.5;

/** The blur widens a footprint by no more than this many cells. */
export const blurReach = Math.ceil(Math.sqrt(reachSquared * blur));

/**
 * The cells that a floating thing covers, as a smooth ellipse with the spread of its outline. It feels the water and
 * presses on it with the same weights, so that neither gains energy from the other. One is reused for many things.
 */
export class Footprint {
  /** The rectangle around it. */
  area: Area = [0, 0, 0, 0];
  /** Its middle, on the grid. */
  x = 0;
  z = 0;
  #weights = new Float64Array(0);
  /** The inverse of its covariance, scaled to give 1 at its rim. */
  #xx = 0;
  #xz = 0;
  #zz = 0;

  constructor(private readonly frame: GridFrame) {}

  /** Moves it to an outline. */
  place({ x, z, spreadXX, spreadXZ, spreadZZ }: FloatOutline): void {
    const { frame } = this;
    const { axis, cellSize } = frame;
    const cosine = axis[0];
    const sine = axis[1];
    const mixed = 2 * spreadXZ * cosine * sine;
    const xx = spreadXX * cosine * cosine + mixed + spreadZZ * sine * sine + blur * cellSize[0] * cellSize[0];
    const zz = spreadXX * sine * sine - mixed + spreadZZ * cosine * cosine + blur * cellSize[1] * cellSize[1];
    const xz = (spreadZZ - spreadXX) * cosine * sine + spreadXZ * (cosine * cosine - sine * sine);
    const scale = 1 / (reachSquared * (xx * zz - xz * xz));
    this.#xx = zz * scale;
    this.#xz = -2 * xz * scale;
    this.#zz = xx * scale;
    const middle = placeOnGrid(frame, x, z);
    this.x = middle[0];
    this.z = middle[1];
    this.area = areaAround(frame, middle, Math.sqrt(reachSquared * xx), Math.sqrt(reachSquared * zz));
  }

  /** A weight for each cell of its area, in rows. The caller may change them; the next call fills the array again. */
  weigh(): Float64Array {
    const { area, x: middleX, z: middleZ } = this;
    if (cellCount(area) > this.#weights.length) this.#weights = new Float64Array(2 * cellCount(area));
    const weights = this.#weights;
    const cellX = this.frame.cellSize[0];
    const cellZ = this.frame.cellSize[1];
    const xx = this.#xx;
    const xz = this.#xz;
    const zz = this.#zz;
    for (let row = area[0], at = 0; row < area[2]; row++) {
      const z = (row + 0.5) * cellZ - middleZ;
      for (let column = area[1]; column < area[3]; column++) {
        const x = (column + 0.5) * cellX - middleX;
        const squared = x * (xx * x + xz * z) + zz * z * z;
        const fall = 1 - squared * squared;
        weights[at++] = fall > 0 ? fall * fall : 0;
      }
    }
    return weights;
  }
}
