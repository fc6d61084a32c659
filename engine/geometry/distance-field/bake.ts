import { RepriseError, refuseValue } from '../../error.ts';
import { field } from '../../fields/field.ts';
import { parseField } from '../../fields/parse.ts';
import { clamp, vec3 } from '../../math/index.ts';
import { type DistanceField, type Lattice, resolutionRange } from './field.ts';
import { countLayers } from './layers.ts';
import { NearestTriangles } from './nearest.ts';
import { Triangles } from './triangles.ts';

export interface TriangleMesh {
  /** X, y and z of each vertex. */
  readonly positions: ArrayLike<number>;
  /** Three vertices to a triangle; without them, the vertices in order. */
  readonly indices?: ArrayLike<number>;
}

/** The linear colour of a triangle where its second and third corners weigh `u` and `v`. */
export type Paint = (triangle: number, u: number, v: number) => vec3.ReadonlyVec3;

export const resolutionField = field.integer({ ...resolutionRange, unit: 'voxels' });

/** Voxels of open air round the mesh. */
const margin = 2.5;
/** Only samples this many voxels from a surface, or fewer, are blended on it. */
const paintedBand = 2;

function cornersOf(mesh: TriangleMesh): Float64Array {
  const { positions, indices } = mesh ?? {};
  if (!positions?.length || positions.length % 3 !== 0)
    throw refuseValue(['mesh', 'positions'], positions, 'three numbers for each vertex');
  const vertices = positions.length / 3;
  const count = indices?.length ?? vertices;
  if (count === 0 || count % 3 !== 0)
    throw new RepriseError(`the mesh has ${count} ${indices ? 'indices' : 'vertices'}; a triangle needs three`);
  const corners = new Float64Array(count * 3);
  for (let corner = 0; corner < count; corner++) {
    const vertex = indices ? indices[corner] : corner;
    if (!Number.isInteger(vertex) || vertex < 0 || vertex >= vertices)
      throw refuseValue(['mesh', 'indices', corner], vertex, `a whole number from 0 to ${vertices - 1}`);
    for (let axis = 0; axis < 3; axis++) {
      const value = positions[vertex * 3 + axis];
      if (!Number.isFinite(value)) throw refuseValue(['mesh', 'positions', vertex * 3 + axis], value, 'finite');
      corners[corner * 3 + axis] = value;
    }
  }
  return corners;
}

function latticeAround(corners: Float64Array, resolution: number): Lattice {
  const low: vec3.Vec3 = [Infinity, Infinity, Infinity];
  const high = vec3.scale(low, -1);
  for (let at = 0; at < corners.length; at++) {
    low[at % 3] = Math.min(low[at % 3], corners[at]);
    high[at % 3] = Math.max(high[at % 3], corners[at]);
  }
  const size = vec3.subtract(high, low);
  // A mesh that is all one point still needs voxels of some size.
  const voxelSize = (Math.max(...size) || 1e-6) / resolution;
  const counts = size.map((length) => Math.ceil(length / voxelSize - 1e-6) + 2 * margin + 1) as vec3.Vec3;
  const origin = vec3.addScaled(vec3.lerp(low, high, 0.5), vec3.subtract(counts, [1, 1, 1]), -voxelSize / 2);
  return { origin, voxelSize, counts };
}

function paintSamples(paint: Paint, triangles: Triangles, nearest: NearestTriangles, counts: vec3.Vec3): Uint8Array {
  const [columns, rows] = counts;
  const colors = new Uint8Array(nearest.triangle.length * 3);
  for (const [sample, triangle] of nearest.triangle.entries()) {
    if (nearest.squaredDistance[sample] > paintedBand * paintedBand) continue;
    const row = Math.floor(sample / columns);
    triangles.squaredDistance(triangle, sample % columns, row % rows, Math.floor(row / rows));
    const color = paint(triangle, triangles.u, triangles.v);
    for (let part = 0; part < 3; part++) colors[sample * 3 + part] = Math.round(255 * clamp(color[part], 0, 1));
  }
  return colors;
}

/**
 * A mesh's signed distance field, with `resolution` cubic voxels along its longest side. Winding plays no part: a
 * point is inside if an odd number of surfaces separate it from open air.
 */
export function bakeObjectSdf(mesh: TriangleMesh, resolution?: number, paint?: Paint): DistanceField {
  const voxels = parseField(resolutionField, resolution ?? resolutionRange.default, ['resolution']) as number;
  const corners = cornersOf(mesh);
  const lattice = latticeAround(corners, voxels);
  const { origin, voxelSize, counts } = lattice;
  const triangles = new Triangles(corners.map((value, at) => (value - origin[at % 3]) / voxelSize));
  const nearest = new NearestTriangles(triangles, counts);
  const layers = countLayers(triangles, counts);
  const distances = nearest.squaredDistance.map(
    (squared, sample) => Math.sqrt(squared) * voxelSize * (layers[sample] % 2 ? -1 : 1),
  );
  return { ...lattice, distances, ...(paint && { colors: paintSamples(paint, triangles, nearest, counts) }) };
}
