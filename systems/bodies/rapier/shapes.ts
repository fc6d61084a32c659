import type { Shape } from '../../../components/shape/shape.ts';
import { type Terrain, vertexHeight } from '../../../components/shape/terrain.ts';
import type { Pose } from '../../../components/transform.ts';
import { withVolume } from '../../../engine/geometry/points.ts';
import { clamp, quat, vec3 } from '../../../engine/math/index.ts';
import { kindOf, outlinePoints } from '../../../queries/solids/kinds/index.ts';
import type { TerrainWindow } from '../../../queries/solids/terrain-form.ts';
import * as rapier from './rapier.ts';

/** Metres, within what single precision can work with. */
export const solvable = (length: number): number => clamp(Math.abs(length), 1e-5, 1e6);

export const hullShape = (points: vec3.Vec3[]): rapier.Shape =>
  new rapier.ConvexPolyhedron(Float32Array.from(withVolume(points).flat()));

/** A shape with a volume: exact if it is a primitive, and otherwise its convex hull. */
export function convexShape(shape: Shape, scale: vec3.ReadonlyVec3): rapier.Shape {
  const primitive = kindOf(shape).primitive?.(shape, scale);
  if (!primitive) return hullShape(outlinePoints(shape).map((point) => vec3.multiply(point, scale)));
  if (primitive.type === 'cuboid') return new rapier.Cuboid(...(primitive.halfExtents.map(solvable) as vec3.Vec3));
  if (primitive.type === 'ball') return new rapier.Ball(solvable(primitive.radius));
  const Tube = primitive.type === 'capsule' ? rapier.Capsule : rapier.Cylinder;
  return new Tube(solvable(primitive.halfHeight), solvable(primitive.radius));
}

/** Some triangles of a mesh, scaled, about the point `center` of its own frame. Their fronts are always solid. */
export function surfaceShape(
  corners: Float64Array,
  triangles: readonly number[],
  center: vec3.ReadonlyVec3,
  scale: vec3.ReadonlyVec3,
  hasBacks: boolean,
): rapier.Shape {
  const vertices = new Float32Array(triangles.length * 9).map(
    (_, at) => (corners[triangles[Math.floor(at / 9)] * 9 + (at % 9)] - center[at % 3]) * scale[at % 3],
  );
  const indices = new Uint32Array(vertices.length / 3).map((_, index) => index);
  const { FIX_INTERNAL_EDGES, FIX_INTERNAL_EDGES_TWO_SIDED } = rapier.TriMeshFlags;
  if (isMirrored(scale)) indices.reverse();
  return new rapier.TriMesh(vertices, indices, hasBacks ? FIX_INTERNAL_EDGES_TWO_SIDED : FIX_INTERNAL_EDGES);
}

const isMirrored = ([x, y, z]: vec3.ReadonlyVec3): boolean => x * y * z < 0;

/**
 * A heightfield cannot have a negative scale. Two negative axes are a half turn, and a mirror is a half turn of the
 * field with its rows and columns swapped, which also keeps the diagonal that splits each cell.
 */
export function heightfieldRotation({ rotation, scale }: Pose): quat.Quat {
  const [x, y, z] = scale.map(Math.sign);
  const [right, up]: vec3.Vec3[] = [isMirrored(scale) ? [0, 0, z] : [x, 0, 0], [0, y, 0]];
  const flip: quat.Quat = up[1] < 0 ? [1, 0, 0, 0] : [0, 0, 0, 1];
  const yaw: quat.Quat = right[0] < 0 ? [0, 1, 0, 0] : quat.between([1, 0, 0], right);
  return quat.multiply(rotation, quat.multiply(yaw, flip));
}

/** Rapier splits a heightfield's cells as `Terrain` does. */
export function heightfieldShape(terrain: Terrain, window: TerrainWindow, scale: vec3.ReadonlyVec3): rapier.Shape {
  const { size, grid } = terrain;
  const { row, column, rows, columns } = window;
  const swaps = isMirrored(scale);
  const heights = new Float32Array((rows + 1) * (columns + 1));
  for (let across = 0; across <= columns; across++)
    for (let down = 0; down <= rows; down++)
      heights[swaps ? down * (columns + 1) + across : across * (rows + 1) + down] = vertexHeight(
        terrain,
        row + down,
        column + across,
      );
  const sides: vec3.Vec3 = [(size[0] * columns) / (grid.columns - 1), 1, (size[1] * rows) / (grid.rows - 1)];
  const [x, y, z] = vec3.multiply(sides, scale).map(Math.abs);
  const flags = rapier.HeightFieldFlags.FIX_INTERNAL_EDGES;
  return swaps
    ? new rapier.Heightfield(columns, rows, heights, { x: z, y, z: x }, flags)
    : new rapier.Heightfield(rows, columns, heights, { x, y, z }, flags);
}
