import type { Area } from '../../../components/flow/frame.ts';
import {
  blockSide,
  outsideHeight,
  type Plane,
  planes,
  statePlanes,
  type Uniform,
  uniforms,
} from '../../../components/flow/planes.ts';
import type { StageName } from '../../../components/flow/substep.ts';
import { rectangleWord, rectangleWords } from '../../../engine/formulas/wasm.ts';
import { tileSide } from '../../../engine/tiled-grid.ts';
import type { BlockFlags } from './blocks.ts';
import { type GridLayout, tileCells } from './layout.ts';
import { compileFlowModule, copied, type FlowExports } from './module.ts';
import { digestWords, writeKey } from './tile-digests.ts';

const wordBytes = Float32Array.BYTES_PER_ELEMENT;
const pageWords = 16384;

/** Rectangles of cells that a stage can be run over, kept in the grid's memory from the word `at`. */
export class RectangleList {
  count = 0;
  constructor(readonly at: number) {}
}

/** The planes of one grid in WebAssembly memory, and the compiled stages that work on them. */
export class SimdGrid {
  /** Compiled code is immutable, so all grids with the same numbers of tiles share it. */
  static readonly #modules = new Map<string, WebAssembly.Module>();
  readonly planes: Readonly<Record<Plane, Float32Array>>;
  /** For each block, the `largest` of the last stage that had one and ran on it. */
  readonly largest: Float32Array;
  /** Room for a digest of each tile of each plane of the state. */
  readonly digests: Float32Array;
  readonly #key: Float32Array;
  readonly #exports: FlowExports;
  readonly #words: Int32Array;
  readonly #floats: Float32Array;
  /** Room for one tile, through which tiles are copied and compared. */
  readonly #tile: Float32Array;
  #free: number = uniforms.length;

