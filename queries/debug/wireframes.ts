import { vertexHeight } from '../../components/shape/terrain.ts';
import { pointToWorld } from '../../components/transform.ts';
import { type Bounds, centerOf, cornersOf } from '../../engine/geometry/bounds.ts';
import { convexHull } from '../../engine/geometry/hull.ts';
import { withVolume } from '../../engine/geometry/points.ts';
import { cos, sin, type vec3 } from '../../engine/math/index.ts';
import { PiecesForm } from '../breakable/pieces-form.ts';
import { MeshForm } from '../models/mesh-form.ts';
import { boundsToLocal, cellsUnder } from '../solids/convexes.ts';
import { outlinePoints } from '../solids/kinds/index.ts';
import type { Primitive } from '../solids/kinds/kind.ts';
import type { Solid } from '../solids/solid.ts';
import { TerrainForm } from '../solids/terrain-form.ts';

export type Segment = readonly [vec3.ReadonlyVec3, vec3.ReadonlyVec3];

const circleSides = 24;

/** A landscape shows at most this many lines each way, and a mesh this many triangles. */
const mostGridLines = 64;
const mostTriangles = 5000;

const joined = (points: readonly vec3.ReadonlyVec3[]): Segment[] =>
  points.slice(1).map((point, index) => [points[index], point]);

const edgesOf = (corners: readonly vec3.ReadonlyVec3[]): Segment[] => joined([...corners, corners[0]]);

/** `place` takes the cosine and the sine of each angle round a circle. */
export const circle = (place: (x: number, y: number) => vec3.Vec3): Segment[] =>
  edgesOf(
    Array.from({ length: circleSides }, (_, side) => {
      const angle = (2 * Math.PI * (side + 0.5)) / circleSides;
      return place(cos(angle), sin(angle));
    }),
  );

export function primitiveWireframe(primitive: Primitive): Segment[] {
  if (primitive.type === 'cuboid') {
    const corners = cornersOf([...primitive.halfExtents.map((half) => -half), ...primitive.halfExtents]);
    return corners.flatMap((corner, bits) =>
      [1, 2, 4].filter((bit) => !(bits & bit)).map((bit): Segment => [corner, corners[bits | bit]]),
    );
  }
  const { radius } = primitive;
  const half = primitive.type === 'ball' ? 0 : primitive.halfHeight;
  const rings = (half ? [-half, half] : [0]).flatMap((y) => circle((x, z) => [radius * x, y, radius * z]));
  if (primitive.type === 'cylinder')
    return [
      ...rings,
      ...[-radius, radius].flatMap((side): Segment[] => [
        [
          [side, -half, 0],
          [side, half, 0],
        ],
        [
          [0, -half, side],
          [0, half, side],
        ],
      ]),
    ];
  const height = (y: number): number => radius * y + Math.sign(y) * half;
  return [...rings, ...circle((x, y) => [radius * x, height(y), 0]), ...circle((z, y) => [0, height(y), radius * z])];
}

/** Lines along both axes of a lattice of points. */
function lattice(columns: number, rows: number, point: (column: number, row: number) => vec3.Vec3): Segment[] {
  const along = (lines: number, length: number, at: typeof point): Segment[] =>
    Array.from({ length: lines + 1 }, (_, line) =>
      joined(Array.from({ length: length + 1 }, (__, step) => at(line, step))),
    ).flat();
  return [...along(columns, rows, point), ...along(rows, columns, (row, column) => point(column, row))];
}

/** The cells at the middle of the box. */
function terrainWireframe(form: TerrainForm, box: Bounds): Segment[] {
  const { terrain } = form;
  const { size, grid } = terrain;
  const [[left, columns], [top, rows]] = cellsUnder(form, box).map(([first, last]) => {
    const count = Math.min(last - first + 1, mostGridLines);
    return [first + ((last - first + 1 - count) >> 1), count];
  });
  if (columns < 1 || rows < 1) return [];
  return lattice(columns, rows, (across, down) => [
    ((left + across) / (grid.columns - 1) - 0.5) * size[0],
    vertexHeight(terrain, top + down, left + across),
    ((top + down) / (grid.rows - 1) - 0.5) * size[1],
  ]);
}

/** The edges of a solid as bodies meet it, in its own frame before any scale. `box` is in that frame too. */
function localWireframe({ form, kind, shape }: Solid, box: Bounds, isHull: boolean): Segment[] {
  const primitive = kind.primitive?.(shape, [1, 1, 1]);
  if (primitive) return primitiveWireframe(primitive);
  if (form instanceof TerrainForm) return terrainWireframe(form, box);
  if (kind.isLandscape) {
    const [x, , z] = centerOf(box).map((middle) => Math.round(middle) - mostGridLines / 2);
    return lattice(mostGridLines, mostGridLines, (across, down) => [x + across, 0, z + down]);
  }
  const hullOf = (points: readonly vec3.Vec3[]): Segment[] =>
    convexHull(withVolume(points), mostTriangles / 2).flatMap(({ corners }) => edgesOf(corners));
  if (form instanceof PiecesForm) return form.hulls(isHull).flatMap((hull) => hullOf(form.cornersOf(hull)));
  if (isHull || !(form instanceof MeshForm)) return hullOf(outlinePoints(shape));
  return form
    .trianglesWithin(box)
    .slice(0, mostTriangles)
    .flatMap((triangle) => edgesOf(form.cornersOf(triangle)));
}

/** In the world, and of a large solid only near a box. A mesh `isHull` on a dynamic body and as a sensor. */
export function wireframeOf(solid: Solid, box: Bounds, isHull: boolean): Segment[] {
  const { pose, form } = solid;
  if (form.min[0] > form.max[0]) return [];
  return localWireframe(solid, boundsToLocal(pose, box), isHull).map(([from, to]) => [
    pointToWorld(pose, from),
    pointToWorld(pose, to),
  ]);
}
