import type { FlowState } from '../../components/flow/state.ts';
import type { vec3 } from '../../engine/math/index.ts';
import { tileSide as gridTileSide } from '../../engine/tiled-grid.ts';
import type { Shot } from '../common/shot.ts';
import { boxInView, relative } from '../common/view.ts';
import type { DrawnBody } from './bounds.ts';

/** mesh.wesl explains these. */
export interface Tile {
  readonly corner: vec3.Vec2;
  readonly focus: vec3.Vec2;
  readonly low: vec3.Vec2;
  readonly high: vec3.Vec2;
  readonly cell: vec3.Vec2;
  readonly lift: number;
  readonly stride: number;
  readonly range: number;
  readonly side: number;
}

/** A body's tiles in view, and the ball that they fill, relative to the camera. */
export interface Tiling {
  readonly tiles: readonly Tile[];
  readonly focus: vec3.Vec3;
  readonly meshReach: number;
}

/** The finest grid that a body's vertices lie on. */
interface Lattice {
  readonly cell: vec3.Vec2;
  /** Cells from its first vertex to the body's centre. */
  readonly middle: vec3.Vec2;
  readonly range: number;
  readonly meshReach: number;
  /** Metres from the body's level that its surface lies between. */
  readonly heights: vec3.Vec2;
}

/** Metres between the nearest vertices, at 32 quads to a tile. */
const finestCell = 1 / 16;
/** A level reaches this many of its own tiles from the focus. A flow's reach further, or a narrow stream would fall between vertices. */
const tilesInRange = { waves: 1.5, flow: 6 };

const pair = (make: (axis: number) => number): vec3.Vec2 => [make(0), make(1)];

export function tileSide({ settings }: Shot): number {
  return 4 * Math.round(settings.waterTileResolution / 4);
}

/** The camera; or for parallel rays, where one would have to be to see as much of the middle of the picture. */
function focusOf({ view }: Shot, level: number): vec3.Vec3 {
  if (!view.orthographic) return [0, 0, 0];
  const depth = Math.min(Math.max(level / view.forward[1] || 0, 0), view.far);
  return [view.forward[0] * depth, level + view.extent[1], view.forward[2] * depth];
}

/** A flow's vertices are the middles of its cells. Waves need a mesh until it has smoothed away even the longest. */
function latticeOf(shot: Shot, { flow, waves, rings, crest, depth }: DrawnBody): Lattice {
  const side = tileSide(shot);
  const range = side * tilesInRange[flow ? 'flow' : 'waves'] * shot.settings.waterLodDistanceScale;
  if (flow)
    return {
      cell: [...flow.cellSize],
      middle: [(flow.columns - 1) / 2, (flow.rows - 1) / 2],
      range,
      meshReach: Infinity,
      heights: [-depth, crest],
    };
  const wavenumber = Math.min(...[...waves, ...rings].map((wave) => wave.wavenumber));
  // waves.wesl drops a wave at 2.1 radians to a sample, and mesh.wesl's samples are 1.5 / range of their distance.
  const meshReach = (2.1 * range) / (1.5 * wavenumber);
  return { cell: pair(() => (finestCell * 32) / side), middle: [0, 0], range, meshReach, heights: [-crest, crest] };
}

/** Whether there is water in or beside the cells between two corners. */
function holdsWater({ tiles, tilesAcross, columns, rows }: FlowState, from: vec3.Vec2, to: vec3.Vec2): boolean {
  const first = pair((axis) => Math.floor(Math.max(from[axis] - 1, 0) / gridTileSide));
  const last = pair((axis) => Math.floor(Math.min(to[axis] + 1, [columns, rows][axis] - 1) / gridTileSide));
  for (let row = first[1]; row <= last[1]; row++)
    for (let column = first[0]; column <= last[0]; column++)
      if (tiles.depth[row * tilesAcross + column] || tiles.depthBefore[row * tilesAcross + column]) return true;
  return false;
}

