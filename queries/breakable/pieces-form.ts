import type { Pieces } from '../../components/shape/pieces.ts';
import type { Shape } from '../../components/shape/shape.ts';
import { type Bounds, boundsAround, cornersOf } from '../../engine/geometry/bounds.ts';
import { BoxTree } from '../../engine/geometry/box-tree.ts';
import { heightOver } from '../../engine/geometry/polygon.ts';
import { type Bulk, joinedBulk } from '../../engine/geometry/polyhedron.ts';
import { endless, type Form, Ray, slack } from '../../engine/geometry/ray.ts';
import type { Visitor } from '../../engine/geometry/ray-probe.ts';
import { vec3 } from '../../engine/math/index.ts';
import type { Side } from './cell.ts';
import { type Cutting, cuttingOf } from './cutting.ts';
import { type Hull, hullsOf } from './hulls.ts';

/** Metres that a ray is moved on to be sure that it has passed from one piece into the next. */
const nudge = 1e-6;

/** What is left of a shape that has broken. Its cutting is in metres, about the origin of the whole. */
export class PiecesForm implements Form, Visitor {
  readonly min: vec3.Vec3;
  readonly max: vec3.Vec3;
  readonly cutting: Cutting;
  readonly kept: readonly number[];
  /** In the cutting's frame. */
  readonly bounds: readonly number[];
  readonly #tree: BoxTree;
  readonly #hulls: (readonly Hull[] | undefined)[] = [];
  #bulk: Bulk | undefined;
  /** A ray in the cutting's frame, and one in that of a mesh. */
  readonly #ray = new Ray();
  readonly #meshRay = new Ray();
  #struck = -1;
  /** Where the ray enters and leaves the last cell that was tried, and the side that it enters by. */
  #enter = 0;
  #exit = 0;
  #door: Side | undefined;

  constructor(
    shape: Shape,
    readonly pieces: Pieces,
  ) {
    this.cutting = cuttingOf(shape, pieces);
    const all = this.cutting.pieces;
    this.kept = pieces.kept.filter((piece, at) => piece < all.length && !(piece <= pieces.kept[at - 1]));
    const boxes = new Float64Array(6 * this.kept.length);
    for (const [at, piece] of this.kept.entries()) boxes.set(all[piece].bounds, 6 * at);
    this.#tree = new BoxTree(boxes);
    const box = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
    for (let at = 0; at < boxes.length; at++)
      box[at % 6] = at % 6 < 3 ? Math.min(box[at % 6], boxes[at]) : Math.max(box[at % 6], boxes[at]);
    this.bounds = box;
    this.min = this.fromCutting([box[0], box[1], box[2]]);
    this.max = this.fromCutting([box[3], box[4], box[5]]);
  }

  /** In the cutting's frame. */
  get bulk(): Bulk {
    this.#bulk ??= joinedBulk(this.kept.map((piece) => this.cutting.pieces[piece]));
    return this.#bulk;
  }

  hulls(isRough: boolean): readonly Hull[] {
    const at = isRough && this.cutting.carver ? 1 : 0;
    this.#hulls[at] ??= hullsOf(this.cutting, this.kept, isRough);
    return this.#hulls[at];
  }

  /** The points of a hull, in this form's frame. */
  cornersOf({ corners, bounds }: Hull): vec3.Vec3[] {
    return (corners.length ? corners : cornersOf(bounds)).map((corner) => this.fromCutting(corner));
  }

  fromCutting(point: vec3.ReadonlyVec3): vec3.Vec3 {
    return vec3.divide(vec3.subtract(point, this.pieces.origin), this.pieces.scale);
  }

  toCutting(point: vec3.ReadonlyVec3): vec3.Vec3 {
    return vec3.add(vec3.multiply(point, this.pieces.scale), this.pieces.origin);
  }

  boundsToCutting(box: Bounds): number[] {
    return boundsAround([this.toCutting([box[0], box[1], box[2]]), this.toCutting([box[3], box[4], box[5]])]);
  }

  /** The pieces whose boxes meet a box of the cutting's frame, in rising order. */
  piecesWithin(box: Bounds): number[] {
    return this.#tree
      .collect(box)
      .map((at) => this.kept[at])
      .sort((a, b) => a - b);
  }

