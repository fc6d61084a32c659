import { billowPoint } from './lobes.ts';

/** The noise repeats after this many cells. gpu/noise/noise.wesl has the same noise as a texture, and its mean. */
const [cells, mean] = [8, 0.65];

/** Cellular noise, less its mean. It looks only at the eight nearest cells, and rounds a crease by its two nearest points. */
export class Billows {
  readonly #points = new Float64Array(3 * cells * cells * cells);

  constructor() {
    for (let cell = 0; cell < cells * cells * cells; cell++)
      this.#points.set(billowPoint([cell & 7, (cell >> 3) & 7, cell >> 6]), 3 * cell);
  }

  at(x: number, y: number, z: number): number {
    const points = this.#points;
    const left = Math.floor(x - 0.5);
    const bottom = Math.floor(y - 0.5);
    const back = Math.floor(z - 0.5);
    let nearest = 9;
    let next = 9;
    for (let corner = 0; corner < 8; corner++) {
      const i = left + (corner & 1);
      const j = bottom + ((corner >> 1) & 1);
      const k = back + (corner >> 2);
      const at = 3 * ((i & 7) | ((j & 7) << 3) | ((k & 7) << 6));
      const dx = x - i - points[at];
      const dy = y - j - points[at + 1];
      const dz = z - k - points[at + 2];
      const squared = dx * dx + dy * dy + dz * dz;
      next = Math.min(next, Math.max(nearest, squared));
      nearest = Math.min(nearest, squared);
    }
    const crease = Math.max(1 - (next - nearest) / 0.18, 0);
    return Math.max(1 - 1.35 * nearest + 0.052 * crease * crease, 0) - mean;
  }
}
