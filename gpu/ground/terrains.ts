import { mat4d } from 'wgpu-matrix';
import { choiceIndex } from '../../components/choice.ts';
import { type Shape, shape } from '../../components/shape/shape.ts';
import { type Terrain, terrainOf, terrainSurface, vertexHeight } from '../../components/shape/terrain.ts';
import { type Pose, pointToLocal, worldPose } from '../../components/transform.ts';
import type { vec3 } from '../../engine/math/index.ts';
import { hashTiled } from '../../engine/tiled-grid.ts';
import type { Shot } from '../common/shot.ts';
import { relative } from '../common/view.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import shader from '../particles/emit.wesl';

export interface Ground {
  /** `undefined` for a plane. */
  readonly terrain: Terrain | undefined;
  /** In the world. */
  readonly pose: Pose;
}

/** The entities whose shape is of one of these kinds, found without reading every shape. */
export function shapesOfKind({ reader }: Shot, ...kinds: Shape['kind'][]): number[] {
  const { numbers, stride, offsets, members } = reader.peek(shape);
  const { ids, rows } = members();
  const wanted = kinds.map((kind) => choiceIndex(shape.fields.kind, kind));
  const found: number[] = [];
  for (let at = 0; at < ids.length; at++)
    if (wanted.includes(numbers[rows[at] * stride + offsets.kind])) found.push(ids[at]);
  return found;
}

export function terrainsIn(shot: Shot): Ground[] {
  const { reader } = shot;
  return shapesOfKind(shot, 'terrain').map((id) => ({ terrain: terrainOf(reader, id), pose: worldPose(reader, id) }));
}

/** Which terrain is nearest to a point along its own Y, counted from 1; 0 if the point is over none. */
export function terrainUnder(grounds: readonly Ground[], position: vec3.Vec3): number {
  const gaps = grounds.map(({ terrain, pose }) => {
    const [x, y, z] = pointToLocal(pose, position);
    return Math.abs(y - ((terrain && terrainSurface(terrain, x, z)?.height) ?? Infinity));
  });
  const least = Math.min(...gaps);
  return Number.isFinite(least) ? gaps.indexOf(least) + 1 : 0;
}

function gridFromWorld({ view }: Shot, { terrain, pose }: Ground): Float64Array {
  const placed = mat4d.multiply(mat4d.translation(relative(view, pose.position)), mat4d.fromQuat(pose.rotation));
  const matrix = mat4d.scale(placed, pose.scale);
  if (terrain) {
    const { grid, size } = terrain;
    mat4d.translate(matrix, [-size[0] / 2, 0, -size[1] / 2], matrix);
    mat4d.scale(matrix, [size[0] / (grid.columns - 1), 1, size[1] / (grid.rows - 1)], matrix);
  }
  return mat4d.inverse(matrix);
}

function vertexCount(terrains: readonly Terrain[]): number {
  return terrains.reduce((sum, { grid }) => sum + grid.rows * grid.columns, 0);
}

const keyOf = ({ grid, heightScale, dug }: Terrain): string => `${grid.hash} ${heightScale} ${dug && hashTiled(dug)}`;

function uploadHeights(device: GPUDevice, terrains: readonly Terrain[]): GPUBuffer {
  const size = 4 * (vertexCount(terrains) + 1);
  const buffer = device.createBuffer({
    label: 'terrain heights',
    size,
    usage: GPUBufferUsage.STORAGE,
    mappedAtCreation: true,
  });
  const heights = new Float32Array(buffer.getMappedRange());
  let at = 0;
  for (const terrain of terrains)
    for (let row = 0; row < terrain.grid.rows; row++)
      for (let column = 0; column < terrain.grid.columns; column++) heights[at++] = vertexHeight(terrain, row, column);
  buffer.unmap();
  return buffer;
}

/**
 * The bindings of terrains.wesl, with heights measured along the world's Y or each ground's own. One buffer holds every
 * terrain's heights for all passes, and lasts until one changes.
 */
export function uploadGrounds(
  frame: Frame,
  shot: Shot,
  grounds: readonly Ground[],
  along: 'worldY' | 'ownY' = 'worldY',
): Bindings {
  const terrains = grounds.some(({ terrain }) => terrain)
    ? shapesOfKind(shot, 'terrain').flatMap((id) => terrainOf(shot.reader, id) ?? [])
    : [];
  const keys = terrains.map(keyOf);
  const records = grounds.map((ground) => {
    const matrix = gridFromWorld(shot, ground);
    const { rows = 0, columns = 0 } = ground.terrain?.grid ?? {};
    const before = terrains.slice(0, ground.terrain ? keys.indexOf(keyOf(ground.terrain)) : 0);
    // One that stands on its side has no height along the world's Y.
    const heightScale = along === 'worldY' && matrix[5] > 0 ? 1 / matrix[5] : ground.pose.scale[1];
    return { gridFromWorld: matrix, heightScale, rows, columns, firstHeight: vertexCount(before) };
  });
  const buffer = frame.scratch.kept(`terrain heights ${keys}`, () => uploadHeights(frame.device, terrains));
  return { terrains: frame.uploads.structs(shader.structs.Terrain, records), terrainHeights: { buffer } };
}
