import { type Bounds, boundsOverlap } from './bounds.ts';
import type { Ray } from './ray.ts';
import { RayProbe, type Visitor } from './ray-probe.ts';

/** Node 0 stands for none. */
const none = 0;

/** A leaf that has moved is given this share of its largest side as slack, so that it seldom has to be put in again. */
const slackShare = 0.25;

/** The tree is balanced, so no path is longer than this. */
const deepest = 64;

/**
 * A bounding volume hierarchy whose leaves come, go and move, each at a cost of the logarithm of their number. A leaf
 * goes in beside the node that it enlarges least, and rotations keep the tree balanced (Catto, "Dynamic Bounding Volume
 * Hierarchies", GDC 2019). Queries test a leaf's exact box, so the tree's past changes only the order of their answers.
 */
export class DynamicTree {
  /** A leaf's exact box, or the box round a branch's children with their slack. */
  #boxes = new Float64Array(0);
  /** For each node: its parent, its two children, and its height. A leaf has no first child, and its item for the second. */
  #links = new Uint32Array(0);
  #slack = new Float32Array(0);
  #root = none;
  #count = 1;
  readonly #free: number[] = [];
  readonly #probe = new RayProbe();
  readonly #stack = new Uint32Array(deepest);
  readonly #entries = new Float64Array(deepest);

  /** Gives the leaf, by which the item is moved and removed. */
  insert(item: number, box: Bounds): number {
    const leaf = this.#allocate();
    this.#links.set([none, none, item, 0], leaf * 4);
    this.#boxes.set(box, leaf * 6);
    this.#attach(leaf);
    return leaf;
  }

  move(leaf: number, box: Bounds): void {
    const boxes = this.#boxes;
    const parent = this.#links[leaf * 4];
    let fits = parent !== none;
    for (let axis = 0; axis < 3; axis++) {
      fits &&= box[axis] >= boxes[parent * 6 + axis] && box[axis + 3] <= boxes[parent * 6 + axis + 3];
      boxes[leaf * 6 + axis] = box[axis];
      boxes[leaf * 6 + axis + 3] = box[axis + 3];
    }
    if (fits) return;
    this.#detach(leaf);
    this.#slack[leaf] = Math.min(slackShare * Math.max(box[3] - box[0], box[4] - box[1], box[5] - box[2]), 1);
    this.#attach(leaf);
  }

  remove(leaf: number): void {
    this.#detach(leaf);
    this.#free.push(leaf);
  }

