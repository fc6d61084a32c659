import { type Bounds, boundsOverlap } from './bounds.ts';
import type { Ray } from './ray.ts';
import { RayProbe, type Visitor } from './ray-probe.ts';

const leafSize = 4;
const deepest = 48;

/** Building costs about as much as this many looks at every box, so a tree that is seldom asked is never built. */
const scansBeforeBuilding = 16;

/** A bounding volume hierarchy over boxes that never change, of six numbers each: the least corner, then the greatest. */
export class BoxTree {
  readonly #order: Uint32Array;
  /** For each node, its first item in `#order` and their number; or its first child and 0. */
  #links = new Uint32Array(0);
  #axes = new Uint8Array(0);
  #bounds = new Float64Array(0);
  #nodes = 0;
  #scans = 0;
  readonly #stack = new Uint32Array(deepest + 2);
  readonly #probe = new RayProbe();

  constructor(readonly boxes: Float64Array) {
    this.#order = new Uint32Array(boxes.length / 6).map((_, item) => item);
  }

  cast(ray: Ray, visitor: Visitor): void {
    const items = this.#order.length;
    this.#probe.aim(ray, Infinity);
    if (this.#nodes === 0 && items > leafSize && ++this.#scans >= scansBeforeBuilding) this.#build();
    if (this.#nodes > 0) this.#descend(ray, visitor);
    else for (let item = 0; item < items; item++) this.#offer(item, ray, visitor);
  }

  /** The items whose boxes meet a box, in rising order. */
  collect(box: Bounds): number[] {
    if (this.#nodes === 0 && this.#order.length > 0) this.#build();
    const found: number[] = [];
    const waiting = this.#nodes > 0 ? [0] : [];
    for (let node = waiting.pop(); node !== undefined; node = waiting.pop()) {
      if (!boundsOverlap(this.#bounds, node * 6, box)) continue;
      const [first, count] = [this.#links[node * 2], this.#links[node * 2 + 1]];
      if (count === 0) waiting.push(first, first + 1);
      for (const item of this.#order.subarray(first, first + count))
        if (boundsOverlap(this.boxes, item * 6, box)) found.push(item);
    }
    return found.sort((a, b) => a - b);
  }

  /**
   * The tree in depth-first order, to be walked with no stack. A node is its least corner, the fours of numbers that it
   * spans with all that is under it, its greatest corner, and the count of its own items. `write` puts those after it.
   */
  threaded(
    sizeOf: (item: number) => number,
    write: (item: number, numbers: Float32Array, at: number) => void,
  ): Float32Array {
    if (this.#nodes === 0 && this.#order.length > 0) this.#build();
    const numbers = new Float32Array(this.#order.reduce((sum, item) => sum + sizeOf(item), 8 * this.#nodes));
    const add = (node: number, start: number): number => {
      const [first, count] = [this.#links[node * 2], this.#links[node * 2 + 1]];
      let end = count ? start + 8 : add(first + 1, add(first, start + 8));
      for (const item of this.#order.subarray(first, first + count)) {
        write(item, numbers, end);
        end += sizeOf(item);
      }
      for (let side = 0; side < 6; side++) numbers[start + side + (side < 3 ? 0 : 1)] = this.#bounds[node * 6 + side];
      numbers[start + 3] = (end - start) / 4;
      numbers[start + 7] = count;
      return end;
    };
    if (this.#nodes > 0) add(0, 0);
    return numbers;
  }

  #descend(ray: Ray, visitor: Visitor): void {
    const order = this.#order;
    const stack = this.#stack;
    const links = this.#links;
    stack[0] = 0;
    for (let waiting = 1; waiting > 0; ) {
      const node = stack[--waiting];
      if (this.#probe.enter(this.#bounds, node, ray.reach) < 0) continue;
      const first = links[node * 2];
      const count = links[node * 2 + 1];
      if (count === 0) {
        const nearer = this.#probe.runsBackwards(this.#axes[node]) ? 1 : 0;
        stack[waiting++] = first + 1 - nearer;
        stack[waiting++] = first + nearer;
      }
      for (let at = first; at < first + count; at++) this.#offer(order[at], ray, visitor);
    }
  }

  #offer(item: number, ray: Ray, visitor: Visitor): void {
    const enter = this.#probe.enter(this.boxes, item, ray.reach);
    if (enter >= 0) visitor.visit(item, enter);
  }

  #build(): void {
    const items = this.#order.length;
    this.#links = new Uint32Array(items * 4);
    this.#axes = new Uint8Array(items * 2);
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
