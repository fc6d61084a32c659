import { type Shape, shape } from '../../components/shape/shape.ts';
import { normalToWorld } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { type Bounds, boundsAround, boundsOverlap } from '../../engine/geometry/bounds.ts';
import { Ray } from '../../engine/geometry/ray.ts';
import { vec3 } from '../../engine/math/index.ts';
import { holds } from '../solids/inside.ts';
import { kindOf } from '../solids/kinds/index.ts';
import { Solid } from '../solids/solid.ts';
import { type BarrierRecord, barrierHistories, noHistory } from './history.ts';
import { type Barrier, standingBarriers } from './standing.ts';

/** Metres by which what slides along a barrier stays clear of it. */
const skin = 0.02;

const createCache = () => ({
  history: noHistory,
  records: new Map<string, BarrierRecord>(),
  solids: new WeakMap<BarrierRecord, Solid>(),
});

/** A barrier that has gone. A mesh's model is not recorded, so it comes back only while its entity still has one. */
function goneSolid(reader: Reader<Component>, record: BarrierRecord): Solid | undefined {
  const { id, geometry, pose } = record;
  const src = geometry.kind === 'mesh' ? reader.view(id, shape)?.src : undefined;
  if (geometry.kind === 'mesh' && src?.type !== 'model') return undefined;
  const { solids } = reader.cached(createCache);
  const known = solids.get(record);
  if (known && known.shape.src === src) return known;
  const view = { ...geometry, src } as Shape;
  const kind = kindOf(view);
  const solid = new Solid(id, view, kind.key(view), kind.form(view), [id], 0).standAt(pose);
  solids.set(record, solid);
  return solid;
}

/** The barriers that meet a box, and those that have lately gone from it. */
export function barriersWithin(reader: Reader<Component>, box: Bounds): Barrier[] {
  const standing = standingBarriers(reader, box);
  const history = reader.viewResource(barrierHistories) ?? noHistory;
  const cache = reader.cached(createCache);
  if (cache.history !== history) cache.records = new Map(history.standing.map((record) => [record.key, record]));
  cache.history = history;
  const isWatched = ({ solid }: Barrier): boolean =>
    history.regions.some((region) => boundsOverlap(solid.presentBounds, 0, region));
  // A change since the last look is taken to have come just now.
  const found = standing.map((barrier) => {
    const record = cache.records.get(barrier.key);
    return { ...barrier, since: record ? (record.since ?? -Infinity) : isWatched(barrier) ? reader.time : -Infinity };
  });
  const present = new Set(standing.map(({ key }) => key));
  const missed = history.standing.filter(({ key, bounds }) => boundsOverlap(bounds, 0, box) && !present.has(key));
  for (const record of [...history.gone, ...missed]) {
    const { key, bounds, since = -Infinity, until = reader.time } = record;
    const solid = boundsOverlap(bounds, 0, box) && goneSolid(reader, record);
    if (solid) found.push({ solid, key, since, until });
  }
  return found.sort((a, b) => a.solid.id - b.solid.id);
}

/** Whether a point is inside a barrier. What starts there, as a fire in a barrel does, is not held by that one. */
export const isWithin = ({ solid }: Barrier, point: vec3.ReadonlyVec3): boolean =>
  point.every((metres, axis) => metres > solid.bounds[axis] && metres < solid.bounds[axis + 3]) && holds(solid, point);

/** Those that stand at a time, and hold what starts at `origin`. */
export function barriersAround(barriers: readonly Barrier[], origin: vec3.ReadonlyVec3, time: number): Barrier[] {
  return barriers.filter((barrier) => barrier.since <= time && time < barrier.until && !isWithin(barrier, origin));
}

/** The first barrier that a motion goes into: the share of the motion before it, and its normal. */
export function firstBarrier(
  barriers: readonly Barrier[],
  from: vec3.ReadonlyVec3,
  motion: vec3.ReadonlyVec3,
): { share: number; normal: vec3.Vec3 } | undefined {
  const box = boundsAround([from, vec3.add(from, motion)]);
  const [ray, local] = [new Ray().aim(from, motion, 1), new Ray()];
  let normal: vec3.Vec3 | undefined;
  for (const { solid } of barriers) {
    if (!boundsOverlap(solid.bounds, 0, box)) continue;
    solid.localize(ray, local);
    if (!solid.form.cast(local)) continue;
    ray.reach = local.reach;
    normal = normalToWorld(solid.pose, [local.nx, local.ny, local.nz]);
  }
  return normal && { share: ray.reach, normal };
}

/** Where a motion ends that slides along the barriers that it meets, up to a number of times. */
export function slide(
  barriers: readonly Barrier[],
  from: vec3.ReadonlyVec3,
  motion: vec3.ReadonlyVec3,
  slides = 2,
): vec3.Vec3 {
  const met = firstBarrier(barriers, from, motion);
  if (!met) return vec3.add(from, motion);
  const place = vec3.addScaled(from, motion, Math.max(met.share - skin / vec3.length(motion), 0));
  if (slides === 0) return place;
  const along = vec3.addScaled(motion, met.normal, -vec3.dot(motion, met.normal));
  return slide(barriers, place, vec3.scale(along, 1 - met.share), slides - 1);
}
