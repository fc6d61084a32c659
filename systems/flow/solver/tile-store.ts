import type { Area } from '../../../components/flow/frame.ts';
import { planeMask, type StatePlane, statePlanes, steppedPlanes } from '../../../components/flow/planes.ts';
import type { HashFunction } from '../../../engine/hash.ts';
import { tileSide } from '../../../engine/tiled-grid.ts';
import type { FlowTiles, Tiles } from '../../../queries/flow/state.ts';
import { type BlockFlags, flag } from './blocks.ts';
import type { GridLayout } from './layout.ts';
import type { SimdGrid } from './simd-grid.ts';
import { digestWords } from './tile-digests.ts';

const steppedMask = planeMask(...steppedPlanes);
const stateBits = statePlanes.map((plane) => planeMask(plane));

/** Copies a grid's state to and from immutable tiles. A tile that has not changed stays the same object. */
export class TileStore {
  /** The tiles of the last capture or restore. */
  #known: FlowTiles;
  /** For each tile, the mask of the planes in which memory may differ from `#known`. */
  readonly #unsaved: Uint16Array;
  /** For each tile of each plane, the captured values that the grid's digest is of; `null` if it is of none. */
  readonly #digested: (Float32Array | undefined | null)[];
  /** The hash of each plane's digests. */
  readonly #hashes: string[] = [];

  constructor(
    private readonly layout: GridLayout,
    private readonly grid: SimdGrid,
    private readonly blocks: BlockFlags,
  ) {
    const empty: Tiles = Object.freeze(Array.from({ length: layout.tileCount }, () => undefined));
    this.#known = Object.fromEntries(statePlanes.map((plane) => [plane, empty])) as FlowTiles;
    this.#unsaved = new Uint16Array(layout.tileCount).fill(planeMask(...statePlanes));
    this.#digested = Array.from({ length: statePlanes.length * layout.tileCount }, () => null);
  }

  /** Notes that some planes were written in an area. The flags of blocks tell where the solver itself has written. */
  markUnsaved(area: Area, planes: number): void {
    const { layout } = this;
    for (let row = area[0] - (area[0] % tileSide); row < area[2]; row += tileSide)
      for (let tile = layout.tileAt(row, area[1]); tile <= layout.tileAt(row, area[3] - 1); tile++)
        this.#unsaved[tile] |= planes;
  }

  /** Brings some planes up to date, by default all. The others are as they were last captured. */
  capture(planes: readonly StatePlane[] = statePlanes): FlowTiles {
    this.#collectFlags();
    const tiles = planes.map((plane) => [plane, this.#capturePlane(plane)]);
    this.#known = Object.freeze({ ...this.#known, ...Object.fromEntries(tiles) });
    return this.#known;
  }

  /** Hashes the state with no capture; or else the tiles that an accelerator has given, to the same result. */
  hash(digest: HashFunction, given?: FlowTiles): string {
    const { grid } = this;
    const { tileCount } = this.layout;
    const [unsaved, digested] = [this.#unsaved, this.#digested];
    if (!given) this.#collectFlags();
    for (const [index, plane] of statePlanes.entries()) {
      const tiles = (given ?? this.#known)[plane];
      const bit = given ? 0 : stateBits[index];
      const first = index * tileCount;
      let hasChanged = false;
      for (let tile = 0; tile < tileCount; tile++) {
        const place = first + tile;
        if (unsaved[tile] & bit) {
          grid.digestTile(plane, tile, place);
          digested[place] = null;
        } else if (digested[place] !== tiles[tile]) {
          grid.digestValues(tiles[tile], place);
          digested[place] = tiles[tile];
        } else continue;
        hasChanged = true;
      }
      if (hasChanged)
        this.#hashes[index] = digest(grid.digests.subarray(first * digestWords, (first + tileCount) * digestWords));
    }
    return this.#hashes.join();
  }

  restore(tiles: FlowTiles): void {
    const { grid, layout, blocks } = this;
    const known = this.#known;
    this.#collectFlags();
    for (let tile = 0; tile < layout.tileCount; tile++) {
      const changed = statePlanes.filter(
        (plane, index) =>
          (this.#unsaved[tile] & stateBits[index] || known[plane][tile] !== tiles[plane][tile]) &&
          grid.writeTile(plane, tile, tiles[plane][tile]),
      );
      if (changed.length) blocks.markEdited(layout.areaOfTile(tile), changed.includes('bed'));
    }
    blocks.clear(flag.unsaved);
    this.#unsaved.fill(0);
    this.#known = tiles;
  }

  #capturePlane(plane: StatePlane): Tiles {
    const { grid } = this;
    const unsaved = this.#unsaved;
    const bit = planeMask(plane);
    const known = this.#known[plane];
    // If the last capture was of the tick before, its depths are this tick's `depthBefore`.
    const earlier = plane === 'depthBefore' ? this.#known.depth : undefined;
    let tiles: (Float32Array | undefined)[] | undefined;
    for (let tile = 0; tile < unsaved.length; tile++) {
      if (!(unsaved[tile] & bit)) continue;
      unsaved[tile] &= ~bit;
      if (grid.tileEquals(plane, tile, known[tile])) continue;
      tiles ??= [...known];
      tiles[tile] = earlier && grid.tileEquals(plane, tile, earlier[tile]) ? earlier[tile] : grid.readTile(plane, tile);
    }
    return tiles ? Object.freeze(tiles) : known;
  }

  #collectFlags(): void {
    const { blocks, layout } = this;
    const end = layout.blockCount;
    for (let block = blocks.next(flag.unsaved, 0, end); block < end; block = blocks.next(flag.unsaved, block + 1, end))
      this.#unsaved[layout.tileAt(layout.firstRowOf(block), layout.firstColumnOf(block))] |= steppedMask;
    blocks.clear(flag.unsaved);
  }
}
