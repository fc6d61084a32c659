import type { vec3 } from '../math/index.ts';

/** Rounding may put a point that is on a surface this far to either side of it. */
export const slack = 1e-9;

/** Stands in for infinity where a product with 0 must stay 0. */
export const endless = 1e12;

/** The points `origin + direction × t` for t from 0 to `reach`. It is reused, since casts must not allocate. */
export class Ray {
  x = 0;
  y = 0;
  z = 0;
  dx = 0;
  dy = 0;
  dz = 0;
  /** Shortened to each nearer surface that is struck. */
  reach = 0;
  /** It strikes a box that it would miss by this much, and so does not slip through the joints of a wall. */
  girth = 0;
  /** For a ray that takes time, the shares of the tick at t = 0 and t = 1. By default it is all at the tick's end. */
  from = 1;
  to = 1;
  /** The normal of what was last struck, of any length. */
  nx = 0;
  ny = 0;
  nz = 0;
  /** Whether a mesh was last struck on the back of a face. */
  leaves = false;

  aim(origin: vec3.ReadonlyVec3, direction: vec3.ReadonlyVec3, reach: number): this {
    this.x = origin[0];
    this.y = origin[1];
    this.z = origin[2];
    this.dx = direction[0];
    this.dy = direction[1];
    this.dz = direction[2];
    this.reach = reach;
    return this;
  }

  /** Takes a surface at `t` if it is within reach. */
  strike(t: number, nx: number, ny: number, nz: number): boolean {
    if (!(t >= -slack && t <= this.reach)) return false;
    this.reach = Math.max(t, 0);
    this.nx = nx;
    this.ny = ny;
    this.nz = nz;
    return true;
  }

  /** Where it ends. */
  tip(): vec3.Vec3 {
    return [this.x + this.dx * this.reach, this.y + this.dy * this.reach, this.z + this.dz * this.reach];
  }
}

/** A shape in its own frame, before any scale. */
export interface Form {
  readonly min: vec3.ReadonlyVec3;
  readonly max: vec3.ReadonlyVec3;
  /** Strikes the ray with the first surface that it enters through. */
  cast(ray: Ray): boolean;
  /** Whether the ray begins inside, and not merely on the surface. */
  contains(ray: Ray): boolean;
}
