import type { Area } from '../../components/flow/frame.ts';
import { blockSide } from '../../components/flow/planes.ts';
import { tileSide } from '../../engine/tiled-grid.ts';
import type { SimdGrid } from '../../systems/flow/solver/simd-grid.ts';
import { movingPlanes, sharedPlanes } from './patch.ts';

/** Squares of a grid to bring back: blocks for what a tick needs, and tiles for the whole state. */
export interface Request {
  readonly kind: keyof typeof squares;
  /** Their numbers, in rows. */
  readonly list: readonly number[];
}

/** A square comes as each of its planes in turn. */
export const squares = {
  blocks: { side: blockSide, planes: sharedPlanes },
  tiles: { side: tileSide, planes: movingPlanes },
};

export const blocksToTile = tileSide / blockSide;

export const cornerOf = (kernel: SimdGrid, block: number): number =>
  kernel.index(Math.floor(block / kernel.blocksAcross) * blockSide, (block % kernel.blocksAcross) * blockSide);

export function tileOf({ blocksAcross, tilesAcross }: SimdGrid, block: number): number {
  const row = Math.floor(block / blocksAcross / blocksToTile);
  return row * tilesAcross + Math.floor((block % blocksAcross) / blocksToTile);
}

/** Visits the blocks that hold an area or its far faces. */
export function eachBlock({ blocksAcross, blocksDown }: SimdGrid, area: Area, visit: (block: number) => void): void {
  const left = Math.max(Math.floor(area[1] / blockSide), 0);
  const right = Math.min(Math.floor(area[3] / blockSide), blocksAcross - 1);
  const bottom = Math.min(Math.floor(area[2] / blockSide), blocksDown - 1);
  for (let row = Math.max(Math.floor(area[0] / blockSide), 0); row <= bottom; row++)
    for (let column = left; column <= right; column++) visit(row * blocksAcross + column);
}