  /** `lists` is the number of times that `createList` may be called. */
  constructor(
    private readonly layout: GridLayout,
    lists: number,
  ) {
    const { pitch, planeWords, blockCount, size } = layout;
    const allDigestWords = statePlanes.length * layout.tileCount * digestWords;
    const words =
      planes.length * planeWords + 2 * tileCells + allDigestWords + blockCount * (1 + lists * rectangleWords);
    const memory = new WebAssembly.Memory({ initial: Math.ceil(words / pageWords) + 1 });
    const key = `${pitch} ${planeWords}`;
    const module = SimdGrid.#modules.get(key) ?? compileFlowModule(pitch, planeWords);
    SimdGrid.#modules.set(key, module);
    this.#exports = new WebAssembly.Instance(module, { env: { memory } }).exports as FlowExports;
    this.#words = new Int32Array(memory.buffer);
    this.#floats = new Float32Array(memory.buffer);
    const take = (length: number): Float32Array => this.#floats.subarray(this.#reserve(length), this.#free);
    this.planes = Object.fromEntries(planes.map((name) => [name, take(planeWords)])) as SimdGrid['planes'];
    this.#tile = take(tileCells);
    this.#key = take(tileCells);
    writeKey(new Int32Array(memory.buffer, this.#key.byteOffset, tileCells));
    this.digests = take(allDigestWords);
    this.largest = take(blockCount);
    for (const plane of [this.planes.ground, this.planes.bed]) {
      plane.fill(outsideHeight);
      for (let row = 0; row < size.rows; row++) plane.fill(0, layout.index(row, 0), layout.index(row, size.columns));
    }
  }

  createList(): RectangleList {
    return new RectangleList(this.#reserve(this.layout.blockCount * rectangleWords));
  }

  /**
   * Fills a list with the blocks that have any flag of `mask`, cut to an area: by default, the cells and their far
   * faces.
   */
  select(list: RectangleList, blocks: BlockFlags, mask: number, area?: Area): RectangleList {
    const { layout } = this;
    const { blocksAcross, size } = layout;
    const { flags } = blocks;
    const limits = area ?? [0, 0, size.rows + 1, size.columns + 1];
    const near = layout.blocksNear(limits);
    const words = this.#words;
    const firstPlane = this.planes[planes[0]].byteOffset;
    list.count = 0;
    for (let row = near[0]; row < near[2]; row++) {
      const rowStart = row * blocksAcross;
      const end = rowStart + near[3];
      for (let block = blocks.next(mask, rowStart + near[1], end); block < end; block = blocks.next(mask, block, end)) {
        const first = block;
        while (block < end && flags[block] & mask) block++;
        const top = Math.max(row * blockSide, limits[0]);
        const left = Math.max((first - rowStart) * blockSide, limits[1]);
        const at = list.at + rectangleWords * list.count++;
        words[at + rectangleWord.corner] = firstPlane + wordBytes * layout.index(top, left);
        words[at + rectangleWord.width] = wordBytes * (Math.min((block - rowStart) * blockSide, limits[3]) - left);
        words[at + rectangleWord.rows] = Math.min((row + 1) * blockSide, limits[2]) - top;
        words[at + rectangleWord.largest] = this.largest.byteOffset + wordBytes * first;
      }
    }
    return list;
  }

  setUniform(name: Uniform, value: number): void {
    this.#floats[uniforms.indexOf(name)] = value;
  }

  run(stage: StageName, { at, count }: RectangleList): void {
    if (count) this.#exports[stage](wordBytes * at, count);
  }

  /** A copy of a tile; `undefined` if all its values are 0. */
  readTile(plane: Plane, tile: number): Float32Array | undefined {
    return this.#copyOut(plane, tile) & copied.nonZero ? this.#tile.slice() : undefined;
  }

  /** Whether a tile has exactly some values. */
  tileEquals(plane: Plane, tile: number, values: Float32Array | undefined): boolean {
    if (!values) return !(this.#copyOut(plane, tile) & copied.nonZero);
    // Where water moves, the diagonal nearly always shows it, and costs far less to compare.
    const cells = this.planes[plane];
    const corner = this.layout.cornerOfTile(tile);
    for (let line = 0; line < tileSide; line++)
      if (cells[corner + line * (this.layout.pitch + 1)] !== values[line * (tileSide + 1)]) return false;
    this.#tile.set(values);
    return !(this.#copyOut(plane, tile) & copied.changed);
  }

  /** Replaces the values of a tile, and says whether that changed any. */
  writeTile(plane: Plane, tile: number, values: Float32Array | undefined): boolean {
    this.#stage(values);
    const found = this.#exports.copyTile(
      this.#tile.byteOffset,
      wordBytes * tileSide,
      this.#addressOf(plane, tile),
      wordBytes * this.layout.pitch,
    );
    return (found & copied.changed) !== 0;
  }

  /** Writes the digest of a tile, as it is in memory, to a place among `digests`. */
  digestTile(plane: Plane, tile: number, place: number): void {
    this.#digest(this.#addressOf(plane, tile), this.layout.pitch, place);
  }

  /** The same for a tile that has been captured. */
  digestValues(values: Float32Array | undefined, place: number): void {
    this.#stage(values);
    this.#digest(this.#tile.byteOffset, tileSide, place);
  }

  #digest(address: number, pitch: number, place: number): void {
    const digest = this.digests.byteOffset + wordBytes * digestWords * place;
    this.#exports.digestTile(address, wordBytes * pitch, this.#key.byteOffset, digest);
  }

  #stage(values: Float32Array | undefined): void {
    if (values) this.#tile.set(values);
    else this.#tile.fill(0);
  }

  #copyOut(plane: Plane, tile: number): number {
    const from = this.#addressOf(plane, tile);
    return this.#exports.copyTile(from, wordBytes * this.layout.pitch, this.#tile.byteOffset, wordBytes * tileSide);
  }

  #addressOf(plane: Plane, tile: number): number {
    return this.planes[plane].byteOffset + wordBytes * this.layout.cornerOfTile(tile);
  }

  /** Takes some words of memory on a boundary of 16 bytes, and gives the first. */
  #reserve(length: number): number {
    const at = Math.ceil(this.#free / 4) * 4;
    this.#free = at + length;
    return at;
  }
}
