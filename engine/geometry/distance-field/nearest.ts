import type { vec3 } from '../../math/index.ts';
import type { Triangles } from './triangles.ts';

/** Samples within this many voxels of a triangle are measured against it. */
const band = 1.25;
/** A block of more samples than this is halved, so that a long slanting triangle does not cost its whole box. */
const largestBlock = 64;

/** For each sample of a lattice, the nearest triangle. Lengths are in voxels, from the first sample. */
export class NearestTriangles {
  readonly triangle: Int32Array;
  readonly squaredDistance: Float32Array;

  constructor(
    private readonly triangles: Triangles,
    private readonly counts: vec3.Vec3,
  ) {
    const samples = counts[0] * counts[1] * counts[2];
    this.triangle = new Int32Array(samples).fill(-1);
    this.squaredDistance = new Float32Array(samples).fill(Infinity);
    const from = (triangle: number, axis: number): number => Math.ceil(triangles.least(triangle, axis) - band);
    const to = (triangle: number, axis: number): number => Math.floor(triangles.greatest(triangle, axis) + band);
    for (let index = 0; index < triangles.count; index++)
      this.#measure(index, from(index, 0), from(index, 1), from(index, 2), to(index, 0), to(index, 1), to(index, 2));
    for (const x of [1, -1]) for (const y of [1, -1]) for (const z of [1, -1]) this.#sweep([x, y, z]);
  }

  #offer(triangle: number, sample: number, x: number, y: number, z: number): void {
    if (triangle < 0 || triangle === this.triangle[sample]) return;
    const squared = this.triangles.squaredDistance(triangle, x, y, z);
    if (squared >= this.squaredDistance[sample]) return;
    this.squaredDistance[sample] = squared;
    this.triangle[sample] = triangle;
  }

  #measure(triangle: number, x0: number, y0: number, z0: number, x1: number, y1: number, z1: number): void {
    const [width, height, depth] = [x1 - x0, y1 - y0, z1 - z0];
    if ((width + 1) * (height + 1) * (depth + 1) <= largestBlock) {
      const [columns, rows] = this.counts;
      for (let z = z0; z <= z1; z++)
        for (let y = y0; y <= y1; y++)
          for (let x = x0; x <= x1; x++) this.#offer(triangle, (z * rows + y) * columns + x, x, y, z);
      return;
    }
    const reach = band + Math.sqrt(width * width + height * height + depth * depth) / 2;
    if (this.triangles.squaredDistance(triangle, (x0 + x1) / 2, (y0 + y1) / 2, (z0 + z1) / 2) > reach * reach) return;
    if (width >= height && width >= depth) {
      this.#measure(triangle, x0, y0, z0, (x0 + x1) >> 1, y1, z1);
      this.#measure(triangle, ((x0 + x1) >> 1) + 1, y0, z0, x1, y1, z1);
    } else if (height >= depth) {
      this.#measure(triangle, x0, y0, z0, x1, (y0 + y1) >> 1, z1);
      this.#measure(triangle, x0, ((y0 + y1) >> 1) + 1, z0, x1, y1, z1);
    } else {
      this.#measure(triangle, x0, y0, z0, x1, y1, (z0 + z1) >> 1);
      this.#measure(triangle, x0, y0, ((z0 + z1) >> 1) + 1, x1, y1, z1);
    }
  }

  /** From one corner to the opposite one, each sample tries the triangles of the three neighbours that came before it. */
  #sweep(steps: vec3.Vec3): void {
    const [columns, rows, slices] = this.counts;
    const [firstX, firstY, firstZ] = this.counts.map((count, axis) => (steps[axis] > 0 ? 0 : count - 1));
    const [stepX, stepY, stepZ] = steps;
    const { triangle, squaredDistance } = this;
    for (let z = firstZ; z >= 0 && z < slices; z += stepZ) {
      for (let y = firstY; y >= 0 && y < rows; y += stepY) {
        for (let x = firstX; x >= 0 && x < columns; x += stepX) {
          const sample = (z * rows + y) * columns + x;
          if (squaredDistance[sample] <= band * band) continue;
          if (x !== firstX) this.#offer(triangle[sample - stepX], sample, x, y, z);
          if (y !== firstY) this.#offer(triangle[sample - stepY * columns], sample, x, y, z);
          if (z !== firstZ) this.#offer(triangle[sample - stepZ * columns * rows], sample, x, y, z);
        }
      }
    }
  }
}
