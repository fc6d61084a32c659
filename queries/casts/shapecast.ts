import { type Shape, shape } from '../../components/shape/shape.ts';
import { worldExtent } from '../../components/transform.ts';
import { within } from '../../engine/error.ts';
import { field, type Inputs, type Values } from '../../engine/fields/field.ts';
import { parseFields } from '../../engine/fields/parse.ts';
import { type Bounds, halfExtentsOf, sweptBounds } from '../../engine/geometry/bounds.ts';
import { firstImpact, separation } from '../../engine/geometry/gjk.ts';
import { endless } from '../../engine/geometry/ray.ts';
import { type Convex, convexBounds, placedConvex } from '../../engine/geometry/support.ts';
import { type quat, vec3 } from '../../engine/math/index.ts';
import { refuseExtraArguments } from '../../engine/misuse.ts';
import type { RayHit } from '../solids/caster.ts';
import { convexesWithin, isConcave, mayMeet, scaledConvex } from '../solids/convexes.ts';
import type { Solid } from '../solids/solid.ts';
import { solidsOf } from '../solids/solids.ts';
import {
  accepts,
  type CastOptions,
  type CastSource,
  castAtWater,
  filterFields,
  finderOf,
  pathFields,
  pointField,
  waterAround,
} from './options.ts';

const { halfExtents, radius, halfHeight } = shape.fields;

const shapeFields = {
  kind: field.choice(['box', 'sphere', 'capsule', 'cylinder']),
  halfExtents,
  radius,
  halfHeight,
  rotation: field.quaternion(),
};

/** A shape as the component has it, and perhaps turned. */
export type QueryShape = Inputs<typeof shapeFields> & Required<Pick<Inputs<typeof shapeFields>, 'kind'>>;

const castFields = { shape: field.object(shapeFields), ...pathFields, ...filterFields };
const overlapFields = { shape: field.object(shapeFields), position: pointField, ...filterFields };

/** Metres. A cast begins this far back, so that a shape that starts against a solid and moves into it is stopped. */
const runUp = 1e-4;

/** Metres of the first stretch that is searched. Each is twice the last, so a near hit costs nothing for far solids. */
const firstStretch = 8;

const convexOf = (given: Values<typeof shapeFields>, position: vec3.ReadonlyVec3): Convex =>
  placedConvex(scaledConvex(given as unknown as Shape, [1, 1, 1]), position, given.rotation as quat.Quat);

const lowestPoint = (convex: Convex): vec3.Vec3 => vec3.subtract(convex.support([0, -1, 0]), [0, convex.radius, 0]);

/** A convex shape that moves along a unit direction. Distances are from where it begins. */
class ShapeCast {
  hit: RayHit | undefined;
  readonly #bounds: Bounds;
  readonly #size: number;

  constructor(
    private readonly convex: Convex,
    private readonly direction: vec3.ReadonlyVec3,
  ) {
    this.#bounds = convexBounds(convex);
    this.#size = 2 * vec3.length(halfExtentsOf(this.#bounds));
  }

  boundsBetween(from: number, to: number): number[] {
    const start = vec3.scale(this.direction, from);
    const moved = Array.from(this.#bounds, (side, index) => side + start[index % 3]);
    return sweptBounds(moved, vec3.scale(this.direction, to - from), runUp);
  }

  /** A mesh or a terrain is searched in halves, down to stretches that hold few of its triangles. */
  test(solid: Solid, from: number, to: number): void {
    const box = this.boundsBetween(from, to);
    if (from > (this.hit?.distance ?? Infinity) || !mayMeet(solid, box)) return;
    if (isConcave(solid) && to - from > Math.max(this.#size, 1)) {
      for (const half of [0, 0.5]) this.test(solid, from + half * (to - from), from + (half + 0.5) * (to - from));
      return;
    }
    for (const piece of convexesWithin(solid, isConcave(solid) ? box : this.boundsBetween(0, to))) {
      const impact = firstImpact(this.convex, piece, vec3.scale(this.direction, to));
      if (!impact || impact.share === 0 || impact.share * to >= (this.hit?.distance ?? Infinity)) continue;
      this.hit = {
        entity: solid.id,
        point: impact.point,
        normal: vec3.add(impact.normal, [0, 0, 0]),
        distance: impact.share * to,
      };
    }
  }
}

/** The first solid that a shape meets as it moves along a line. It passes out of any solid that it starts in. */
export function shapecast(
  source: CastSource,
  shape: QueryShape,
  origin: readonly number[],
  direction: readonly number[],
  maxDistance = Infinity,
  options: CastOptions = {},
): RayHit | undefined {
  refuseExtraArguments('shapecast', 6, arguments);
  const find = finderOf(source);
  const given = { ...options, shape, origin, direction, maxDistance: maxDistance === Infinity ? endless : maxDistance };
  const query = within('shapecast', [], () => parseFields(castFields, given, [], find));
  const unit = vec3.normalize(query.direction);
  const reach = Math.min(query.maxDistance, worldExtent);
  const solids = solidsOf(source);
  const cast = new ShapeCast(convexOf(query.shape, vec3.addScaled(query.origin, unit, -runUp)), unit);
  for (let from = 0, length = firstStretch; from < reach + runUp && !cast.hit; from += length, length *= 2) {
    const to = Math.min(from + length, reach + runUp);
    for (const solid of solids.within(cast.boundsBetween(from, to)))
      if (accepts(query, solid)) cast.test(solid, from, to);
  }
  const hit = cast.hit && { ...cast.hit, distance: Math.max(cast.hit.distance - runUp, 0) };
  if (!query.water) return hit;
  return (
    castAtWater(source, query, lowestPoint(convexOf(query.shape, query.origin)), unit, hit?.distance ?? reach) ?? hit
  );
}

function overlapping(source: CastSource, filter: Values<typeof filterFields>, convex: Convex): number[] {
  const box = convexBounds(convex);
  const meets = (solid: Solid): boolean => {
    for (const piece of convexesWithin(solid, box)) if (separation(convex, piece).distance <= 0) return true;
    return false;
  };
  return solidsOf(source)
    .within(box)
    .filter((solid) => accepts(filter, solid) && meets(solid))
    .map(({ id }) => id);
}

/** The entities whose solids a shape touches, in rising order of id. */
export function overlap(
  source: CastSource,
  shape: QueryShape,
  position: readonly number[],
  options: CastOptions = {},
): number[] {
  refuseExtraArguments('overlap', 4, arguments);
  const find = finderOf(source);
  const query = within('overlap', [], () => parseFields(overlapFields, { ...options, shape, position }, [], find));
  const convex = convexOf(query.shape, query.position);
  const found = overlapping(source, query, convex);
  const water =
    query.water && (waterAround(source, query, lowestPoint(convex)) ?? waterAround(source, query, query.position));
  return water && !found.includes(water) ? [...found, water].sort((a, b) => a - b) : found;
}
