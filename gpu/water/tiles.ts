import type { WaterBody } from '../../components/water/bodies.ts';
import type { vec3 } from '../../engine/math/index.ts';
import type { Shot } from '../common/shot.ts';
import { boxInView, relative } from '../common/view.ts';

/** mesh.wesl explains these. */
export interface Tile {
  readonly corner: vec3.Vec2;
  readonly focus: vec3.Vec2;
  readonly low: vec3.Vec2;
  readonly high: vec3.Vec2;
  readonly cell: number;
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

/** Metres between the nearest vertices, at 32 quads to a tile. */
const finestCell = 1 / 16;
/** A level reaches this many of its own tiles from the focus. */
const tilesInRange = 1.5;

export function tileSide({ settings }: Shot): number {
  return 4 * Math.round(settings.waterTileResolution / 4);
}

/** The camera; or for parallel rays, where one would have to be to see as much of the middle of the picture. */
function focusOf({ view }: Shot, level: number): vec3.Vec3 {
  if (!view.orthographic) return [0, 0, 0];
  const depth = Math.min(Math.max(level / view.forward[1] || 0, 0), view.far);
  return [view.forward[0] * depth, level + view.extent[1], view.forward[2] * depth];
}

/** A quadtree in the body's own frame, out to where the mesh has smoothed away even its longest wave. */
export function tilingOf(shot: Shot, body: WaterBody): Tiling {
  const { view, settings } = shot;
  const center = relative(view, body.center);
  const focus = focusOf(shot, center[1]);
  const side = tileSide(shot);
  const range = side * tilesInRange * settings.waterLodDistanceScale;
  const wavenumber = Math.min(...[...body.waves, ...body.rings].map((wave) => wave.wavenumber));
  // waves.wesl drops a wave at 2.1 radians to a sample, and mesh.wesl's samples are 1.5 / range of their distance.
  const meshReach = (2.1 * range) / (1.5 * wavenumber);
  const tiles: Tile[] = [];
  const height = focus[1] - center[1];
  if (meshReach <= Math.abs(height)) return { tiles, focus, meshReach };

  const cell = (finestCell * 32) / side;
  const [axisX, axisZ] = body.axis;
  const [east, south] = [focus[0] - center[0], focus[2] - center[2]];
  const own = [(east * axisX + south * axisZ) / cell, (south * axisX - east * axisZ) / cell];
  // The mesh goes a little further than it must, since its vertices slide.
  const reach = (1.25 * meshReach) / cell;
  const rootStride = 2 ** Math.max(Math.ceil(Math.log2(reach / side)), 0);
  const rootSide = rootStride * side;
  const anchor = own.map((cells) => Math.round(cells / rootSide) * rootSide);
  const pair = (make: (axis: number) => number): vec3.Vec2 => [make(0), make(1)];
  const half = pair((axis) => (body.shape === 'ocean' ? 1e30 : body.halfExtents[axis] / cell));
  const shared = {
    focus: pair((axis) => own[axis] - anchor[axis]),
    low: pair((axis) => -half[axis] - anchor[axis]),
    high: pair((axis) => half[axis] - anchor[axis]),
    ...{ cell, range, side },
  };

  const visit = (corner: vec3.Vec2, stride: number): void => {
    // Sliding takes a vertex back by a few strides, at most.
    const from = pair((axis) => Math.max(corner[axis] - 4 * stride, shared.low[axis]) - shared.focus[axis]);
    const to = pair((axis) => Math.min(corner[axis] + side * stride, shared.high[axis]) - shared.focus[axis]);
    if (from[0] >= to[0] || from[1] >= to[1]) return;
    const gap = (axis: number): number =>
      Math.max(corner[axis] - shared.focus[axis], shared.focus[axis] - corner[axis] - side * stride, 0);
    const away = Math.hypot(gap(0), gap(1), height / cell);
    const [x, z] = pair((axis) => ((from[axis] + to[axis]) / 2) * cell);
    const [wide, long] = pair((axis) => ((to[axis] - from[axis]) / 2) * cell + body.maxSway);
    const middle: vec3.Vec3 = [focus[0] + x * axisX - z * axisZ, center[1], focus[2] + x * axisZ + z * axisX];
    const sides: vec3.Vec3[] = [
      [wide * axisX, 0, wide * axisZ],
      [0, body.maxHeight, 0],
      [-long * axisZ, 0, long * axisX],
    ];
    if (away > reach || !boxInView(view, middle, sides)) return;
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
