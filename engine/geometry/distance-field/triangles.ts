import { clamp } from '../../math/index.ts';

/** Finds the nearest point of a triangle, which may be as thin as a line or a point. */
export class Triangles {
  readonly count: number;
  /** The weights of the second and third corner at the point last found. */
  u = 0;
  v = 0;

  /** Nine numbers to a triangle. */
  constructor(readonly corners: Float64Array) {
    this.count = corners.length / 9;
  }

  squaredDistance(triangle: number, x: number, y: number, z: number): number {
    const { corners } = this;
    const at = triangle * 9;
    const ax = corners[at + 3] - corners[at];
    const ay = corners[at + 4] - corners[at + 1];
    const az = corners[at + 5] - corners[at + 2];
    const bx = corners[at + 6] - corners[at];
    const by = corners[at + 7] - corners[at + 1];
    const bz = corners[at + 8] - corners[at + 2];
    const px = x - corners[at];
    const py = y - corners[at + 1];
    const pz = z - corners[at + 2];
    const aa = ax * ax + ay * ay + az * az;
    const ab = ax * bx + ay * by + az * bz;
    const bb = bx * bx + by * by + bz * bz;
    const ap = ax * px + ay * py + az * pz;
    const bp = bx * px + by * py + bz * pz;
    const determinant = aa * bb - ab * ab;
    let u = bb * ap - ab * bp;
    let v = aa * bp - ab * ap;
    if (u >= 0 && v >= 0 && u + v <= determinant && determinant > 1e-12 * aa * bb) {
      u /= determinant;
      v /= determinant;
    } else {
      // The nearest point of each edge, and its squared distance less that of the first corner.
      const cc = aa - 2 * ab + bb;
      const cp = bp - ap - ab + aa;
      const alongA = aa > 0 ? clamp(ap / aa, 0, 1) : 0;
      const alongB = bb > 0 ? clamp(bp / bb, 0, 1) : 0;
      const alongC = cc > 0 ? clamp(cp / cc, 0, 1) : 0;
      const toA = alongA * (alongA * aa - 2 * ap);
      const toB = alongB * (alongB * bb - 2 * bp);
      const toC = aa - 2 * ap + alongC * (alongC * cc - 2 * cp);
      if (toC < toA && toC < toB) {
        u = 1 - alongC;
        v = alongC;
      } else {
        u = toA <= toB ? alongA : 0;
        v = toA <= toB ? 0 : alongB;
      }
    }
    this.u = u;
    this.v = v;
    const dx = px - u * ax - v * bx;
    const dy = py - u * ay - v * by;
    const dz = pz - u * az - v * bz;
    return dx * dx + dy * dy + dz * dz;
  }

  least(triangle: number, axis: number): number {
    const at = triangle * 9 + axis;
    return Math.min(this.corners[at], this.corners[at + 3], this.corners[at + 6]);
  }

  greatest(triangle: number, axis: number): number {
    const at = triangle * 9 + axis;
    return Math.max(this.corners[at], this.corners[at + 3], this.corners[at + 6]);
  }
}
