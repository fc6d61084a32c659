import type { Cell } from '../../flow/cells.ts';
import type { SurfaceSample } from '../surface.ts';

/** The numbers that `PlaneFit` keeps for each cell, in order. */
const fitValue = { weight: 0, x: 1, z: 2, level: 3, ground: 4, velocityX: 5, velocityZ: 6 } as const;
const stride = Object.keys(fitValue).length;

/** Weighted means over some cells, and the plane that fits their levels best by least squares. One is reused. */
export class PlaneFit {
  #values = new Float64Array(4 * stride);
  #end = 0;

  get isEmpty(): boolean {
    return this.#end === 0;
  }

  /** Starts afresh, with room for some cells. */
  clear(room: number): void {
    if (room * stride > this.#values.length) this.#values = new Float64Array(2 * room * stride);
    this.#end = 0;
  }

  /** Adds a cell that lies `x` and `z` metres from any one origin. */
  add(weight: number, x: number, z: number, cell: Cell): void {
    const values = this.#values;
    const at = this.#end;
    values[at + fitValue.weight] = weight;
    values[at + fitValue.x] = x;
    values[at + fitValue.z] = z;
    values[at + fitValue.level] = cell.level;
    values[at + fitValue.ground] = cell.ground;
    values[at + fitValue.velocityX] = cell.velocityX;
    values[at + fitValue.velocityZ] = cell.velocityZ;
    this.#end = at + stride;
  }

  meanLevel(): number {
    const values = this.#values;
    let weight = 0;
    let level = 0;
    for (let at = 0; at < this.#end; at += stride) {
      weight += values[at + fitValue.weight];
      level += values[at + fitValue.weight] * values[at + fitValue.level];
    }
    return level / weight;
  }

  /** Writes the means and the slope. Cells that are spread by less than `least` m² along a line give no slope along it. */
  solve(least: number, out: SurfaceSample): void {
    const values = this.#values;
    let weight = 0;
    let sumX = 0;
    let sumZ = 0;
    let sumLevel = 0;
    let sumXX = 0;
    let sumXZ = 0;
    let sumZZ = 0;
    let sumXLevel = 0;
    let sumZLevel = 0;
    let ground = 0;
    let velocityX = 0;
    let velocityZ = 0;
    for (let at = 0; at < this.#end; at += stride) {
      const own = values[at + fitValue.weight];
      const x = values[at + fitValue.x];
      const z = values[at + fitValue.z];
      const level = values[at + fitValue.level];
      weight += own;
      sumX += own * x;
      sumZ += own * z;
      sumLevel += own * level;
      sumXX += own * x * x;
      sumXZ += own * x * z;
      sumZZ += own * z * z;
      sumXLevel += own * x * level;
      sumZLevel += own * z * level;
      ground += own * values[at + fitValue.ground];
      velocityX += own * values[at + fitValue.velocityX];
      velocityZ += own * values[at + fitValue.velocityZ];
    }
    const x = sumX / weight;
    const z = sumZ / weight;
    const level = sumLevel / weight;
    const xx = sumXX / weight - x * x + least;
    const xz = sumXZ / weight - x * z;
    const zz = sumZZ / weight - z * z + least;
    const xLevel = sumXLevel / weight - x * level;
    const zLevel = sumZLevel / weight - z * level;
    out.height = level;
    out.slopeX = (xLevel * zz - zLevel * xz) / (xx * zz - xz * xz);
    out.slopeZ = (zLevel * xx - xLevel * xz) / (xx * zz - xz * xz);
    out.bed = ground / weight;
    out.velocityX = velocityX / weight;
    out.velocityZ = velocityZ / weight;
  }
}
