import { mat4d } from 'wgpu-matrix';
import { shape } from '../../components/shape/shape.ts';
import { type Terrain, terrainOf, terrainSurface, vertexHeight } from '../../components/shape/terrain.ts';
import { type Pose, pointToLocal, worldPose } from '../../components/transform.ts';
import type { vec3 } from '../../engine/math/index.ts';
import { hashTiled } from '../../engine/tiled-grid.ts';
import type { Shot } from '../common/shot.ts';
import { relative } from '../common/view.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import { Cache } from '../device/scratch.ts';
import shader from './emit.wesl';

interface Placed {
  readonly terrain: Terrain;
  /** Relative to the camera. */
  readonly pose: Pose;
}

export function terrainsIn({ reader, view }: Shot): Placed[] {
  return reader.query(shape).flatMap((id) => {
    const terrain = terrainOf(reader, id);
    if (!terrain) return [];
    const pose = worldPose(reader, id);
    return [{ terrain, pose: { ...pose, position: relative(view, pose.position) } }];
  });
}

/** Which terrain is nearest to a point along its own Y, counted from 1; 0 if the point is over none. */
export function terrainUnder(terrains: readonly Placed[], position: vec3.Vec3): number {
  const gaps = terrains.map(({ terrain, pose }) => {
    const [x, y, z] = pointToLocal(pose, position);
    return Math.abs(y - (terrainSurface(terrain, x, z)?.height ?? Infinity));
  });
  const least = Math.min(...gaps);
  return Number.isFinite(least) ? gaps.indexOf(least) + 1 : 0;
}

/** The heights that thrown things land on, uploaded again only when a terrain changes. */
export class TerrainHeights {
  readonly #buffers = new Cache<GPUBuffer>((buffer) => buffer.destroy());

  /** The bindings of flight.wesl. */
  upload(frame: Frame, terrains: readonly Placed[]): Bindings {
    this.#buffers.age();
    let total = 0;
    const records = terrains.map(({ terrain: { grid, size }, pose }) => {
      const { rows, columns } = grid;
      const worldFromGrid = mat4d.scale(
        mat4d.multiply(mat4d.translation(pose.position), mat4d.fromQuat(pose.rotation)),
        pose.scale,
      );
      mat4d.translate(worldFromGrid, [-size[0] / 2, 0, -size[1] / 2], worldFromGrid);
      mat4d.scale(worldFromGrid, [size[0] / (columns - 1), 1, size[1] / (rows - 1)], worldFromGrid);
      total += rows * columns;
      return {
        gridFromWorld: mat4d.inverse(worldFromGrid),
        heightScale: pose.scale[1],
        rows,
        columns,
        firstHeight: total - rows * columns,
      };
    });
    const key = terrains
      .map(({ terrain: { grid, heightScale, dug } }) => `${grid.hash} ${heightScale} ${dug && hashTiled(dug)}`)
      .join();
    const buffer = this.#buffers.get(key, () => {
      const made = frame.device.createBuffer({
        label: 'terrain heights',
        size: Math.max(total, 1) * 4,
        usage: GPUBufferUsage.STORAGE,
        mappedAtCreation: true,
      });
      const heights = new Float32Array(made.getMappedRange());
      for (const [index, { rows, columns, firstHeight }] of records.entries())
        for (let vertex = 0; vertex < rows * columns; vertex++)
          heights[firstHeight + vertex] = vertexHeight(
            terrains[index].terrain,
            Math.floor(vertex / columns),
            vertex % columns,
          );
      made.unmap();
      return made;
    });
    return { terrains: frame.uploads.structs(shader.structs.Terrain, records), terrainHeights: { buffer } };
  }

  dispose(): void {
    this.#buffers.clear();
  }
}
