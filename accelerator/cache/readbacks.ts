import { blockSide, steppedPlanes, waterPlanes } from '../../components/flow/planes.ts';
import { tileSide } from '../../engine/tiled-grid.ts';
import type { FlowTiles, Tiles } from '../../queries/flow/state.ts';
import { type GridLayout, tileCells } from '../../systems/flow/solver/layout.ts';
import { type ReadResult, tileSlot } from './backend.ts';
import { copyTiles, releaseSlabs } from './slabs.ts';

/** Water that has come back from the hardware. It is copied only where it is read. */
export interface Readback {
  has(block: number): boolean;
  /** Copies a block that it has into `targets`, which are a solver's `waterPlanes`. */
  copyBlock(block: number, targets: readonly Float32Array[]): void;
}

const blockCells = blockSide * blockSide;

/** Copies a block that starts at `source[start]`, or zeros if there is no source. */
function copySquare(
  source: Float32Array | undefined,
  start: number,
  sourcePitch: number,
  target: Float32Array,
  corner: number,
  targetPitch: number,
): void {
  for (let row = 0, from = start, to = corner; row < blockSide; row++, from += sourcePitch, to += targetPitch)
    for (let column = 0; column < blockSide; column++) target[to + column] = source ? source[from + column] : 0;
}

/** Some blocks. */
export class BlockReadback implements Readback {
  readonly #slots = new Map<number, number>();

  constructor(
    private readonly layout: GridLayout,
    blocks: readonly number[],
    private readonly values: Float32Array,
  ) {
    for (let slot = 0; slot < blocks.length; slot++) this.#slots.set(blocks[slot], slot);
  }

  /** Losing a device empties its mapped buffers. */
  has(block: number): boolean {
    return this.values.length > 0 && this.#slots.has(block);
  }

  copyBlock(block: number, targets: readonly Float32Array[]): void {
    const { layout, values } = this;
    const corner = layout.cornerOfBlock(block);
    const first = (this.#slots.get(block) as number) * targets.length;
    for (let plane = 0; plane < targets.length; plane++)
      copySquare(values, (first + plane) * blockCells, blockSide, targets[plane], corner, layout.pitch);
  }
}

/** The whole state, as the tiles that differ from a baseline. With no `result`, it is the baseline itself. */
export class TileReadback implements Readback {
  constructor(
    private readonly layout: GridLayout,
    private readonly baseline: FlowTiles,
    private readonly result?: ReadResult,
  ) {}

  /** Losing a device empties its mapped buffers. */
  get isIntact(): boolean {
    return this.result?.slots.length !== 0;
  }

  has(): boolean {
    return this.isIntact;
  }

  copyBlock(block: number, targets: readonly Float32Array[]): void {
    const { layout, result } = this;
    const row = layout.firstRowOf(block);
    const column = layout.firstColumnOf(block);
    const tile = layout.tileAt(row, column);
    const inTile = (row % tileSide) * tileSide + (column % tileSide);
    for (let plane = 0; plane < waterPlanes.length; plane++) {
      const slot = this.#slotOf(plane, tile);
      const source = slot < 0 ? this.#knownTile(plane, tile, slot) : result?.values;
      const start = Math.max(slot, 0) * tileCells + inTile;
      copySquare(source, start, tileSide, targets[plane], layout.index(row, column), layout.pitch);
    }
  }

  /** The `steppedPlanes` as immutable tiles. Only those that have changed are copied. */
  toTiles(): Partial<FlowTiles> {
    return Object.fromEntries(steppedPlanes.map((name, plane) => [name, this.#tilesOf(plane)]));
  }

  #tilesOf(plane: number): Tiles {
    const name = steppedPlanes[plane];
    const known = this.baseline[name];
    const tiles = Array.from(known);
    const [kept, fetched]: number[][] = [[], []];
    for (let tile = 0; tile < known.length; tile++) {
      const slot = this.#slotOf(plane, tile);
      if (slot === tileSlot.unchanged) kept.push(tile);
      else if (slot < 0) tiles[tile] = this.#knownTile(plane, tile, slot);
      else fetched.push(tile);
    }
    if (!this.result || kept.length === known.length) return known;
    const slots = fetched.map((tile) => this.#slotOf(plane, tile));
    // A tile of `wetUntil` changes only as the shore passes, and then lasts.
    for (const [index, copy] of copyTiles(this.result.values, slots, name !== 'wetUntil').entries())
      tiles[fetched[index]] = copy;
    releaseSlabs(tiles, kept);
    return Object.freeze(tiles);
  }

  #slotOf(plane: number, tile: number): number {
    return this.result ? this.result.slots[plane * this.layout.tileCount + tile] : tileSlot.unchanged;
  }

  #knownTile(plane: number, tile: number, slot: number): Float32Array | undefined {
    if (slot === tileSlot.zero) return undefined;
    return this.baseline[slot === tileSlot.unchanged ? steppedPlanes[plane] : 'depth'][tile];
  }
}
