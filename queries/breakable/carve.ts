import { boundsAround } from '../../engine/geometry/bounds.ts';
import type { HalfSpace } from '../../engine/geometry/polygon.ts';
import {
  areaVector,
  clipPolygon,
  clipToAll,
  flipped,
  flush,
  heightOver,
  type Polygon,
  patchOf,
} from '../../engine/geometry/polygon.ts';
import { bulkWithin, type Facet } from '../../engine/geometry/polyhedron.ts';
import { vec3 } from '../../engine/math/index.ts';
import type { MeshForm } from '../models/mesh-form.ts';
import { type Cell, type Side, sideOf } from './cell.ts';

/** Where a mesh crosses a cell's side: a segment, and the half of that side's plane that is inside the mesh there. */
interface Edge {
  readonly ends: readonly [vec3.Vec3, vec3.Vec3];
  readonly inside: HalfSpace;
}

/** The parts of some edges that are strictly within a half-space. */
function edgesWithin(edges: readonly Edge[], space: HalfSpace): Edge[] {
  return edges.flatMap((edge): Edge[] => {
    const [a, b] = edge.ends;
    const [first, second] = [heightOver(space, a), heightOver(space, b)];
    if (Math.min(first, second) >= -flush) return [];
    if (Math.max(first, second) <= flush) return [edge];
    return [{ ends: [first < 0 ? a : b, vec3.lerp(a, b, first / (first - second))], inside: edge.inside }];
  });
}

/** The convex parts of a polygon that are inside the outline which some edges draw, by binary space partitioning. */
function filled(polygon: Polygon, edges: readonly Edge[], isInside: boolean): Polygon[] {
  if (polygon.length === 0 || edges.length === 0) return polygon.length && isInside ? [polygon] : [];
  const { inside } = edges[edges.length >> 1];
  const rest = edges.toSpliced(edges.length >> 1, 1);
  return [inside, flipped(inside)].flatMap((space) =>
    filled(clipPolygon(polygon, space), edgesWithin(rest, space), space === inside),
  );
}

function edgesOn(side: Side, skin: readonly Facet[]): Edge[] {
  const edges: Edge[] = [];
  for (const { plane, corners } of skin) {
    const ends = corners.filter((corner) => heightOver(side, corner) >= -flush);
    if (ends.length !== 2) continue;
    const normal = vec3.normalize(vec3.addScaled(plane.normal, side.normal, -vec3.dot(plane.normal, side.normal)));
    edges.push({ ends: [ends[0], ends[1]], inside: { normal, offset: vec3.dot(normal, ends[0]) } });
  }
  return edges;
}

/** Finds the part of a closed mesh that is within a cell. It works in metres, which are the mesh's units times `scale`. */
export class Carver {
  readonly #triangles: readonly Facet<Side>[];
  /** Some closed meshes are inside out. */
  readonly facesOut: boolean;

  constructor(
    readonly form: MeshForm,
    readonly scale: vec3.ReadonlyVec3,
  ) {
    const given = Array.from({ length: form.corners.length / 9 }, (_, triangle) => ({
      corners: form.cornersOf(triangle).map((corner) => vec3.multiply(corner, scale)),
    }));
    this.facesOut = bulkWithin(given).volume >= 0;
    this.#triangles = given.map((triangle) => {
      const corners = this.facesOut ? triangle.corners : triangle.corners.toReversed();
      const normal = vec3.normalize(areaVector(corners));
      return { plane: sideOf(normal, vec3.dot(normal, corners[0]), 0), corners };
    });
  }

  holds(point: vec3.ReadonlyVec3): boolean {
    return this.form.isBehind(vec3.divide(point, this.scale)) === this.facesOut;
  }

  /** Its surface there, and the parts of the cell's sides that close that. */
  carve(cell: Cell): Facet<Side>[] {
    const cuts = cell.filter(({ plane }) => plane.joint !== 0);
    const sides = cuts.map(({ plane }) => plane);
    const box = boundsAround(cell.flatMap(({ corners }) => corners)).map((end, at) => end / this.scale[at % 3]);
    const skin = this.form.trianglesWithin(box).flatMap((triangle) => {
      const { plane, corners: whole } = this.#triangles[triangle];
      const corners = clipToAll(whole, sides);
      return corners.length && vec3.length(plane.normal) > 0 ? [{ plane, corners }] : [];
    });
    const caps = cuts.flatMap(({ plane, corners: whole }) => {
      const edges = edgesOn(plane, skin);
      const isInside = edges.length === 0 && this.holds(patchOf(whole).center);
      return filled(whole, edges, isInside).map((corners) => ({ plane, corners }));
    });
    return [...skin, ...caps];
  }
}