  /** The piece that holds a point of the cutting's frame, or is within `margin` metres of doing so; −1 if none. */
  pieceAt(point: vec3.ReadonlyVec3, margin = slack): number {
    const [x, y, z] = point;
    const near = this.#tree.collect([x - margin, y - margin, z - margin, x + margin, y + margin, z + margin]);
    const holds = (at: number): boolean =>
      this.cutting.pieces[this.kept[at]].sides.every(
        (side) => heightOver(side, point) <= (side.joint ? slack : margin),
      );
    return this.kept[near.find(holds) ?? -1] ?? -1;
  }

  contains({ x, y, z }: Ray): boolean {
    const { min, max } = this;
    if (!(x > min[0] && y > min[1] && z > min[2] && x < max[0] && y < max[1] && z < max[2])) return false;
    const point = this.toCutting([x, y, z]);
    const piece = this.cutting.pieces[this.pieceAt(point)];
    if (!piece?.sides.every((side) => heightOver(side, point) < -slack)) return false;
    return this.cutting.carver?.holds(point) ?? true;
  }

  cast(ray: Ray): boolean {
    const own = this.#aim(ray);
    this.#struck = -1;
    this.#tree.cast(own, this);
    const [x, y, z] = this.pieces.scale;
    return this.#struck >= 0 && ray.strike(own.reach, own.nx * x, own.ny * y, own.nz * z);
  }

  /** How far a ray that begins inside, or on its way in, goes before it first comes out. */
  exitOf(ray: Ray): number {
    const own = this.#aim(ray);
    const step = nudge / vec3.length([own.dx, own.dy, own.dz]);
    const inMesh = this.cutting.carver && this.#castMesh(step, endless) ? step + this.#meshRay.reach : Infinity;
    for (let gone = 0; gone < inMesh; ) {
      own.reach = gone + step;
      const piece = this.pieceAt(own.tip());
      if (piece < 0 || !this.#crosses(piece)) return gone;
      gone = Math.max(this.#exit, gone + step);
    }
    return inMesh;
  }

  visit(at: number): void {
    const ray = this.#ray;
    if (!this.#crosses(this.kept[at]) || this.#enter > ray.reach) return;
    let [enter, normal] = [this.#enter, this.#door?.normal];
    const { carver } = this.cutting;
    if (carver) {
      const from = Math.max(enter, 0);
      const mesh = this.#meshRay;
      if (!this.#castMesh(from, endless)) return;
      if (mesh.leaves !== carver.facesOut) {
        enter = from + mesh.reach;
        normal = vec3.divide([mesh.nx, mesh.ny, mesh.nz], carver.scale);
      }
    }
    // A tie goes to the first piece, in whatever order the tree offers them.
    if (!normal || enter > this.#exit || (enter === ray.reach && this.#struck >= 0 && at > this.#struck)) return;
    if (ray.strike(enter, ...normal)) this.#struck = at;
  }

  #aim({ x, y, z, dx, dy, dz, reach }: Ray): Ray {
    return this.#ray.aim(this.toCutting([x, y, z]), vec3.multiply([dx, dy, dz], this.pieces.scale), reach);
  }

  #castMesh(from: number, reach: number): boolean {
    const { x, y, z, dx, dy, dz } = this.#ray;
    const { form, scale } = this.cutting.carver as NonNullable<Cutting['carver']>;
    const start = vec3.divide([x + dx * from, y + dy * from, z + dz * from], scale);
    return form.cast(this.#meshRay.aim(start, vec3.divide([dx, dy, dz], scale), reach));
  }

  /** Whether the line of the ray passes through a piece's cell. */
  #crosses(piece: number): boolean {
    const { x, y, z, dx, dy, dz } = this.#ray;
    this.#enter = -Infinity;
    this.#exit = Infinity;
    for (const side of this.cutting.pieces[piece].sides) {
      const { normal } = side;
      const height = normal[0] * x + normal[1] * y + normal[2] * z - side.offset;
      const closing = -(normal[0] * dx + normal[1] * dy + normal[2] * dz);
      if (closing === 0 && height > slack) return false;
      if (closing < 0) this.#exit = Math.min(this.#exit, height / closing);
      if (closing <= 0 || height / closing <= this.#enter) continue;
      this.#enter = height / closing;
      this.#door = side;
    }
    return this.#enter <= this.#exit + slack;
  }
}
