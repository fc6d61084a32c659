import { mat4d } from 'wgpu-matrix';
import { type Terrain, terrainSurface, vertexHeight } from '../../components/shape/terrain.ts';
import { pointToLocal } from '../../components/transform.ts';
import type { vec3 } from '../../engine/math/index.ts';
import { hashTiled } from '../../engine/tiled-grid.ts';
import { FrameCache } from '../core/device/cache.ts';
import { createFilledBuffer } from '../core/device/resources.ts';
import { defineChannel } from '../core/graph/channel.ts';
import type { Frame } from '../core/graph/frame.ts';
import { relative, type View } from '../core/view.ts';
import { type DrawnGround, groundList } from './grounds.ts';
import terrainModule from './terrains.wesl';

/** Which terrain is nearest to a point along its own Y, counted from 1; 0 if the point is over none. */
export function terrainUnder(grounds: readonly DrawnGround[], position: vec3.Vec3): number {
  const gaps = grounds.map(({ terrain, pose }) => {
    const [x, y, z] = pointToLocal(pose, position);
    return Math.abs(y - ((terrain && terrainSurface(terrain, x, z)?.height) ?? Infinity));
  });
  const least = Math.min(...gaps);
  return Number.isFinite(least) ? gaps.indexOf(least) + 1 : 0;
}

function gridFromWorld(view: View, { terrain, pose }: DrawnGround): Float64Array {
  const placed = mat4d.multiply(mat4d.translation(relative(view, pose.position)), mat4d.fromQuat(pose.rotation));
  const matrix = mat4d.scale(placed, pose.scale);
  if (terrain) {
    const { grid, size } = terrain;
    mat4d.translate(matrix, [-size[0] / 2, 0, -size[1] / 2], matrix);
    mat4d.scale(matrix, [size[0] / (grid.columns - 1), 1, size[1] / (grid.rows - 1)], matrix);
  }
  return mat4d.inverse(matrix);
}

function heightsOf(terrains: readonly Terrain[], count: number): Float32Array {
  const heights = new Float32Array(count);
  let at = 0;
  for (const terrain of terrains)
    for (let row = 0; row < terrain.grid.rows; row++)
      for (let column = 0; column < terrain.grid.columns; column++) heights[at++] = vertexHeight(terrain, row, column);
  return heights;
}

/** One buffer holds every terrain's heights for all passes, and lasts until one of them changes. */
class HeightBuffers extends FrameCache<GPUBuffer> {
  constructor() {
    super((buffer) => buffer.destroy());
  }

  dispose(): void {
    this.clear();
  }
}

/** The buffer of heights, and where each terrain's start in it. The first pass that needs it sets it. */
const heightLayout = defineChannel('terrain heights', () => ({
  buffer: null as GPUBuffer | null,
  starts: new Map<number, number>(),
}));

function uploadHeights(frame: Frame): { buffer: GPUBuffer | null; starts: ReadonlyMap<number, number> } {
  const layout = frame.get(heightLayout);
  if (layout.buffer) return layout;
  const terrains: Terrain[] = [];
  let [key, count] = ['', 0];
  for (const { id, terrain } of frame.get(groundList)) {
    if (!terrain) continue;
    const { grid, heightScale, dug } = terrain;
    layout.starts.set(id, count);
    terrains.push(terrain);
    count += grid.rows * grid.columns;
    key += `${grid.hash} ${heightScale} ${dug && hashTiled(dug)} `;
  }
  const create = (): GPUBuffer => createFilledBuffer(frame.device, 'terrain heights', heightsOf(terrains, count));
  layout.buffer = frame.state(HeightBuffers).get(key, create);
  return layout;
}

/** Provides some grounds to terrains.wesl, with heights that are measured along the world's Y or each ground's own. */
export function provideGrounds(
  frame: Frame,
  grounds: readonly DrawnGround[],
  along: 'worldY' | 'ownY' = 'worldY',
): void {
  const heights = grounds.some(({ terrain }) => terrain) ? uploadHeights(frame) : undefined;
  const terrains = grounds.map((ground) => {
    const matrix = gridFromWorld(frame.view, ground);
    const { rows = 0, columns = 0 } = ground.terrain?.grid ?? {};
    // One that stands on its side has no height along the world's Y.
    const heightScale = along === 'worldY' && matrix[5] > 0 ? 1 / matrix[5] : ground.pose.scale[1];
    return { gridFromWorld: matrix, heightScale, rows, columns, firstHeight: heights?.starts.get(ground.id) ?? 0 };
  });
  frame.provide(terrainModule, { terrains, terrainHeights: heights?.buffer ?? null });
}
