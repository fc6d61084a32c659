import type { Area, GridSize } from '../../../components/flow/frame.ts';
import {
  blockSide,
  outsideHeight,
  type Plane,
  planes,
  type Uniform,
  uniforms,
} from '../../../components/flow/planes.ts';
import { program, type StageName } from '../../../components/flow/program.ts';
import { tileSide } from '../../../engine/tiled-grid.ts';
import { assemble, type Strides } from './assembly.ts';

type Exports = Record<StageName | 'copyTile', (...words: number[]) => number>;

/** Cells around the tiles, which stages may read: two are needed, and four keep rows aligned. */
const margin = 4;
const pageWords = 16384;
const rectangleWords = 4;
const tileWords = tileSide * tileSide;

/** What copying a tile found. */
const copied = { changed: 1, held: 2 };

/** Rectangles of cells that a stage can be run over. */
export class Region {
  count = 0;
  constructor(readonly at: number) {}
}

/** The planes of one grid in WebAssembly memory, and the stages that work on them. */
export class SimdGrid {
  /** One for each number of tiles across and down, compiled when the first such grid is made. */
  static readonly #modules = new Map<string, WebAssembly.Module>();
  /** Cell (row, column) is at `origin + row × pitch + column` in each. */
  readonly planes: Readonly<Record<Plane, Float32Array>>;
  readonly origin: number;
  readonly pitch: number;
  /** Tiles and blocks reach one cell past the grid, where its last faces are. */
  readonly tilesAcross: number;
  readonly tilesDown: number;
  readonly blocksAcross: number;
  readonly blocksDown: number;
  /** For each block, the `largest` of the last stage that had one. */
  readonly largest: Float32Array;
  readonly #exports: Exports;
  readonly #words: Int32Array;
  readonly #floats: Float32Array;
  readonly #staging: Float32Array;
  #free: number = uniforms.length;

  constructor(
    readonly size: GridSize,
    regions: number,
  ) {
    const { columns, rows } = size;
    this.tilesAcross = Math.ceil((columns + 1) / tileSide);
    this.tilesDown = Math.ceil((rows + 1) / tileSide);
    this.blocksAcross = Math.ceil((columns + 1) / blockSide);
    this.blocksDown = Math.ceil((rows + 1) / blockSide);
    this.pitch = this.tilesAcross * tileSide + 2 * margin;
    this.origin = margin * this.pitch + margin;
    const planeWords = this.pitch * (this.tilesDown * tileSide + 2 * margin);
    const blocks = this.blocksAcross * this.blocksDown;
    const words = planes.length * planeWords + tileWords + blocks * (1 + regions * rectangleWords);
    const memory = new WebAssembly.Memory({ initial: Math.ceil(words / pageWords) + 1 });
    const module = SimdGrid.#moduleFor({ row: this.pitch, plane: planeWords });
    this.#exports = new WebAssembly.Instance(module, { env: { memory } }).exports as Exports;
    this.#words = new Int32Array(memory.buffer);
    this.#floats = new Float32Array(memory.buffer);
    const take = (length: number): Float32Array => this.#floats.subarray(this.#reserve(length), this.#free);
    this.planes = Object.fromEntries(planes.map((name) => [name, take(planeWords)])) as SimdGrid['planes'];
    this.#staging = take(tileWords);
    this.largest = take(blocks);
    for (const plane of [this.planes.ground, this.planes.bed]) {
      plane.fill(outsideHeight);
      for (let row = 0; row < rows; row++) plane.fill(0, this.index(row, 0), this.index(row, columns));
    }
  }

  static #moduleFor(strides: Strides): WebAssembly.Module {
    const key = `${strides.row} ${strides.plane}`;
    const module = SimdGrid.#modules.get(key) ?? new WebAssembly.Module(assemble(program.stages, strides));
    SimdGrid.#modules.set(key, module);
    return module;
  }

  index(row: number, column: number): number {
    return this.origin + row * this.pitch + column;
  }

  /** One of the `regions` that the constructor made room for. */
  createRegion(): Region {
    return new Region(this.#reserve(this.largest.length * rectangleWords));
  }

  /** Makes a region of the blocks whose flags have any bit of `mask`, within an area: by default, the cells and their far faces. */
  cover(
    region: Region,
    flags: Uint8Array,
    mask: number,
    area: Area = [0, 0, this.size.rows + 1, this.size.columns + 1],
  ): Region {
    const [firstRow, firstColumn, endRow, endColumn] = area;
    const end = Math.ceil(endColumn / blockSide);
    region.count = 0;
    for (let row = Math.floor(firstRow / blockSide); row * blockSide < endRow; row++)
      for (let column = Math.floor(firstColumn / blockSide); column < end; column++) {
        const start = column;
        while (column < end && flags[row * this.blocksAcross + column] & mask) column++;
        if (column === start) continue;
        const top = Math.max(row * blockSide, firstRow);
        const left = Math.max(start * blockSide, firstColumn);
        const at = region.at + rectangleWords * region.count++;
        this.#words[at] = this.planes[planes[0]].byteOffset + 4 * this.index(top, left);
        this.#words[at + 1] = 4 * (Math.min(column * blockSide, endColumn) - left);
        this.#words[at + 2] = Math.min((row + 1) * blockSide, endRow) - top;
        this.#words[at + 3] = this.largest.byteOffset + 4 * (row * this.blocksAcross + start);
      }
    return region;
  }

  set(name: Uniform, value: number): void {
    this.#floats[uniforms.indexOf(name)] = value;
  }

  run(stage: StageName, { at, count }: Region): void {
    if (count) this.#exports[stage](4 * at, count);
  }

  /** A copy of a tile: `known` itself if that is equal, and `undefined` if all is 0. */
  readTile(plane: Plane, tile: number, known: Float32Array | undefined): Float32Array | undefined {
    const staging = this.#staging;
    if (known) staging.set(known);
    const found = this.#exports.copyTile(this.#tileAt(plane, tile), 4 * this.pitch, staging.byteOffset, 4 * tileSide);
    if (!(found & copied.held)) return undefined;
    return known && !(found & copied.changed) ? known : staging.slice();
  }

  /** Says whether that changed anything. */
  writeTile(plane: Plane, tile: number, values: Float32Array | undefined): boolean {
    const staging = this.#staging;
    if (values) staging.set(values);
    else staging.fill(0);
    const found = this.#exports.copyTile(staging.byteOffset, 4 * tileSide, this.#tileAt(plane, tile), 4 * this.pitch);
    return (found & copied.changed) !== 0;
  }

  #tileAt(plane: Plane, tile: number): number {
    const row = Math.floor(tile / this.tilesAcross) * tileSide;
    return this.planes[plane].byteOffset + 4 * this.index(row, (tile % this.tilesAcross) * tileSide);
  }

  /** The first of some words, on a boundary of 16 bytes. */
  #reserve(length: number): number {
    const at = Math.ceil(this.#free / 4) * 4;
    this.#free = at + length;
    return at;
  }
}
