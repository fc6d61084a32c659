import { type Area, type GridSize, isEmpty } from '../../components/flow/frame.ts';
import { GridLayout } from './solver/layout.ts';

/** A chain of overlaps that is not followed to its end in this many passes is taken to reach everything. */
const mostPasses = 4;

/** The part of a grid that must be worked out again, rounded up to whole blocks. */
export class DirtyRegion {
  isEmpty = true;
  readonly #layout: GridLayout;
  readonly #blocks: Uint8Array;

  constructor(size: GridSize) {
    this.#layout = new GridLayout(size);
    this.#blocks = new Uint8Array(this.#layout.blockCount);
  }

  clear(): void {
    if (!this.isEmpty) this.#blocks.fill(0);
    this.isEmpty = true;
  }

  addAll(): void {
    this.#blocks.fill(1);
    this.isEmpty = false;
  }

  add(area: Area): void {
    if (isEmpty(area)) return;
    const { blocksAcross } = this.#layout;
    const near = this.#layout.blocksNear(area);
    for (let row = near[0]; row < near[2]; row++)
      this.#blocks.fill(1, row * blocksAcross + near[1], row * blocksAcross + near[3]);
    this.isEmpty = false;
  }

  overlaps(area: Area): boolean {
    const { blocksAcross } = this.#layout;
    const near = this.#layout.blocksNear(area);
    for (let row = near[0]; row < near[2]; row++)
      for (let column = near[1]; column < near[3]; column++) if (this.#blocks[row * blocksAcross + column]) return true;
    return false;
  }

  /** Grows until each of some things is wholly inside it or wholly outside, and gives those inside in their order. */
  spreadOver<Thing extends { readonly area: Area }>(things: readonly Thing[]): readonly Thing[] {
    const isInside = new Uint8Array(things.length);
    for (let pass = 0; pass < mostPasses; pass++) {
      let hasGrown = false;
      for (let index = 0; index < things.length; index++) {
        if (isInside[index] || !this.overlaps(things[index].area)) continue;
        isInside[index] = 1;
        this.add(things[index].area);
        hasGrown = true;
      }
      if (!hasGrown) return things.filter((_, index) => isInside[index]);
    }
    this.addAll();
    return things;
  }
}
