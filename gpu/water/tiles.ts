import type { vec3 } from '../../engine/math/index.ts';
import { tileSide as gridTileSide } from '../../engine/tiled-grid.ts';
import type { FlowState } from '../../queries/flow/state.ts';
import type { FrameInput } from '../core/graph/input.ts';
import { relative, type View } from '../core/view.ts';
import type { DrawnBody } from './bounds.ts';
import { sampleSpread } from './mesh.wesl';
import { unresolvedRadians } from './resolution.wesl';
import { waterSettings } from './settings.ts';

/** The finest grid that a body's vertices lie on; mesh.wesl explains it. */
interface Lattice {
  readonly focus: vec3.Vec2;
  readonly low: vec3.Vec2;
  readonly high: vec3.Vec2;
  readonly cell: vec3.Vec2;
  readonly lift: number;
  readonly range: number;
  readonly side: number;
}

/** A body's tiles in view, and the ball that they fill, relative to the camera. */
export interface Tiling {
  readonly lattice: Lattice;
  /** The column and row of a corner, and the cells between vertices. */
  readonly tiles: readonly vec3.Vec3[];
  readonly focus: vec3.Vec3;
  readonly meshReach: number;
}

interface Spacing {
  readonly cell: vec3.Vec2;
  /** Cells from the first vertex to the body's centre. */
  readonly middle: vec3.Vec2;
  readonly range: number;
  readonly meshReach: number;
  /** Metres from the body's level that its surface lies between. */
  readonly heights: vec3.Vec2;
}

/** A test of the cells between two columns and two rows. */
type AreaTest = (left: number, top: number, right: number, bottom: number) => boolean;

/** Metres between the nearest vertices, at 32 quads to a tile. */
const finestCell = 1 / 16;
/** A wake's amplitude times the wavenumber of its longer waves is about this. */
const wakeSteepness = 0.3;
/** A level reaches this many of its own tiles from the focus. A flow's reach further, or a narrow stream would fall between vertices. */
const tilesInRange = { waves: 1.5, flow: 6 };

const pair = (make: (axis: number) => number): vec3.Vec2 => [make(0), make(1)];

export function quadsPerTile({ settings }: FrameInput): number {
  return 4 * Math.round(settings(waterSettings).waterTileResolution / 4);
}

/** The point round which the mesh is finest: the camera, or for parallel rays, where one would have to be to see as much of the middle of the picture. */
function focusOf({ view }: FrameInput, level: number): vec3.Vec3 {
  if (!view.orthographic) return [0, 0, 0];
  const depth = Math.min(Math.max(level / view.forward[1] || 0, 0), view.far);
  return [view.forward[0] * depth, level + view.extent[1], view.forward[2] * depth];
}

/** A flow's vertices are the middles of its cells. Waves need a mesh until it has smoothed away even the longest. */
function spacingOf(frame: FrameInput, { flow, waves, rings, wakes, crest, depth }: DrawnBody): Spacing {
  const side = quadsPerTile(frame);
  const range = side * tilesInRange[flow ? 'flow' : 'waves'] * frame.settings(waterSettings).waterLodDistanceScale;
  if (flow)
    return {
      cell: [...flow.cellSize],
      middle: [(flow.columns - 1) / 2, (flow.rows - 1) / 2],
      range,
      meshReach: Infinity,
      heights: [-depth, crest],
    };
  const wavenumber = Math.min(
    ...[...waves, ...rings].map((wave) => wave.wavenumber),
    ...wakes.map(({ amplitude }) => wakeSteepness / amplitude),
  );
  // The mesh's samples are `sampleSpread / range` of their distance apart.
  const meshReach = (unresolvedRadians * range) / (sampleSpread * wavenumber);
  return { cell: pair(() => (finestCell * 32) / side), middle: [0, 0], range, meshReach, heights: [-crest, crest] };
}

