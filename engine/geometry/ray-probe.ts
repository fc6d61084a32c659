import type { Ray } from './ray.ts';

export interface Visitor {
  /** Told of each item whose box the ray meets, and of the t at which it does. It may shorten the ray. */
  visit(item: number, enter: number): void;
}

/** Metres added to every box, so that rounding never hides an item, and the shape of a tree changes no result. */
const padding = 1e-6;

/** A ray made ready to be tried against many boxes, of six numbers each: the least corner, then the greatest. */
export class RayProbe {
  /** For each axis, the origin plus and minus the margin, and the inverse of the direction. */
  readonly #axes = new Float64Array(9);

  /** False if the ray stays above `ceiling`, the greatest y of any box, as most rounds do. */
  aim(ray: Ray, ceiling: number): boolean {
    const margin = padding + ray.girth * Math.SQRT2;
    if (ray.y + Math.min(ray.dy * ray.reach, 0) > ceiling + 2 * margin) return false;
    this.#aimAlong(0, ray.x, ray.dx, margin);
    this.#aimAlong(3, ray.y, ray.dy, margin);
    this.#aimAlong(6, ray.z, ray.dz, margin);
    return true;
  }

  runsBackwards(axis: number): boolean {
    return this.#axes[axis * 3 + 2] < 0;
  }

  /** The t at which the ray enters a box; −1 if it does not within `reach`. */
  enter(boxes: Float64Array, box: number, reach: number): number {
    const axes = this.#axes;
    let enter = 0;
    let leave = reach;
    for (let axis = 0; axis < 3; axis++) {
      const inverse = axes[axis * 3 + 2];
      const low = (boxes[box * 6 + axis] - axes[axis * 3]) * inverse;
      const high = (boxes[box * 6 + 3 + axis] - axes[axis * 3 + 1]) * inverse;
      const near = inverse < 0 ? high : low;
      const far = inverse < 0 ? low : high;
      if (near > enter) enter = near;
      if (far < leave) leave = far;
      if (enter > leave) return -1;
    }
    return enter;
  }

  #aimAlong(at: number, origin: number, direction: number, margin: number): void {
    this.#axes[at] = origin + margin;
    this.#axes[at + 1] = origin - margin;
    this.#axes[at + 2] = 1 / direction;
  }
}
