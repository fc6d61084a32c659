import type { Area, GridSize } from '../../../components/flow/frame.ts';
import { blockShift, blockSide } from '../../../components/flow/planes.ts';
import { tileSide } from '../../../engine/tiled-grid.ts';
import { margin } from './module.ts';

export const tileCells = tileSide * tileSide;
export const blocksToTile = tileSide / blockSide;

/**
 * How each plane of a grid lies in memory, and how it divides into blocks and into tiles, both numbered in rows.
 * Blocks and tiles reach one cell past the grid, where its last faces are.
 */
export class GridLayout {
  readonly tilesAcross: number;
  readonly tilesDown: number;
  readonly tileCount: number;
  readonly blocksAcross: number;
  readonly blocksDown: number;
  readonly blockCount: number;
  /** Cell (row, column) is at `origin + row × pitch + column`. */
  readonly origin: number;
  readonly pitch: number;
  readonly planeWords: number;

  constructor(readonly size: GridSize) {
    const { columns, rows } = size;
    this.tilesAcross = Math.ceil((columns + 1) / tileSide);
    this.tilesDown = Math.ceil((rows + 1) / tileSide);
    this.tileCount = this.tilesAcross * this.tilesDown;
    this.blocksAcross = Math.ceil((columns + 1) / blockSide);
    this.blocksDown = Math.ceil((rows + 1) / blockSide);
    this.blockCount = this.blocksAcross * this.blocksDown;
    this.pitch = this.tilesAcross * tileSide + 2 * margin;
    this.origin = margin * this.pitch + margin;
    this.planeWords = this.pitch * (this.tilesDown * tileSide + 2 * margin);
  }

  index(row: number, column: number): number {
    return this.origin + row * this.pitch + column;
  }

  blockAt(row: number, column: number): number {
    return (row >> blockShift) * this.blocksAcross + (column >> blockShift);
  }

  tileAt(row: number, column: number): number {
    return Math.floor(row / tileSide) * this.tilesAcross + Math.floor(column / tileSide);
  }

  /** The index of a block's first cell. */
  cornerOfBlock(block: number): number {
    return this.index(this.firstRowOf(block), this.firstColumnOf(block));
  }

  firstRowOf(block: number): number {
    return Math.floor(block / this.blocksAcross) * blockSide;
  }

  firstColumnOf(block: number): number {
    return (block % this.blocksAcross) * blockSide;
  }

  /** The index of a tile's first cell. */
  cornerOfTile(tile: number): number {
    return this.index(Math.floor(tile / this.tilesAcross) * tileSide, (tile % this.tilesAcross) * tileSide);
  }

  areaOfTile(tile: number): Area {
    const row = Math.floor(tile / this.tilesAcross) * tileSide;
    const column = (tile % this.tilesAcross) * tileSide;
    return [row, column, row + tileSide, column + tileSide];
  }

  /** The rows and columns of the blocks that are within `reach` cells of an area. */
  blocksNear(area: Area, reach = 0): Area {
    return [
      Math.max((area[0] - reach) >> blockShift, 0),
      Math.max((area[1] - reach) >> blockShift, 0),
      Math.min(((area[2] + reach - 1) >> blockShift) + 1, this.blocksDown),
      Math.min(((area[3] + reach - 1) >> blockShift) + 1, this.blocksAcross),
    ];
  }
}
