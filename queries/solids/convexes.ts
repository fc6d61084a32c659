import type { Shape } from '../../components/shape/shape.ts';
import { vertexHeight } from '../../components/shape/terrain.ts';
import { type Pose, pointToLocal, pointToWorld } from '../../components/transform.ts';
import { type Bounds, boundsAround, boundsOverlap, cornersOf } from '../../engine/geometry/bounds.ts';
import {
  boxConvex,
  type Convex,
  capsuleConvex,
  cylinderConvex,
  hullConvex,
  placedConvex,
} from '../../engine/geometry/support.ts';
import { vec3 } from '../../engine/math/index.ts';
import { PiecesForm } from '../breakable/pieces-form.ts';
import { MeshForm } from '../models/mesh-form.ts';
import { kindOf, outlinePoints } from './kinds/index.ts';
import type { Solid } from './solid.ts';
import { TerrainForm } from './terrain-form.ts';

/** A shape with a volume, scaled, in its own frame. A mesh counts as its convex hull. */
export function scaledConvex(shape: Shape, scale: vec3.ReadonlyVec3): Convex {
  const primitive = kindOf(shape).primitive?.(shape, scale);
  if (!primitive) return hullConvex(outlinePoints(shape).map((point) => vec3.multiply(point, scale)));
  if (primitive.type === 'cuboid') return boxConvex(primitive.halfExtents);
  if (primitive.type === 'ball') return capsuleConvex(primitive.radius, 0);
  return (primitive.type === 'capsule' ? capsuleConvex : cylinderConvex)(primitive.radius, primitive.halfHeight);
}

/** The same, where a pose puts it. */
export const convexAt = (shape: Shape, { position, rotation, scale }: Pose): Convex =>
  placedConvex(scaledConvex(shape, scale), position, rotation);

/** The box, in a pose's own frame, round a box in the world. */
export const boundsToLocal = (pose: Pose, box: Bounds): number[] =>
  boundsAround(cornersOf(box).map((corner) => pointToLocal(pose, corner)));

/** The first and last columns and rows of a terrain's cells that a box in its own frame reaches. */
export function cellsUnder({ terrain: { size, grid } }: TerrainForm, box: Bounds): [vec3.Vec2, vec3.Vec2] {
  const span = (low: number, high: number, side: number, cells: number): vec3.Vec2 => [
    Math.max(Math.floor((low / side + 0.5) * cells), 0),
    Math.min(Math.floor((high / side + 0.5) * cells), cells - 1),
  ];
  return [span(box[0], box[3], size[0], grid.columns - 1), span(box[2], box[5], size[1], grid.rows - 1)];
}

/** Everything under a terrain is inside it, so each triangle is the top of a prism that reaches below the box. */
function* terrainPrisms(form: TerrainForm, box: Bounds): Generator<vec3.Vec3[]> {
  const { terrain } = form;
  const { size, grid } = terrain;
  const [[left, right], [top, bottom]] = cellsUnder(form, box);
  const vertex = (row: number, column: number): vec3.Vec3 => [
    (column / (grid.columns - 1) - 0.5) * size[0],
    vertexHeight(terrain, row, column),
    (row / (grid.rows - 1) - 0.5) * size[1],
  ];
  for (let row = top; row <= bottom; row++) {
    for (let column = left; column <= right; column++) {
      for (const far of [0, 1]) {
        const corners = [vertex(row + far, column + far), vertex(row, column + 1), vertex(row + 1, column)];
        if (corners.some(([, y]) => y >= box[1]))
          yield corners.flatMap(([x, y, z]): vec3.Vec3[] => [
            [x, y, z],
            [x, Math.min(y, box[1]) - 1, z],
          ]);
      }
    }
  }
}

function* meshTriangles(form: MeshForm, box: Bounds): Generator<vec3.Vec3[]> {
  for (const triangle of form.trianglesWithin(box)) yield form.cornersOf(triangle);
}

function* pieceHulls(form: PiecesForm, box: Bounds): Generator<vec3.Vec3[]> {
  const near = form.boundsToCutting(box);
  for (const hull of form.hulls(false)) if (boundsOverlap(hull.bounds, 0, near)) yield form.cornersOf(hull);
}

function* planeBlock(box: Bounds): Generator<vec3.Vec3[]> {
  if (box[1] <= 0) yield cornersOf([box[0] - 1, box[1] - 1, box[2] - 1, box[3] + 1, 0, box[5] + 1]);
}

/** Whether a solid is many convex pieces, so that a query of it costs what its box holds. */
export const isConcave = ({ form }: Solid): boolean =>
  form instanceof TerrainForm || form instanceof MeshForm || form instanceof PiecesForm;

/** A quick test that is false only if a solid has nothing within a box. */
export function mayMeet({ bounds, form, pose }: Solid, box: Bounds): boolean {
  return boundsOverlap(bounds, 0, box) && boundsOverlap([...form.min, ...form.max], 0, boundsToLocal(pose, box));
}

/** Convex sets that make up at least the part of a solid that is within a box. A mesh is its triangles. */
export function* convexesWithin(solid: Solid, box: Bounds): Generator<Convex> {
  const { form, kind, pose, shape } = solid;
  if (!boundsOverlap(solid.bounds, 0, box)) return;
  if (!isConcave(solid) && !kind.isLandscape) {
    yield convexAt(shape, pose);
    return;
  }
  const local = boundsToLocal(pose, box);
  let pieces = planeBlock(local);
  if (form instanceof TerrainForm) pieces = terrainPrisms(form, local);
  if (form instanceof MeshForm) pieces = meshTriangles(form, local);
  if (form instanceof PiecesForm) pieces = pieceHulls(form, local);
  for (const points of pieces) yield hullConvex(points.map((point) => pointToWorld(pose, point)));
}