/** A quadtree in the body's own frame. */
export function tilingOf(shot: Shot, body: DrawnBody): Tiling {
  const center = relative(shot.view, body.center);
  const focus = focusOf(shot, center[1]);
  const side = tileSide(shot);
  const { cell, middle, range, meshReach, heights } = latticeOf(shot, body);
  const tiles: Tile[] = [];
  const over = focus[1] - center[1];
  if (meshReach <= Math.abs(over)) return { tiles, focus, meshReach };

  const lift = Math.max(over - heights[1], heights[0] - over, 0) / cell[0];
  const [axisX, axisZ] = body.axis;
  const [east, south] = [focus[0] - center[0], focus[2] - center[2]];
  const own = pair(
    (axis) => [east * axisX + south * axisZ, south * axisX - east * axisZ][axis] / cell[axis] + middle[axis],
  );
  const half = pair((axis) => (body.shape === 'ocean' ? 1e30 : body.halfExtents[axis] / cell[axis]));
  // The mesh goes a little further than it must, since its vertices slide.
  const reach = (1.25 * meshReach) / cell[0];
  const rootStride = 2 ** Math.max(Math.ceil(Math.log2((body.flow ? 2 * Math.max(...half) : reach) / side)), 0);
  const rootSide = rootStride * side;
  const anchor = pair((axis) => (body.flow ? 0 : Math.round(own[axis] / rootSide) * rootSide));
  const shared = {
    focus: pair((axis) => own[axis] - anchor[axis]),
    low: pair((axis) => middle[axis] - half[axis] - anchor[axis]),
    high: pair((axis) => middle[axis] + half[axis] - anchor[axis]),
    ...{ cell, lift, range, side },
  };

  const isSeen = (from: vec3.Vec2, to: vec3.Vec2): boolean => {
    const [x, z] = pair((axis) => ((from[axis] + to[axis]) / 2 - shared.focus[axis]) * cell[axis]);
    const [wide, long] = pair((axis) => ((to[axis] - from[axis]) / 2) * cell[axis] + body.maxSway);
    const at: vec3.Vec3 = [
      focus[0] + x * axisX - z * axisZ,
      center[1] + (heights[0] + heights[1]) / 2,
      focus[2] + x * axisZ + z * axisX,
    ];
    return boxInView(shot.view, at, [
      [wide * axisX, 0, wide * axisZ],
      [0, (heights[1] - heights[0]) / 2, 0],
      [-long * axisZ, 0, long * axisX],
    ]);
  };
  const visit = (corner: vec3.Vec2, stride: number): void => {
    const end = pair((axis) => corner[axis] + side * stride);
    // Sliding takes a vertex back by a few strides, at most.
    const from = pair((axis) => Math.max(corner[axis] - 4 * stride, shared.low[axis]));
    const to = pair((axis) => Math.min(end[axis], shared.high[axis]));
    const gap = (axis: number): number =>
      Math.max(corner[axis] - shared.focus[axis], shared.focus[axis] - end[axis], 0);
    const away = Math.hypot(gap(0), gap(1), lift);
    if (from[0] >= to[0] || from[1] >= to[1] || away > reach || !isSeen(from, to)) return;
    if (body.flow && !holdsWater(body.flow, from, to)) return;
    if (stride === 1 || away >= (range * stride) / 2) {
      tiles.push({ ...shared, corner, stride });
      return;
    }
    const step = (side * stride) / 2;
    for (const quarter of [0, 1, 2, 3])
      visit([corner[0] + (quarter & 1) * step, corner[1] + (quarter >> 1) * step], stride / 2);
  };
  for (let row = -2; row < 2; row++)
    for (let column = -2; column < 2; column++) visit([column * rootSide, row * rootSide], rootStride);
  return { tiles, focus, meshReach };
}

/** Two triangles to a quad, facing up. */
export function tileIndices(side: number): Uint32Array {
  const indices: number[] = [];
  for (let row = 0; row < side; row++) {
    for (let column = 0; column < side; column++) {
      const near = row * (side + 1) + column;
      const far = near + side + 1;
      indices.push(near, far, far + 1, near, far + 1, near + 1);
    }
  }
  return Uint32Array.from(indices);
}
