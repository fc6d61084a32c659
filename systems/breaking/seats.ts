import { pointToLocal, pointToWorld } from '../../components/transform.ts';
import { boundsAround, boundsOverlap, cornersOf, sweptBounds } from '../../engine/geometry/bounds.ts';
import {
  clipToAll,
  type HalfSpace,
  type Patch,
  type Polygon,
  patchOf,
  sidesOf,
} from '../../engine/geometry/polygon.ts';
import { Ray } from '../../engine/geometry/ray.ts';
import { vec3 } from '../../engine/math/index.ts';
import { cracked } from '../../queries/breakable/bonds.ts';
import { formHolds } from '../../queries/solids/inside.ts';
import { hasVolume, type Solid } from '../../queries/solids/solid.ts';
import type { Solids } from '../../queries/solids/solids.ts';
import { directionFrom, type Subject } from './subject.ts';

/** Metres. Solids that are no farther apart are joined. */
export const joiningGap = 0.02;

/** Where a piece is joined to another solid. It is in the frame of its own cutting, and its normal points out. */
export interface Seat extends Patch {
  readonly piece: number;
  /** The other solid's id. */
  readonly other: number;
  readonly normal: vec3.Vec3;
  readonly corners: Polygon;
}

/** What a solid may be joined to: the near parts of its body, or else the fixed solids near it. In rising order of id. */
export function neighboursOf(solids: Solids, solid: Solid): Solid[] {
  const { id, body } = solid;
  const reach = sweptBounds(body ? solid.fitBounds : solid.presentBounds, [0, 0, 0], joiningGap);
  const near = body
    ? solids.byBody.get(body)?.filter((part) => boundsOverlap(part.fitBounds, 0, reach))
    : solids.fixedWithin(reach);
  return (near ?? [])
    .filter((other) => other.id !== id && other.shape.collides && (other.kind.isLandscape || hasVolume(other)))
    .sort((a, b) => a.id - b.id);
}

/** The sides of the box round another solid, widened by the gap, in a subject's cutting. A landscape has only its top. */
function sidesAround(subject: Subject, { form, fit, kind }: Solid): HalfSpace[] {
  const sides = sidesOf([...form.min, ...form.max]);
  return (kind.isLandscape ? [sides[4]] : sides).map(({ normal, offset }) => {
    const point = pointToWorld(fit, vec3.scale(normal, offset));
    const outward = directionFrom(fit, normal);
    const [from, to] = [subject.fromFrame(point), subject.fromFrame(vec3.add(point, outward))];
    const own = vec3.normalize(vec3.subtract(to, from));
    return { normal: own, offset: vec3.dot(own, from) + joiningGap };
  });
}

function piecesNear(subject: Subject, { form, fit, kind }: Solid, sides: readonly HalfSpace[]): readonly number[] {
  const { kept, cutting } = subject.form;
  if (kind.isLandscape) {
    const [{ normal, offset }] = sides;
    const lowest = (box: readonly number[]): number =>
      normal.reduce((sum, part, axis) => sum + part * box[part > 0 ? axis : axis + 3], 0);
    return kept.filter((piece) => lowest(cutting.pieces[piece].bounds) <= offset);
  }
  const corners = cornersOf([...form.min, ...form.max]).map((corner) => subject.fromFrame(pointToWorld(fit, corner)));
  return subject.form.piecesWithin(sweptBounds(boundsAround(corners), [0, 0, 0], joiningGap));
}

const holds = ({ form, fit }: Solid, point: vec3.ReadonlyVec3): boolean =>
  formHolds(form, new Ray().aim(pointToLocal(fit, point), [0, 1, 0], 1));

/** Whether a point of a surface is in a solid, or faces it across no more than the gap. */
function meets(other: Solid, point: vec3.ReadonlyVec3, normal: vec3.ReadonlyVec3): boolean {
  const [from, to] = [-0.5, 1].map((gaps) => vec3.addScaled(point, normal, gaps * joiningGap));
  const start = pointToLocal(other.fit, from);
  const ray = new Ray().aim(start, vec3.subtract(pointToLocal(other.fit, to), start), 1);
  return other.form.cast(ray) || holds(other, to);
}

/** Where the outside of a solid's pieces is joined to its neighbours. One that has cracked is not, unless it is buried. */
export function seatsOf(subject: Subject, neighbours: readonly Solid[]): Seat[] {
  const seats: Seat[] = [];
  for (const other of neighbours) {
    const sides = sidesAround(subject, other);
    for (const piece of piecesNear(subject, other, sides)) {
      const { skin, center: middle } = subject.form.cutting.pieces[piece];
      if (subject.damageOf(piece) >= cracked && !(other.kind.isLandscape && holds(other, subject.toFrame(middle))))
        continue;
      for (const { plane, corners: whole } of skin) {
        const corners = clipToAll(whole, sides);
        if (corners.length === 0) continue;
        const { area, center } = patchOf(corners);
        if (area > 0 && meets(other, subject.toFrame(center), subject.directionToFrame(plane.normal)))
          seats.push({ piece, other: other.id, area, center, normal: plane.normal, corners });
      }
    }
  }
  return seats;
}
