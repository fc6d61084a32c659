// Burning ground is drawn in square blocks of cells.
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { burnTileSide } from '../../queries/burning/burn-grid.ts';
import { type BurntGround, blockSide, recentBlocks } from '../../queries/burning/recent.ts';
import { dying, flareAfter, kindling } from '../char/burns.wesl';

/** A rectangle in columns and rows, and the greatest flare within it. */
export class Patch {
  left = Infinity;
  top = Infinity;
  right = -Infinity;
  bottom = -Infinity;
  flare = 0;

  include(left: number, top: number, right: number, bottom: number, flare: number): void {
    this.left = Math.min(this.left, left);
    this.top = Math.min(this.top, top);
    this.right = Math.max(this.right, right);
    this.bottom = Math.max(this.bottom, bottom);
    this.flare = Math.max(this.flare, flare);
  }
}

/** The cells of a block that are in flames. */
export class Block extends Patch {
  /** The sum of their light, and the sums of that times their columns and their rows. */
  light = 0;
  column = 0;
  row = 0;
  /** A column and a row for each. */
  readonly cells: number[] = [];

  /** `left` is the seconds until its flames end. */
  add(column: number, row: number, age: number, left: number): void {
    const flare = flareAfter(age);
    const light = flare * flare * flare * Math.min(age / kindling, left / dying, 1);
    this.include(column, row, column, row, flare);
    this.cells.push(column, row);
    this.light += light;
    this.column += light * column;
    this.row += light * row;
  }
}

/** A patch that flames are blown over, and the blocks that they come from. */
export class Reach extends Patch {
  readonly sources: Block[] = [];
}

/** The blocks that have cells in flames. */
export function burningBlocks(reader: Reader<Component>, ground: BurntGround): Block[] {
  const { now } = ground;
  return recentBlocks(reader, ground, 0).flatMap(({ corner: [left, top], tile }) => {
    const block = new Block();
    for (let row = top; row < top + blockSide; row++) {
      for (let column = left; column < left + blockSide; column++) {
        const at = 2 * ((row % burnTileSide) * burnTileSide + (column % burnTileSide));
        const remaining = Math.abs(tile[at + 1]) - now;
        if (tile[at] && tile[at] < now && remaining > 0) block.add(column, row, now - tile[at], remaining);
      }
    }
    return block.light > 0 ? block : [];
  });
}

/**
 * Where those blocks' flames may be, when their tips are blown by some columns and rows. There is a patch for each block
 * that they reach, so no two overlap.
 */
export function reachedBlocks(blocks: readonly Block[], columns: number, rows: number): Iterable<Reach> {
  const patches = new Map<number, Reach>();
  const blockOf = (cell: number): number => Math.floor((cell + 0.5) / blockSide);
  for (const block of blocks) {
    const { flare } = block;
    const [left, right] = [
      block.left - 1 + Math.min(flare * columns, 0),
      block.right + 1 + Math.max(flare * columns, 0),
    ];
    const [top, bottom] = [block.top - 1 + Math.min(flare * rows, 0), block.bottom + 1 + Math.max(flare * rows, 0)];
    for (let z = blockOf(top); z <= blockOf(bottom); z++) {
      for (let x = blockOf(left); x <= blockOf(right); x++) {
        const [key, firstX, firstZ] = [z * 4096 + x, x * blockSide - 0.5, z * blockSide - 0.5];
        const patch = patches.get(key) ?? new Reach();
        patch.sources.push(block);
        patches.set(key, patch);
        patch.include(
          Math.max(left, firstX),
          Math.max(top, firstZ),
          Math.min(right, firstX + blockSide),
          Math.min(bottom, firstZ + blockSide),
          flare,
        );
      }
    }
  }
  return patches.values();
}
