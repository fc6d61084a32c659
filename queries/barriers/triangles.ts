// Barriers as boxes and as trees of triangles, for queries/effects/kernel/obstacles.wesl.
import { cornersOf } from '../../components/effects/meshes.ts';
import { pointToWorld } from '../../components/transform.ts';
import { type Bounds, boundsOverlap } from '../../engine/geometry/bounds.ts';
import { BoxTree } from '../../engine/geometry/box-tree.ts';
import type { Polygon } from '../../engine/geometry/polygon.ts';
import { vec3 } from '../../engine/math/index.ts';
import { PiecesForm } from '../breakable/pieces-form.ts';
import { innerFaces } from '../breakable/surface.ts';
import { MeshForm } from '../models/mesh-form.ts';
import { boundsToLocal } from '../solids/convexes.ts';
import type { Solid } from '../solids/solid.ts';

/** A part of a solid, which has its rotation. */
export interface Part {
  readonly position: vec3.ReadonlyVec3;
  /** The half extents of a box, or the scale of a mesh. */
  readonly extents: vec3.ReadonlyVec3;
  readonly mesh?: { readonly entries: Float32Array; readonly isClosed: boolean };
  /** In the frame of its solid. */
  readonly bounds: Bounds;
}

/** A box is this much wider than its triangles, as a share of its place, so that rounding never leaves one of them out. */
const padding = 1e-5;

/** `corners` has three points for each triangle. */
function treeOf(corners: readonly vec3.ReadonlyVec3[]): Float32Array {
  const boxes = new Float64Array(2 * corners.length);
  for (let first = 0; first < corners.length; first += 3)
    for (let axis = 0; axis < 3; axis++) {
      const [a, b, c] = [corners[first][axis], corners[first + 1][axis], corners[first + 2][axis]];
      const margin = padding * (1 + Math.abs(a));
      boxes[2 * first + axis] = Math.min(a, b, c) - margin;
      boxes[2 * first + axis + 3] = Math.max(a, b, c) + margin;
    }
  return new BoxTree(boxes).threaded(
    () => 12,
    (triangle, entries, at) => {
      for (let corner = 0; corner < 3; corner++) entries.set(corners[3 * triangle + corner], at + 4 * corner);
    },
  );
}

/** The triangles of what is left of a solid, each anticlockwise from outside. */
function pieceCorners(form: PiecesForm): vec3.Vec3[] {
  const skin = form.kept.flatMap((piece) => form.cutting.pieces[piece].skin);
  const faces: { corners: Polygon; normal: vec3.ReadonlyVec3 }[] = [
    ...skin.map(({ corners, plane }) => ({ corners, normal: plane.normal })),
    ...innerFaces(form),
  ];
  return faces.flatMap(({ corners, normal }) => {
    const own = corners.map((corner) => form.fromCutting(corner));
    const outward = vec3.multiply(normal, form.pieces.scale);
    return own.slice(2).flatMap((last, at) => {
      const facing = vec3.cross(vec3.subtract(own[at + 1], own[0]), vec3.subtract(last, own[0]));
      return vec3.dot(facing, outward) >= 0 ? [own[0], own[at + 1], last] : [own[0], last, own[at + 1]];
    });
  });
}

/** The triangles of a ball or a cylinder of radius 1. The tube of an effect has no ends, so they are added. */
function roundCorners(name: 'sphere' | 'cylinder'): vec3.ReadonlyVec3[] {
  const corners = cornersOf(name, {}).map(({ position }) => position);
  if (name === 'sphere') return corners;
  const ends = corners.flatMap((corner, at): vec3.ReadonlyVec3[] => {
    const next = corners[at % 3 === 2 ? at - 2 : at + 1];
    return corner[1] === next[1] ? [[0, corner[1], 0], next, corner] : [];
  });
  return [...corners, ...ends];
}

/** Keeps the tree of each form, or of each chunk of one, for as long as that lives. */
export class Triangles {
  readonly #trees = new WeakMap<object, Float32Array>();
  readonly #lathes = { sphere: {}, cylinder: {} };

  /** The parts of a solid that may meet a box of the world. */
  partsOf({ form, shape, pose }: Solid, box: Bounds): Part[] {
    const { position, scale } = pose;
    const bounds = [...form.min, ...form.max];
    if (form instanceof PiecesForm)
      return [{ position, extents: scale, bounds, mesh: this.#mesh(form, () => pieceCorners(form), true) }];
    if (form instanceof MeshForm) {
      const local = boundsToLocal(pose, box);
      return form.chunks
        .filter((chunk) => boundsOverlap(chunk.bounds, 0, local))
        .map((chunk) => {
          const corners = () => chunk.triangles.flatMap((triangle) => form.cornersOf(triangle));
          return { position, extents: scale, bounds: chunk.bounds, mesh: this.#mesh(chunk, corners, false) };
        });
    }
    const extents = vec3.multiply(form.max, scale).map(Math.abs) as vec3.Vec3;
    if (shape.kind === 'box') return [{ position, extents, bounds }];
    const round = (name: 'sphere' | 'cylinder', middle: number, halfHeight: number): Part => ({
      position: pointToWorld(pose, [0, middle, 0]),
      extents: [extents[0], Math.abs(halfHeight * scale[1]), extents[2]],
      bounds,
      mesh: this.#mesh(this.#lathes[name], () => roundCorners(name), true),
    });
    const { kind, radius, halfHeight } = shape;
    const ends = kind === 'sphere' ? [0] : kind === 'capsule' ? [-halfHeight, halfHeight] : [];
    return [
      ...ends.map((middle) => round('sphere', middle, radius)),
      ...(kind === 'sphere' ? [] : [round('cylinder', 0, halfHeight)]),
    ];
  }

  #mesh(owner: object, corners: () => readonly vec3.ReadonlyVec3[], isClosed: boolean): Part['mesh'] {
    const entries = this.#trees.get(owner) ?? treeOf(corners());
    this.#trees.set(owner, entries);
    return { entries, isClosed };
  }
}
