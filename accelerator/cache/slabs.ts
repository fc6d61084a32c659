// A large flood changes thousands of tiles in a tick, and an ArrayBuffer for each costs more to make, collect and clone
// than its values cost to copy. So the tiles of one plane that change together are views of one buffer: a slab.
import { tileCells } from '../../systems/flow/solver/layout.ts';

type Tile = Float32Array | undefined;

/** Fewer tiles than this are quick to make one by one. */
export const smallestSlab = 128;

/** Copies of some tiles of `values`, which holds one in each slot. */
export function copyTiles(values: Float32Array, slots: readonly number[], mayShare: boolean): Float32Array[] {
  const tileOf = (all: Float32Array, slot: number): Float32Array =>
    all.subarray(slot * tileCells, (slot + 1) * tileCells);
  if (!mayShare || slots.length < smallestSlab) return slots.map((slot) => tileOf(values, slot).slice());
  const slab = new Float32Array(slots.length * tileCells);
  return slots.map((slot, index) => {
    const tile = tileOf(slab, index);
    tile.set(tileOf(values, slot));
    return tile;
  });
}

/**
 * A view keeps all of its slab alive. So once most of a slab's tiles have been replaced, those that are left get buffers
 * of their own. `kept` lists the indices of the tiles that have not changed.
 */
export function releaseSlabs(tiles: Tile[], kept: readonly number[]): void {
  const users = new Map<ArrayBufferLike, number[]>();
  for (const index of kept) {
    const tile = tiles[index];
    if (tile && tile.buffer.byteLength > tile.byteLength && !users.get(tile.buffer)?.push(index))
      users.set(tile.buffer, [index]);
  }
  for (const [slab, indices] of users) {
    if (2 * indices.length * tileCells * Float32Array.BYTES_PER_ELEMENT >= slab.byteLength) continue;
    for (const index of indices) tiles[index] = tiles[index]?.slice();
  }
}
