import type { CellWindow } from '../../flow/window.ts';
import type { SurfaceSample } from '../surface.ts';

/** Weighted means over some cells, and the plane that fits their levels best by least squares. One is reused. */
export class PlaneFit {
  /** The middle of a cell is at x = (column + shiftX) × cellX − originX, and the same holds along Z. */
  shiftX = 0;
  shiftZ = 0;
  originX = 0;
  originZ = 0;
  /** The sum of the weights. The rest are sums of weighted values and products. */
  weight = 0;
  #x = 0;
  #z = 0;
  #level = 0;
  #xx = 0;
  #xz = 0;
  #zz = 0;
  #xLevel = 0;
  #zLevel = 0;
  #ground = 0;
  #velocityX = 0;
  #velocityZ = 0;

  constructor(private readonly cellSize: readonly [number, number]) {}

  get meanLevel(): number {
    return this.#level / this.weight;
  }

  clear(): void {
    this.weight = this.#x = this.#z = this.#level = this.#xx = this.#xz = this.#zz = this.#xLevel = this.#zLevel = 0;
    this.#ground = this.#velocityX = this.#velocityZ = 0;
  }

  /** Adds the cells of a window's area, which have a weight each, in rows. */
  add(window: CellWindow, weights: Float64Array): void {
    const { area, pitch } = window;
    const { ground, bed, depth, displaced, velocityX, velocityZ } = window.planes;
    const { shiftX, originX } = this;
    const cellX = this.cellSize[0];
    // The sums are kept in variables while the loop runs, which is quicker than in fields.
    let sumWeight = this.weight;
    let sumX = this.#x;
    let sumZ = this.#z;
    let sumLevel = this.#level;
    let sumXX = this.#xx;
    let sumXZ = this.#xz;
    let sumZZ = this.#zz;
    let sumXLevel = this.#xLevel;
    let sumZLevel = this.#zLevel;
    let sumGround = this.#ground;
    let sumVelocityX = this.#velocityX;
    let sumVelocityZ = this.#velocityZ;
    for (let row = area[0], at = 0; row < area[2]; row++) {
      const z = (row + this.shiftZ) * this.cellSize[1] - this.originZ;
      for (let column = area[1], cell = window.index(row, column); column < area[3]; column++, cell++) {
        const weight = weights[at++];
        if (weight === 0) continue;
        const x = (column + shiftX) * cellX - originX;
        const level = bed[cell] + depth[cell] + displaced[cell];
        sumWeight += weight;
        sumX += weight * x;
        sumZ += weight * z;
        sumLevel += weight * level;
        sumXX += weight * x * x;
        sumXZ += weight * x * z;
        sumZZ += weight * z * z;
        sumXLevel += weight * x * level;
        sumZLevel += weight * z * level;
        sumGround += weight * ground[cell];
        sumVelocityX += weight * ((velocityX[cell] + velocityX[cell + 1]) / 2);
        sumVelocityZ += weight * ((velocityZ[cell] + velocityZ[cell + pitch]) / 2);
      }
    }
    this.weight = sumWeight;
    this.#x = sumX;
    this.#z = sumZ;
    this.#level = sumLevel;
    this.#xx = sumXX;
    this.#xz = sumXZ;
    this.#zz = sumZZ;
    this.#xLevel = sumXLevel;
    this.#zLevel = sumZLevel;
    this.#ground = sumGround;
    this.#velocityX = sumVelocityX;
    this.#velocityZ = sumVelocityZ;
  }

  /**
   * Writes the means and the slope. Cells that are spread by less than `least` m² along a line give no slope along it.
   */
  solve(least: number, out: SurfaceSample): void {
    const { weight, meanLevel } = this;
    const x = this.#x / weight;
    const z = this.#z / weight;
    const xx = this.#xx / weight - x * x + least;
    const xz = this.#xz / weight - x * z;
    const zz = this.#zz / weight - z * z + least;
    const xLevel = this.#xLevel / weight - x * meanLevel;
    const zLevel = this.#zLevel / weight - z * meanLevel;
    out.height = meanLevel;
    out.slopeX = (xLevel * zz - zLevel * xz) / (xx * zz - xz * xz);
    out.slopeZ = (zLevel * xx - xLevel * xz) / (xx * zz - xz * xz);
    out.bed = this.#ground / weight;
    out.velocityX = this.#velocityX / weight;
    out.velocityZ = this.#velocityZ / weight;
  }
}
