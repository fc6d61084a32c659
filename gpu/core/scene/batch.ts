import type { vec3 } from '../../../engine/math/index.ts';
import { firstWhere } from '../../../engine/search.ts';
import type { Mesh } from './mesh-pool.ts';
import type { TextureSet } from './texture-set.ts';

/** A box along the world's axes. */
export interface WorldBox {
  readonly center: vec3.Vec3;
  readonly halfExtents: vec3.Vec3;
}

/** What the instances of a batch have in common, beside their mesh. */
export interface BatchTraits {
  readonly doubleSided: boolean;
  readonly isTransparent: boolean;
  /** Their textures cut holes in them. */
  readonly isCut: boolean;
  readonly castsShadow: boolean;
  readonly isConvex: boolean;
  /** They are a plane, or tiles of terrain. */
  readonly isGround: boolean;
  readonly textures: TextureSet | undefined;
}

interface Member extends WorldBox {
  readonly slot: number;
  readonly order: number;
}

/** A batch with no more members than this gives their own boxes, and a larger one gives one box round them all. */
const mostListedBoxes = 64;
/** A box that has only been grown is fitted again once this share of the members have moved or left. */
const refitShare = 1 / 8;
const removed = -1;

/** The instances that can be drawn together. Its box holds them all, but may be larger than it need be. */
export class Batch implements WorldBox {
  readonly center: vec3.Vec3 = [0, 0, 0];
  readonly halfExtents: vec3.Vec3 = [0, 0, 0];
  /** For an endless plane, which has a batch to itself: its unit normal. */
  planeNormal: vec3.Vec3 | undefined;
  /** The slots of its members, in the order in which they are drawn. */
  slots = new Uint32Array(0);
  #orders = new Float64Array(0);
  readonly #members = new Set<Member>();
  /** The slot that each order has been given since the last `commit`, or `removed`. */
  readonly #edits = new Map<number, number>();
  readonly #low = [Infinity, Infinity, Infinity];
  readonly #high = [-Infinity, -Infinity, -Infinity];
  #staleCount = 0;

  constructor(
    readonly key: string,
    /** Its mesh, or the levels of detail of a curved one. */
    readonly meshes: readonly Mesh[],
    readonly traits: BatchTraits,
  ) {}

  get firstOrder(): number {
    return this.#orders[0];
  }

  get members(): Iterable<WorldBox> {
    return this.#members;
  }

  /** Boxes that between them hold every member. */
  get boxes(): Iterable<WorldBox> {
    return this.#members.size > mostListedBoxes ? [this] : this.#members;
  }

  add(member: Member): void {
    this.#members.add(member);
    this.#edits.set(member.order, member.slot);
  }

  remove(member: Member): void {
    this.#members.delete(member);
    this.#edits.set(member.order, removed);
    this.#staleCount++;
  }

  /** Call this after a member has been placed. */
  moved(member: Member): void {
    this.#enclose(member);
    this.#staleCount++;
  }

  /** Brings `slots` and the box up to date, at a cost that follows what has changed but for one copy of the lists. */
  commit(): void {
    if (this.#edits.size > 0) this.#mergeEdits();
    if (this.#staleCount >= refitShare * this.#members.size) {
      this.#low.fill(Infinity);
      this.#high.fill(-Infinity);
      for (const member of this.#members) this.#enclose(member);
      this.#staleCount = 0;
    }
    for (let axis = 0; axis < 3; axis++) {
      this.center[axis] = (this.#low[axis] + this.#high[axis]) / 2;
      this.halfExtents[axis] = (this.#high[axis] - this.#low[axis]) / 2;
    }
  }

  #enclose({ center, halfExtents }: WorldBox): void {
    for (let axis = 0; axis < 3; axis++) {
      this.#low[axis] = Math.min(this.#low[axis], center[axis] - halfExtents[axis]);
      this.#high[axis] = Math.max(this.#high[axis], center[axis] + halfExtents[axis]);
    }
  }

  #mergeEdits(): void {
    const [orders, slots] = [new Float64Array(this.#members.size), new Uint32Array(this.#members.size)];
    let [from, to] = [0, 0];
    const copyUpTo = (end: number): void => {
      if (end === from) return;
      orders.set(this.#orders.subarray(from, end), to);
      slots.set(this.slots.subarray(from, end), to);
      to += end - from;
      from = end;
    };
    for (const order of Float64Array.from(this.#edits.keys()).sort()) {
      copyUpTo(firstWhere(this.#orders.length, (index) => this.#orders[index] >= order));
      if (this.#orders[from] === order) from++;
      const slot = this.#edits.get(order) as number;
      if (slot === removed) continue;
      orders[to] = order;
      slots[to++] = slot;
    }
    copyUpTo(this.#orders.length);
    this.#orders = orders;
    this.slots = slots;
    this.#edits.clear();
  }
}
