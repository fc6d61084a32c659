import { tileSide } from '../../../engine/tiled-grid.ts';
import { flag } from '../blocks.ts';
import { blockSide } from '../planes.ts';
import type { Solver } from '../solver.ts';
import { cornerOf, movingPlanes } from './patch.ts';

const blocksToTile = tileSide / blockSide;
const tileCells = tileSide * tileSide;

/** Which blocks of a solver's memory are behind a remote grid, and where their tiles are in the cargo from there. */
export class Stock {
  /** 1 for a block whose moving planes are out of date. */
  readonly stale: Uint8Array;
  /** For each tile, its place in the cargo, or −1. */
  readonly #slots: Int32Array;
  readonly #planes: Float32Array[];

  constructor(private readonly solver: Solver) {
    this.stale = new Uint8Array(solver.blocks.flags.length);
    this.#slots = new Int32Array(solver.tilesAcross * solver.tilesDown).fill(-1);
    this.#planes = movingPlanes.map((name) => solver.planes[name]);
  }

  get allTiles(): number[] {
    return [...this.#slots.keys()];
  }

  tileOf(block: number): number {
    const { blocksAcross, tilesAcross } = this.solver;
    const row = Math.floor(block / blocksAcross / blocksToTile);
    return row * tilesAcross + Math.floor((block % blocksAcross) / blocksToTile);
  }

  /** Whether any block of a tile is marked. */
  isMarked(tile: number, marks: Uint8Array): boolean {
    return this.#someBlock(tile, (block) => marks[block] !== 0);
  }

  holds(tile: number): boolean {
    return this.#slots[tile] >= 0;
  }

  /** Says which tiles the cargo now has. */
  receive(tiles: readonly number[]): void {
    this.#slots.fill(-1);
    for (let slot = 0; slot < tiles.length; slot++) this.#slots[tiles[slot]] = slot;
  }

  takeBlock(cargo: Float32Array, block: number): void {
    const { solver } = this;
    const { pitch, blocksAcross } = solver;
    const corner = cornerOf(solver, block);
    const [down, across] = [Math.floor(block / blocksAcross) % blocksToTile, (block % blocksAcross) % blocksToTile];
    let start =
      this.#slots[this.tileOf(block)] * movingPlanes.length * tileCells + (down * tileSide + across) * blockSide;
    for (const plane of this.#planes) {
      for (let row = 0, from = start, to = corner; row < blockSide; row++, from += tileSide, to += pitch)
        for (let column = 0; column < blockSide; column++) plane[to + column] = cargo[from + column];
      start += tileCells;
    }
    this.#freshen(block);
  }

  takeTile(cargo: Float32Array, tile: number): void {
    for (const [index, name] of movingPlanes.entries()) {
      const start = (this.#slots[tile] * movingPlanes.length + index) * tileCells;
      this.solver.writeTile(name, tile, cargo.subarray(start, start + tileCells));
    }
    this.#someBlock(tile, (block) => this.#freshen(block));
  }

  #freshen(block: number): undefined {
    this.stale[block] = 0;
    this.solver.blocks.flags[block] |= flag.unsaved;
  }

  #someBlock(tile: number, test: (block: number) => boolean | undefined): boolean {
    const { tilesAcross, blocksAcross, blocksDown } = this.solver;
    const [top, left] = [Math.floor(tile / tilesAcross) * blocksToTile, (tile % tilesAcross) * blocksToTile];
    for (let row = top; row < Math.min(top + blocksToTile, blocksDown); row++)
      for (let column = left; column < Math.min(left + blocksToTile, blocksAcross); column++)
        if (test(row * blocksAcross + column)) return true;
    return false;
  }
}
