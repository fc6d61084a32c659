// The triangles of a solid that has broken: what is left of its outside, and the faces that the break has opened.
import { type Geometry, partVertex } from '../../components/shape/model.ts';
import { boundsAround, boundsOverlap } from '../../engine/geometry/bounds.ts';
import { clipToAll, type HalfSpace, type Polygon } from '../../engine/geometry/polygon.ts';
import { vec3 } from '../../engine/math/index.ts';
import type { PiecesForm } from './pieces-form.ts';

/** Metres by which neighbouring pieces overlap, so that no pixel falls between them. */
const overlap = 1e-4;

function addFan(indices: number[], first: number, corners: number): void {
  for (let corner = 2; corner < corners; corner++) indices.push(first, first + corner - 1, first + corner);
}

/** Flat polygons as triangles. */
export function flatGeometry(faces: readonly { corners: Polygon; normal: vec3.ReadonlyVec3 }[]): Geometry {
  const [positions, normals, indices]: number[][] = [[], [], []];
  for (const { corners, normal } of faces) {
    addFan(indices, positions.length / 3, corners.length);
    for (const corner of corners) {
      positions.push(...corner);
      normals.push(...normal);
    }
  }
  return {
    positions: Float32Array.from(positions),
    normals: Float32Array.from(normals),
    indices: Uint32Array.from(indices),
  };
}

/** The faces that the break has opened, in the cutting's frame. */
export function innerFaces({ cutting, kept }: PiecesForm): { corners: Polygon; normal: vec3.Vec3 }[] {
  const here = new Set(kept);
  return kept.flatMap((piece) =>
    cutting.pieces[piece].bonds.flatMap(({ first, second, normal, polygons }) => {
      if (first === piece) return here.has(second) ? [] : polygons.map((corners) => ({ corners, normal }));
      const back = vec3.scale(normal, -1);
      return here.has(first) ? [] : polygons.map((corners) => ({ corners: corners.toReversed(), normal: back }));
    }),
  );
}

/** The weights of a triangle's second and third corners that give a point of its plane. */
function weightsIn([a, b, c]: Polygon, point: vec3.ReadonlyVec3): vec3.Vec2 {
  const [along, across, arm] = [vec3.subtract(b, a), vec3.subtract(c, a), vec3.subtract(point, a)];
  const normal = vec3.cross(along, across);
  const size = vec3.dot(normal, normal) || 1;
  return [vec3.dot(vec3.cross(arm, across), normal) / size, vec3.dot(vec3.cross(along, arm), normal) / size];
}

/** Parts of triangles. Each of their vertices has the numbers of its triangle's three, and its weights in that. */
class Offcuts {
  readonly indices: number[] = [];
  readonly #sources: number[] = [];
  readonly #weights: number[] = [];

  add(vertices: Uint32Array, triangle: Polygon, part: Polygon): void {
    addFan(this.indices, this.#sources.length / 3, part.length);
    for (const corner of part) {
      const [second, third] = weightsIn(triangle, corner);
      this.#sources.push(vertices[0], vertices[1], vertices[2]);
      this.#weights.push(1 - second - third, second, third);
    }
  }

  /** An attribute with `size` numbers to a vertex, at these vertices. */
  blend(values: Float32Array, size: number): Float32Array {
    const blended = new Float32Array((this.#sources.length / 3) * size);
    for (let at = 0; at < this.#sources.length; at++)
      for (let part = 0; part < size; part++)
        blended[Math.floor(at / 3) * size + part] += this.#weights[at] * values[this.#sources[at] * size + part];
    return blended;
  }
}

/** What is left of some of the whole shape's triangles. `matrix` takes them into that shape's frame, and they stay in their own. */
export function clipGeometry(form: PiecesForm, geometry: Geometry, matrix: readonly number[]): Geometry {
  const { positions, indices, normals, tangents, uvs, moreUvs, colors } = geometry;
  const points = Array.from({ length: positions.length / 3 }, (_, vertex) =>
    vec3.multiply(partVertex({ matrix }, geometry, vertex), form.pieces.scale),
  );
  const cuts = new Map<number, HalfSpace[]>();
  const cutsOf = (piece: number): HalfSpace[] =>
    form.cutting.pieces[piece].sides
      .filter(({ joint }) => joint !== 0)
      .map(({ normal, offset }) => ({ normal, offset: offset + overlap }));
  // A cylinder's triangles lie a little outside the prism that was cut.
  const margin = 0.01 * Math.min(form.pieces.size, form.bounds[3] - form.bounds[0]) + overlap;
  const offcuts = new Offcuts();
  for (let at = 0; at < indices.length; at += 3) {
    const triangle = [points[indices[at]], points[indices[at + 1]], points[indices[at + 2]]];
    const box = boundsAround(triangle).map((end, side) => end + (side < 3 ? -margin : margin));
    if (!boundsOverlap(box, 0, form.bounds)) continue;
    for (const piece of form.piecesWithin(box)) {
      if (!cuts.has(piece)) cuts.set(piece, cutsOf(piece));
      const part = clipToAll(triangle, cuts.get(piece) as HalfSpace[]);
      if (part.length) offcuts.add(indices.subarray(at, at + 3), triangle, part);
      if (part === triangle) break;
    }
  }
  return {
    indices: Uint32Array.from(offcuts.indices),
    positions: offcuts.blend(positions, 3),
    normals: normals && offcuts.blend(normals, 3),
    tangents: tangents && offcuts.blend(tangents, 4),
    uvs: uvs && offcuts.blend(uvs, 2),
    moreUvs: moreUvs?.map((layout) => offcuts.blend(layout, 2)),
    colors: colors && offcuts.blend(colors, 4),
  };
}