/** Whether there is water in or beside an area. */
function wetnessTest({ tiles, tilesAcross, columns, rows }: FlowState): AreaTest {
  const tileOf = (cell: number, cells: number): number =>
    Math.floor(Math.max(Math.min(cell, cells - 1), 0) / gridTileSide);
  return (left, top, right, bottom) => {
    for (let row = tileOf(top - 1, rows); row <= tileOf(bottom + 1, rows); row++)
      for (let column = tileOf(left - 1, columns); column <= tileOf(right + 1, columns); column++)
        if (tiles.depth[row * tilesAcross + column] || tiles.depthBefore[row * tilesAcross + column]) return true;
    return false;
  };
}

/** Whether the surface over an area may be seen. The view's planes are brought into the lattice once, for all tiles. */
function viewTest(view: View, body: DrawnBody, lattice: Lattice, focus: vec3.Vec3, heights: vec3.Vec2): AreaTest {
  const [axisX, axisZ] = body.axis;
  const level = body.center[1] - view.position[1];
  const planes = Array.from({ length: view.frustum.length / 4 }, (_, index) => {
    const [x, y, z, inside] = view.frustum.slice(4 * index, 4 * index + 4);
    const own = [x * axisX + z * axisZ, z * axisX - x * axisZ];
    const [across, down] = pair((axis) => own[axis] * lattice.cell[axis]);
    const sway = body.maxSway * (Math.abs(own[0]) + Math.abs(own[1]));
    const atFocus = inside + x * focus[0] + y * (level + heights[Number(y > 0)]) + z * focus[2] + sway;
    return { across, down, offset: atFocus - across * lattice.focus[0] - down * lattice.focus[1] };
  });
  return (left, top, right, bottom) =>
    planes.every(
      ({ across, down, offset }) => across * (across > 0 ? right : left) + down * (down > 0 ? bottom : top) >= -offset,
    );
}

/** The leaves of a quadtree that are within `reach` cells and pass every test. */
function leavesOf(lattice: Lattice, rootStride: number, reach: number, tests: readonly AreaTest[]): vec3.Vec3[] {
  const { focus, low, high, lift, range, side } = lattice;
  const tiles: vec3.Vec3[] = [];
  const visit = (column: number, row: number, stride: number): void => {
    const span = side * stride;
    // Sliding takes a vertex back by a few strides, at most.
    const left = Math.max(column - 4 * stride, low[0]);
    const top = Math.max(row - 4 * stride, low[1]);
    const right = Math.min(column + span, high[0]);
    const bottom = Math.min(row + span, high[1]);
    const across = Math.max(column - focus[0], focus[0] - column - span, 0);
    const down = Math.max(row - focus[1], focus[1] - row - span, 0);
    const away = Math.sqrt(across * across + down * down + lift * lift);
    if (left >= right || top >= bottom || away > reach) return;
    for (const test of tests) if (!test(left, top, right, bottom)) return;
    if (stride === 1 || away >= (range * stride) / 2) tiles.push([column, row, stride]);
    else
      for (let quarter = 0; quarter < 4; quarter++)
        visit(column + ((quarter & 1) * span) / 2, row + ((quarter >> 1) * span) / 2, stride / 2);
  };
  for (let row = -2; row < 2; row++)
    for (let column = -2; column < 2; column++) visit(column * side * rootStride, row * side * rootStride, rootStride);
  return tiles;
}

/** The tiles of a body that are in view. They are fixed in the body's own frame. */
export function tilingOf(frame: FrameInput, body: DrawnBody): Tiling {
  const center = relative(frame.view, body.center);
  const focus = focusOf(frame, center[1]);
  const side = quadsPerTile(frame);
  const { cell, middle, range, meshReach, heights } = spacingOf(frame, body);
  const over = focus[1] - center[1];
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
  const lattice = {
    focus: pair((axis) => own[axis] - anchor[axis]),
    low: pair((axis) => middle[axis] - half[axis] - anchor[axis]),
    high: pair((axis) => middle[axis] + half[axis] - anchor[axis]),
    lift: Math.max(over - heights[1], heights[0] - over, 0) / cell[0],
    cell,
    range,
    side,
  };
  const tests = [viewTest(frame.view, body, lattice, focus, heights), ...(body.flow ? [wetnessTest(body.flow)] : [])];
  const tiles = meshReach > Math.abs(over) ? leavesOf(lattice, rootStride, reach, tests) : [];
  return { lattice, tiles, focus, meshReach };
}
