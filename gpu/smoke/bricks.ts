import type { vec3 } from '../../engine/math/index.ts';
import type { CloudVolume } from './volume.ts';
import { blockSide } from './volume.wesl';

/** A cloud's part of the atlases; volume.wesl explains the fields. */
export interface Brick {
  readonly voxel: number;
  readonly firstVoxel: readonly number[];
  readonly blocks: readonly number[];
  readonly firstBlock: number;
  readonly corner: vec3.Vec3;
  readonly headPlace: vec3.Vec3;
  readonly perLength: vec3.Vec3;
}

/** The most voxels in a frame, at 40 bytes each. Past this, all the grids are made coarser. */
const mostVoxels = 1.5e6;
/** The atlases are this many blocks wide, grow to this height, and then grow in depth. */
const atlasSide = 36;
/** They grow by this many blocks at a time, so that they are seldom made anew. */
const growth = 12;

/** Puts bricks on shelves, the deepest first, and gives the size of atlas that holds them. */
function shelve(bricks: readonly Brick[]): number[] {
  if (bricks.length === 0) return [1, 1, 1];
  let [x, y, z, top, tallest, back] = [0, 0, 0, 0, 0, 0];
  for (const { blocks, corner } of bricks.toSorted((a, b) => b.blocks[2] - a.blocks[2])) {
    if (x + blocks[0] > atlasSide) [x, y] = [0, top];
    if (y + blocks[1] > atlasSide) [x, y, z, top] = [0, 0, back, 0];
    [corner[0], corner[1], corner[2]] = [x * blockSide, y * blockSide, z * blockSide];
    x += blocks[0];
    top = Math.max(top, y + blocks[1]);
    tallest = Math.max(tallest, top);
    back = Math.max(back, z + blocks[2]);
  }
  return [atlasSide, tallest, back].map((blocks) => Math.ceil(blocks / growth) * growth * blockSide);
}

/** A brick for each cloud, the size of the atlases, and the count of blocks in all. */
export function layBricks(volumes: readonly Pick<CloudVolume, 'low' | 'high' | 'detail' | 'voxels' | 'anchor'>[]): {
  bricks: Brick[];
  size: number[];
  blocks: number;
} {
  const coarsening = Math.cbrt(Math.max(volumes.reduce((sum, { voxels }) => sum + voxels, 0) / mostVoxels, 1));
  let total = 0;
  const bricks = volumes.map(({ low, high, detail, anchor }): Brick => {
    const voxel = anchor ? detail : detail * coarsening;
    // In the open a voxel lies on the middle of the head, so the grid does not slide through it as the box grows.
    const fixed = anchor ?? [0, 0, 0];
    const firstVoxel = low.map((least, axis) => fixed[axis] + Math.floor((least - fixed[axis]) / voxel) * voxel);
    const blocks = high.map((most, axis) => Math.ceil(((most - firstVoxel[axis]) / voxel + 1) / blockSide));
    const firstBlock = total;
    total += blocks[0] * blocks[1] * blocks[2];
    return { voxel, firstVoxel, blocks, firstBlock, corner: [0, 0, 0], headPlace: [0, 0, 0], perLength: [0, 0, 0] };
  });
  const size = shelve(bricks);
  for (const { voxel, firstVoxel, corner, headPlace, perLength } of bricks)
    for (let axis = 0; axis < 3; axis++) {
      perLength[axis] = 1 / (voxel * size[axis]);
      headPlace[axis] = (corner[axis] + 0.5 - firstVoxel[axis] / voxel) / size[axis];
    }
  return { bricks, size, blocks: total };
}