  /** Offers items along a ray, the nearer branch first. The visitor must not use this tree. */
  cast(ray: Ray, visitor: Visitor): void {
    const [boxes, links, probe, stack, entries] = [this.#boxes, this.#links, this.#probe, this.#stack, this.#entries];
    const root = this.#root;
    if (root === none || !probe.aim(ray, boxes[root * 6 + 4])) return;
    stack[0] = root;
    entries[0] = probe.enter(boxes, root, ray.reach);
    for (let waiting = 1; waiting > 0; ) {
      const node = stack[--waiting];
      const enter = entries[waiting];
      if (enter < 0 || enter > ray.reach) continue;
      const first = links[node * 4 + 1];
      const second = links[node * 4 + 2];
      if (first === none) {
        visitor.visit(second, enter);
        continue;
      }
      const enterFirst = probe.enter(boxes, first, ray.reach);
      const enterSecond = probe.enter(boxes, second, ray.reach);
      const nearer = enterFirst < enterSecond ? 1 : 0;
      stack[waiting + nearer] = first;
      entries[waiting + nearer] = enterFirst;
      stack[waiting + 1 - nearer] = second;
      entries[waiting + 1 - nearer] = enterSecond;
      waiting += 2;
    }
  }

  /** Adds the items whose boxes meet a box. */
  collect(box: Bounds, found: number[]): void {
    const [boxes, links, stack] = [this.#boxes, this.#links, this.#stack];
    stack[0] = this.#root;
    for (let waiting = this.#root === none ? 0 : 1; waiting > 0; ) {
      const node = stack[--waiting];
      if (!boundsOverlap(boxes, node * 6, box)) continue;
      if (links[node * 4 + 1] === none) found.push(links[node * 4 + 2]);
      else {
        stack[waiting++] = links[node * 4 + 1];
        stack[waiting++] = links[node * 4 + 2];
      }
    }
  }

  #allocate(): number {
    const node = this.#free.pop() ?? this.#count++;
    if (node >= this.#slack.length) {
      const size = node + 16 + (node >> 2);
      const [boxes, links, slack] = [new Float64Array(size * 6), new Uint32Array(size * 4), new Float32Array(size)];
      boxes.set(this.#boxes);
      links.set(this.#links);
      slack.set(this.#slack);
      [this.#boxes, this.#links, this.#slack] = [boxes, links, slack];
    }
    this.#slack[node] = 0;
    return node;
  }

  /** Half the surface area of the box round two nodes. */
  #areaOf(a: number, b: number): number {
    const boxes = this.#boxes;
    const x = Math.max(boxes[a * 6 + 3], boxes[b * 6 + 3]) - Math.min(boxes[a * 6], boxes[b * 6]);
    const y = Math.max(boxes[a * 6 + 4], boxes[b * 6 + 4]) - Math.min(boxes[a * 6 + 1], boxes[b * 6 + 1]);
    const z = Math.max(boxes[a * 6 + 5], boxes[b * 6 + 5]) - Math.min(boxes[a * 6 + 2], boxes[b * 6 + 2]);
    return x * y + y * z + z * x;
  }

  /** The area that going down into a child would add to the tree, at least. */
  #costInside(child: number, leaf: number): number {
    const isLeaf = this.#links[child * 4 + 1] === none;
    return this.#areaOf(child, leaf) - (isLeaf ? 0 : this.#areaOf(child, child));
  }

  #attach(leaf: number): void {
    let sibling = this.#root;
    if (sibling === none) {
      this.#replaceChild(none, none, leaf);
      return;
    }
    const branch = this.#allocate();
    const links = this.#links;
    // Going all the way down keeps the heights of siblings within two, which one rotation mends.
    while (links[sibling * 4 + 1] !== none) {
      const [first, second] = [links[sibling * 4 + 1], links[sibling * 4 + 2]];
      sibling = this.#costInside(first, leaf) < this.#costInside(second, leaf) ? first : second;
    }
    this.#replaceChild(links[sibling * 4], sibling, branch);
    this.#adopt(branch, sibling, leaf);
    this.#refitAbove(branch);
  }

  #detach(leaf: number): void {
    const links = this.#links;
    const parent = links[leaf * 4];
    if (parent === none) {
      this.#root = none;
      return;
    }
    const sibling = links[parent * 4 + 1] === leaf ? links[parent * 4 + 2] : links[parent * 4 + 1];
    this.#replaceChild(links[parent * 4], parent, sibling);
    this.#free.push(parent);
    this.#refitAbove(sibling);
  }

  #replaceChild(parent: number, old: number, child: number): void {
    const links = this.#links;
    links[child * 4] = parent;
    if (parent === none) this.#root = child;
    else links[parent * 4 + (links[parent * 4 + 1] === old ? 1 : 2)] = child;
  }

  /** Makes two nodes the children of a branch, and fits that round them. */
  #adopt(branch: number, first: number, second: number): void {
    const [boxes, links, slack] = [this.#boxes, this.#links, this.#slack];
    links[first * 4] = links[second * 4] = branch;
    links[branch * 4 + 1] = first;
    links[branch * 4 + 2] = second;
    links[branch * 4 + 3] = 1 + Math.max(links[first * 4 + 3], links[second * 4 + 3]);
    for (let low = 0, high = 3; low < 3; low++, high++) {
      boxes[branch * 6 + low] = Math.min(
        boxes[first * 6 + low] - slack[first],
        boxes[second * 6 + low] - slack[second],
      );
      boxes[branch * 6 + high] = Math.max(
        boxes[first * 6 + high] + slack[first],
        boxes[second * 6 + high] + slack[second],
      );
    }
  }

  #refitAbove(start: number): void {
    const links = this.#links;
    for (let node = links[start * 4]; node !== none; node = links[node * 4]) {
      const first = links[node * 4 + 1];
      const second = links[node * 4 + 2];
      const lean = links[first * 4 + 3] - links[second * 4 + 3];
      if (lean > 1) node = this.#rotate(node, first, second);
      else if (lean < -1) node = this.#rotate(node, second, first);
      else this.#adopt(node, first, second);
    }
  }

  /** Lifts a branch's taller child into its place, and gives that child. */
  #rotate(branch: number, tall: number, short: number): number {
    const links = this.#links;
    const [first, second] = [links[tall * 4 + 1], links[tall * 4 + 2]];
    const lean = links[first * 4 + 3] - links[second * 4 + 3];
    const keepsFirst = lean ? lean > 0 : this.#areaOf(short, second) < this.#areaOf(short, first);
    this.#replaceChild(links[branch * 4], branch, tall);
    this.#adopt(branch, short, keepsFirst ? second : first);
    this.#adopt(tall, branch, keepsFirst ? first : second);
    return tall;
  }
}
