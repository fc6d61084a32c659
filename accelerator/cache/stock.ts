import { blockSide } from '../../components/flow/planes.ts';
import { tileSide } from '../../engine/tiled-grid.ts';
import type { FlowState } from '../../queries/flow/state.ts';
import { flag } from '../../systems/flow/solver/blocks.ts';
import type { FlowSolver } from '../../systems/flow/solver/solver.ts';
import { movingPlanes, sharedPlanes } from './patch.ts';
import { blocksToTile, cornerOf, type Request, squares, tileOf } from './squares.ts';

/** Bits for what is out of date in a block: its shared planes, and its other moving ones. */
export const behind = { shared: 1, others: 2 };

const tileCells = tileSide * tileSide;

/** Values that are only moved or compared are taken two at a time. Two floats that are not NaN never make a NaN. */
const pairsOf = ({ buffer, byteOffset, length }: Float32Array): Float64Array =>
  new Float64Array(buffer, byteOffset, length / 2);

/** A tile of some cargo: `known` itself if that is equal, and `undefined` if all is 0. */
function tileFrom(
  cargo: Float32Array,
  pairs: Float64Array,
  start: number,
  known: Float32Array | undefined,
): Float32Array | undefined {
  const end = start + tileCells;
  if (known?.[tileCells / 2] === cargo[start + tileCells / 2]) {
    const before = pairsOf(known);
    let pair = 0;
    while (pair < before.length && before[pair] === pairs[start / 2 + pair]) pair++;
    if (pair === before.length) return known;
  }
  for (let pair = start / 2; pair < end / 2; pair++) if (pairs[pair] !== 0) return cargo.slice(start, end);
  return undefined;
}

/** Which blocks of a solver's memory are behind a remote grid, and where they are in the cargo from there. */
export class Stock {
  /** The bits of `behind` for each block, padded to whole words. */
  readonly stale: Uint8Array;
  #held: Request = { kind: 'blocks', list: [] };
  /** For each square of the kind that is held, its place in the cargo, or −1. */
  readonly #slots: Int32Array;
  readonly #planes: Float64Array[];
  #cargo: Float32Array | undefined;
  #pairs: Float64Array = new Float64Array();

  constructor(private readonly solver: FlowSolver) {
    this.stale = new Uint8Array(solver.blocks.words.byteLength);
    this.#slots = new Int32Array(this.stale.length).fill(-1);
    this.#planes = sharedPlanes.map((name) => pairsOf(solver.planes[name]));
  }

  /** `changed` has 1 for each block that the remote grid has gone on with. */
  fallBehind(changed: Uint8Array): void {
    const [stale, more] = [this.stale, changed].map(({ buffer }) => new Int32Array(buffer));
    for (let word = 0; word < stale.length; word++) stale[word] |= more[word] * (behind.shared | behind.others);
  }

  /** The tiles in which any block is marked. */
  tilesOf(marks: Uint8Array): number[] {
    const { blocksAcross, blocksDown, tilesAcross, tilesDown } = this.solver;
    const found = new Uint8Array(tilesAcross * tilesDown);
    for (let row = 0, block = 0; row < blocksDown; row++)
      for (let column = 0, first = Math.floor(row / blocksToTile) * tilesAcross; column < blocksAcross; column++)
        found[first + Math.floor(column / blocksToTile)] |= marks[block++];
    return [...found.keys()].filter((tile) => found[tile]);
  }

  receive(request: Request, cargo: Float32Array | undefined): void {
    for (const square of this.#held.list) this.#slots[square] = -1;
    for (let slot = 0; slot < request.list.length; slot++) this.#slots[request.list[slot]] = slot;
    this.#held = request;
    this.#cargo = cargo;
    if (cargo) this.#pairs = pairsOf(cargo);
  }

  /** Losing a device empties its cargo. */
  holds({ kind, list }: Request): boolean {
    if (list.length === 0) return true;
    if (!this.#cargo?.length || (kind === 'tiles' && this.#held.kind !== kind)) return false;
    return list.every((square) => (kind === 'tiles' ? this.#slots[square] : this.#slotOf(square)) >= 0);
  }

  /** Brings a block's shared planes up to date, and says whether it could. */
  takeBlock(block: number): boolean {
    const slot = this.#slotOf(block);
    const pairs = this.#pairs;
    if (slot < 0 || !this.#cargo?.length) return false;
    const { solver } = this;
    const { side, planes } = squares[this.#held.kind];
    const down = (Math.floor(block / solver.blocksAcross) * blockSide) % side;
    const across = ((block % solver.blocksAcross) * blockSide) % side;
    const [corner, pitch, stride] = [cornerOf(solver, block) >> 1, solver.pitch >> 1, side >> 1];
    let start = ((slot * planes.length * side + down) * side + across) >> 1;
    for (const plane of this.#planes) {
      for (let row = 0, from = start, to = corner; row < blockSide; row++, from += stride, to += pitch)
        for (let pair = 0; pair < blockSide >> 1; pair++) plane[to + pair] = pairs[from + pair];
      start += side * stride;
    }
    this.stale[block] &= ~behind.shared;
    solver.blocks.flags[block] |= flag.unsaved;
    return true;
  }

  /** Brings all up to date, from stale `tiles` that are held. */
  takeAll(tiles: readonly number[]): void {
    for (const tile of tiles)
      for (const [index, name] of movingPlanes.entries()) {
        const start = this.#startOf(tile, index);
        this.solver.writeTile(name, tile, this.#cargo?.subarray(start, start + tileCells));
      }
    this.stale.fill(0);
  }

  /** The tiles of memory, with the stale ones straight from the cargo. They share what they can with `known`. */
  overlay(memory: FlowState['tiles'], stale: readonly number[], known: FlowState['tiles']): FlowState['tiles'] {
    const planes = movingPlanes.map((name) => [...memory[name]]);
    for (const tile of stale)
      for (const [index, name] of movingPlanes.entries())
        planes[index][tile] = tileFrom(
          this.#cargo as Float32Array,
          this.#pairs,
          this.#startOf(tile, index),
          known[name][tile],
        );
    return {
      ...memory,
      ...Object.fromEntries(movingPlanes.map((name, index) => [name, Object.freeze(planes[index])])),
    };
  }

  #slotOf(block: number): number {
    return this.#slots[this.#held.kind === 'tiles' ? tileOf(this.solver, block) : block];
  }

  #startOf(tile: number, plane: number): number {
    return (this.#slots[tile] * movingPlanes.length + plane) * tileCells;
  }
}
