import { matrixOfPose } from '../../components/rig/matrix.ts';
import type { Pose } from '../../components/transform.ts';
import type { vec3 } from '../../engine/math/index.ts';
import { boxInFrustum, type Frustum } from '../core/frustum.ts';
import { tileCells } from '../core/scene/terrain-tile.ts';
import { pixelSize, relative, type View } from '../core/view.ts';
import type { Quadtree } from './quadtree.ts';

/** The pixels that a tile may be off the terrain by. */
const allowedError = 0.25;
/** A tile whose cells are fewer pixels wide than this may be off by `allowedFineError`, which spares rough land. */
const fineCell = 4;
const allowedFineError = 1.5;
/** A terrain with no more tiles than this costs little, so it is drawn exactly. */
const mostExactTiles = 64;

/** A node of a terrain's quadtree that is drawn. */
export interface Tile {
  readonly level: number;
  readonly x: number;
  readonly z: number;
  /** In the terrain's frame. */
  readonly center: vec3.Vec3;
  readonly halfExtents: vec3.Vec3;
  /** How far its skirt hangs, which is a power of two. */
  readonly skirtDepth: number;
  /** A bit for each side that has a skirt: −X, +X, −Z, +Z. */
  skirts: number;
}

/** Names a node among those of its terrain. */
export const nodeKey = (level: number, x: number, z: number): number => (level << 16) | (z << 8) | x;

/** Gives a skirt to each side of a tile that is neither the terrain's edge nor beside a tile of the same size. */
function addSkirts({ levels }: Quadtree, tiles: readonly Tile[]): void {
  const chosen = new Set(tiles.map(({ level, x, z }) => nodeKey(level, x, z)));
  for (const tile of tiles) {
    const { level, x, z } = tile;
    const { across, down } = levels[level];
    const isOpen = (column: number, row: number): number =>
      Number(column >= 0 && column < across && row >= 0 && row < down && !chosen.has(nodeKey(level, column, row)));
    tile.skirts = isOpen(x - 1, z) | (isOpen(x + 1, z) << 1) | (isOpen(x, z - 1) << 2) | (isOpen(x, z + 1) << 3);
  }
}

/** At most `most` tiles that between them cover all of a terrain that is in any of `frusta`. */
export function selectTiles(tree: Quadtree, pose: Pose, view: View, frusta: readonly Frustum[], most: number): Tile[] {
  const { grid, size } = tree.held.terrain;
  const m = matrixOfPose({ ...pose, position: relative(view, pose.position) });
  const [cellX, cellZ] = [size[0] / (grid.columns - 1), size[1] / (grid.rows - 1)];
  const cell = Math.max(cellX * Math.abs(pose.scale[0]), cellZ * Math.abs(pose.scale[2]));
  const heightScale = Math.abs(pose.scale[1]);
  const [seenCenter, seenHalf]: vec3.Vec3[] = [
    [0, 0, 0],
    [0, 0, 0],
  ];
  const tiles: Tile[] = [];
  const isExact = tree.levels[0].errors.length <= mostExactTiles;
  let coarseness = 1;
  const visit = (level: number, x: number, z: number, outerError: number): void => {
    const { across, down, lows, highs, errors } = tree.levels[level];
    if (x >= across || z >= down || tiles.length > most) return;
    const [node, cells] = [z * across + x, tileCells << level];
    const halfX = (Math.min(cells, grid.columns - 1 - x * cells) * cellX) / 2;
    const halfZ = (Math.min(cells, grid.rows - 1 - z * cells) * cellZ) / 2;
    const halfY = (highs[node] - lows[node]) / 2;
    const center: vec3.Vec3 = [
      x * cells * cellX + halfX - size[0] / 2,
      lows[node] + halfY,
      z * cells * cellZ + halfZ - size[1] / 2,
    ];
    let [nearest, furthest] = [0, 0];
    for (let row = 0; row < 3; row++) {
      seenCenter[row] = m[row] * center[0] + m[4 + row] * center[1] + m[8 + row] * center[2] + m[12 + row];
      seenHalf[row] = Math.abs(m[row] * halfX) + Math.abs(m[4 + row] * halfY) + Math.abs(m[8 + row] * halfZ);
      nearest += Math.max(Math.abs(seenCenter[row]) - seenHalf[row], 0) ** 2;
      furthest += (Math.abs(seenCenter[row]) + seenHalf[row]) ** 2;
    }
    if (!frusta.some((frustum) => boxInFrustum(frustum, seenCenter, seenHalf))) return;
    const pixel = coarseness * pixelSize(view, Math.sqrt(nearest));
    const allowed = cell * (1 << level) < fineCell * pixel ? allowedFineError : allowedError;
    if (level > 0 && errors[node] * heightScale > (isExact ? 0 : allowed * pixel)) {
      for (let child = 0; child < 4; child++) visit(level - 1, 2 * x + (child & 1), 2 * z + (child >> 1), errors[node]);
      return;
    }
    // A crack is no taller than this tile's error and its neighbour's together.
    const crack = (2 * allowedFineError * coarseness * pixelSize(view, Math.sqrt(furthest))) / heightScale;
    const skirtDepth =
      2 ** Math.ceil(Math.log2(Math.min(crack, outerError + tree.levels[tree.levels.length - 1].errors[0])));
    tiles.push({ level, x, z, center, halfExtents: [halfX, halfY + skirtDepth, halfZ], skirtDepth, skirts: 0 });
  };
  for (; coarseness === 1 || tiles.length > most; coarseness *= Math.SQRT2) {
    tiles.length = 0;
    visit(tree.levels.length - 1, 0, 0, 0);
  }
  addSkirts(tree, tiles);
  return tiles;
}
