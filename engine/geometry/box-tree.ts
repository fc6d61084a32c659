import type { Ray } from './ray.ts';

export interface Visitor {
  /** Told of each item whose box the ray meets, and of the t at which it does. It may shorten the ray. */
  visit(item: number, enter: number): void;
}

const leafSize = 4;
const deepest = 48;

/** Building costs about as much as this many looks at every box, so a tree that is seldom asked is never built. */
const scansBeforeBuilding = 16;

/** Boxes drift apart as they move, so a tree is built anew after this many refits. */
const mostRefits = 60;

/** Metres added to every box, so that rounding never hides an item, and the shape of the tree changes no result. */
const padding = 1e-6;

/** A bounding volume hierarchy over boxes of six numbers each: the least corner, then the greatest. */
export class BoxTree {
  readonly #order: Uint32Array;
  /** For each node, its first item in `#order` and their number; or its first child and 0. */
  #links = new Uint32Array(0);
  #axes = new Uint8Array(0);
  #bounds = new Float64Array(0);
  #nodes = 0;
  #scans = 0;
  #refits = 0;
  /** The greatest y of any box. Most rounds fly above it. */
  #ceiling = Infinity;
  readonly #stack = new Uint32Array(deepest + 2);
  /** The present ray: for each axis its origin plus and minus the padding, and the inverse of its direction. */
  readonly #probe = new Float64Array(9);

  constructor(readonly boxes: Float64Array) {
    this.#order = new Uint32Array(boxes.length / 6).map((_, item) => item);
  }

  /** To be called after `boxes` has changed. */
  refit(): void {
    this.#ceiling = -Infinity;
    for (let at = 4; at < this.boxes.length; at += 6) this.#ceiling = Math.max(this.#ceiling, this.boxes[at]);
    if (++this.#refits <= mostRefits) this.#fit();
    else this.#nodes = this.#scans = this.#refits = 0;
  }

  cast(ray: Ray, visitor: Visitor): void {
    const items = this.#order.length;
    const margin = padding + ray.girth * Math.SQRT2;
    if (ray.y + Math.min(ray.dy * ray.reach, 0) > this.#ceiling + 2 * margin) return;
    this.#aim(0, ray.x, ray.dx, margin);
    this.#aim(3, ray.y, ray.dy, margin);
    this.#aim(6, ray.z, ray.dz, margin);
    if (this.#nodes === 0 && items > leafSize && ++this.#scans >= scansBeforeBuilding) this.#build();
    if (this.#nodes > 0) this.#descend(ray, visitor);
    else for (let item = 0; item < items; item++) this.#offer(item, ray, visitor);
  }

  #descend(ray: Ray, visitor: Visitor): void {
    const order = this.#order;
    const stack = this.#stack;
    const links = this.#links;
    stack[0] = 0;
    for (let waiting = 1; waiting > 0; ) {
      const node = stack[--waiting];
      if (this.#enter(this.#bounds, node, ray.reach) < 0) continue;
      const first = links[node * 2];
      const count = links[node * 2 + 1];
      if (count === 0) {
        const nearer = this.#probe[this.#axes[node] * 3 + 2] < 0 ? 1 : 0;
        stack[waiting++] = first + 1 - nearer;
        stack[waiting++] = first + nearer;
      }
      for (let at = first; at < first + count; at++) this.#offer(order[at], ray, visitor);
    }
  }

  #aim(at: number, origin: number, direction: number, margin: number): void {
    this.#probe[at] = origin + margin;
    this.#probe[at + 1] = origin - margin;
    this.#probe[at + 2] = 1 / direction;
  }

  #offer(item: number, ray: Ray, visitor: Visitor): void {
    const enter = this.#enter(this.boxes, item, ray.reach);
    if (enter >= 0) visitor.visit(item, enter);
  }

  /** The t at which the present ray enters a box; −1 if it does not within `reach`. */
  #enter(boxes: Float64Array, box: number, reach: number): number {
    const probe = this.#probe;
    let enter = 0;
    let leave = reach;
    for (let axis = 0; axis < 3; axis++) {
      const inverse = probe[axis * 3 + 2];
      const low = (boxes[box * 6 + axis] - probe[axis * 3]) * inverse;
      const high = (boxes[box * 6 + 3 + axis] - probe[axis * 3 + 1]) * inverse;
      const near = inverse < 0 ? high : low;
      const far = inverse < 0 ? low : high;
      if (near > enter) enter = near;
      if (far < leave) leave = far;
      if (enter > leave) return -1;
    }
    return enter;
  }

  #build(): void {
    const items = this.#order.length;
    if (this.#links.length === 0) {
      this.#links = new Uint32Array(items * 4);
      this.#axes = new Uint8Array(items * 2);
    }
    this.#nodes = 1;
    this.#split(0, 0, items, 0);
    this.#bounds = new Float64Array(this.#nodes * 6);
    this.#fit();
  }

  /** Halves the longest side of the box around the items' centres. */
  #split(node: number, from: number, to: number, depth: number): void {
    const { boxes } = this;
    const order = this.#order;
    this.#links[node * 2] = from;
    this.#links[node * 2 + 1] = to - from;
    if (to - from <= leafSize || depth === deepest) return;
    let longest = 0;
    let middle = 0;
    for (let axis = 0; axis < 3; axis++) {
      let low = Infinity;
      let high = -Infinity;
      for (let at = from; at < to; at++) {
        const centre = boxes[order[at] * 6 + axis] + boxes[order[at] * 6 + 3 + axis];
        if (centre < low) low = centre;
        if (centre > high) high = centre;
      }
      if (!(high - low > longest)) continue;
      longest = high - low;
      middle = (low + high) / 2;
      this.#axes[node] = axis;
    }
    const axis = this.#axes[node];
    let cut = from;
    for (let at = from; at < to; at++) {
      const item = order[at];
      if (!(boxes[item * 6 + axis] + boxes[item * 6 + 3 + axis] < middle)) continue;
      order[at] = order[cut];
      order[cut++] = item;
    }
    if (cut === from || cut === to) cut = (from + to) >> 1;
    const child = this.#nodes;
    this.#nodes += 2;
    this.#links[node * 2] = child;
    this.#links[node * 2 + 1] = 0;
    this.#split(child, from, cut, depth + 1);
    this.#split(child + 1, cut, to, depth + 1);
  }

  /** Children are numbered after their parents, so one pass from the end fits all. */
  #fit(): void {
    const bounds = this.#bounds;
    for (let node = this.#nodes - 1; node >= 0; node--) {
      const first = this.#links[node * 2];
      const count = this.#links[node * 2 + 1];
      const source = count ? this.boxes : bounds;
      for (let axis = 0; axis < 3; axis++) {
        let low = Infinity;
        let high = -Infinity;
        for (let at = first; at < first + (count || 2); at++) {
          const box = (count ? this.#order[at] : at) * 6 + axis;
          if (source[box] < low) low = source[box];
          if (source[box + 3] > high) high = source[box + 3];
        }
        bounds[node * 6 + axis] = low;
        bounds[node * 6 + 3 + axis] = high;
      }
    }
  }
}
