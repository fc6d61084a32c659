// Fits a cloud to the solids round it. It keeps the form that it has in the open, drawn back by each place's detour,
// and its head swells until it has its volume again.
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { type Bounds, boundsAround, boundsOverlap, sweptBounds } from '../../engine/geometry/bounds.ts';
import { clamp, lerp, smoothstep, vec3 } from '../../engine/math/index.ts';
import { barriersAround, barriersWithin, firstBarrier, slide } from '../barriers/barriers.ts';
import { groundsUnder, landHeight } from '../barriers/land.ts';
import { type Barrier, sidesOf } from '../barriers/standing.ts';
import type { Burst } from './burst.ts';
import { type Cloud, cloudOf } from './outline.ts';
import { fill, type Space } from './space.ts';
import { spaceAround } from './spaces.ts';

export interface Confinement {
  /** The space that it is leaving and the one that it is passing into, with the metres that its head swells by in each. */
  readonly stages: readonly { readonly space: Space; readonly swell: number }[];
  /** How far it has passed into the last, from 0 to 1. */
  readonly blend: number;
  /** As in `Spread`. */
  readonly lift: number;
  readonly sag: number;
  readonly steering: number;
}

export interface ConfinedCloud extends Cloud {
  /** `undefined` in the open. */
  readonly confinement?: Confinement;
}

/** Seconds between the moments at which a cloud's space is found. It passes from each to the next. */
const stageTime = 0.6;
/** A cloud never meets what was there only in its first seconds, such as a wall that its own blast breaks. */
const firstMoments = 0.1;
/** The radius of a ball with the volume of a head, in the head's radii. */
const headBulk = 0.88;
/** Under a low ceiling, the gas that would have made its column and its skirt joins its head, as this share of that. */
const trappedGas = 1.7;
/** Its dust then stays within this many of its sizes. */
const pressedReach = 3.9;
/** A ceiling further off than this many of its sizes is none. */
const [highestCeiling, highestForScreen] = [14, 4];
/** The spacing at which a door is still found, in metres. */
const doorSpacing = 0.62;

/** A large cloud has more cells, and not wider ones, for as long as that is affordable. */
function spacingOf({ screen, size }: Burst): number {
  const [usual, finest] = screen ? [(screen.isHot ? 0.14 : 0.11) * size, 0.06 * size] : [0.36 * size, 0.22 * size];
  return clamp(doorSpacing, finest, usual);
}

function boundsOf({ origin, size, low, high }: Cloud): number[] {
  return [...vec3.addScaled(origin, low, size), ...vec3.addScaled(origin, high, size)];
}

const endsOf = (box: readonly number[]) => [box.slice(0, 3), box.slice(3)] as vec3.Vec3[];

/** The metres to the ceiling over most of the places round a point, so that a beam or a lamp is no roof. */
function headroomAt(barriers: readonly Barrier[], point: vec3.ReadonlyVec3, width: number, most: number): number {
  const over = barriers.filter(({ solid }) => solid.presentBounds[4] > point[1] + 0.2 * width);
  if (over.length === 0) return most;
  const heights = [0, 1, 2, 3, 4].map((probe) => {
    const aside: vec3.Vec3 = [[0, 1, -1, 0, 0][probe] * width, 0.2 * width, [0, 0, 0, 1, -1][probe] * width];
    const from = slide(over, point, aside, 0);
    const met = firstBarrier(over, from, [0, most, 0]);
    return met ? Math.min(from[1] - point[1] + met.share * most, most) : most;
  });
  return heights.sort((a, b) => a - b)[2];
}

/** How much higher the ground is at the end of a drift than at its start. */
function groundRise(
  reader: Reader<Component>,
  from: vec3.ReadonlyVec3,
  drift: vec3.ReadonlyVec3,
  size: number,
): number {
  const grounds = groundsUnder(reader, from, size);
  const [start, end] = [from, vec3.add(from, drift)].map((point) => landHeight(grounds, point));
  return start === undefined || end === undefined ? 0 : end - start;
}

/** A cloud among the barriers of one moment. */
class Site {
  readonly headroom: number;
  readonly isCovered: boolean;
  /** How hard a ceiling presses on its gas, from 0 to 1. */
  readonly pressure: number;

  constructor(
    private readonly reader: Reader<Component>,
    private readonly burst: Burst,
    private readonly origin: vec3.Vec3,
    private readonly barriersIn: (box: Bounds) => readonly Barrier[],
    private readonly near: readonly Barrier[],
  ) {
    const { screen, size } = burst;
    const most = size * (screen ? highestForScreen : highestCeiling);
    this.headroom = headroomAt(near, origin, (screen ? 0.25 : 0.7) * size, most);
    this.isCovered = this.headroom < most;
    this.pressure = screen ? 0 : smoothstep(6 * size, 3 * size, this.headroom);
  }

  /** Where the wind takes its middle, at a height that clears low solids, and how far that is. No wind blows under a roof. */
  blown(wanted: vec3.ReadonlyVec3): { place: vec3.Vec3; drift: vec3.Vec3 } {
    const { reader, burst, origin, near } = this;
    if (this.isCovered || !wanted.some(Boolean)) return { place: origin, drift: [0, 0, 0] };
    const isScreen = burst.screen !== undefined;
    const start = slide(near, origin, [0, (isScreen ? 0.45 : 3) * burst.size, 0], 0);
    const rise = isScreen ? groundRise(reader, origin, wanted, burst.size) : wanted[1];
    const place = slide(near, start, [wanted[0], rise, wanted[2]]);
    return { place, drift: vec3.subtract(place, start) };
  }

  /** The space for the stage that ends when the wind has blown this many times as far as it has now. */
  space(horizon: number, ahead: number, behind: number): Space {
    const { reader, burst, origin, barriersIn } = this;
    const spacing = spacingOf(burst);
    const [first, last] = [behind, ahead].map((share) => {
      // The wind is taken in steps, so that rounding does not make each frame's space another.
      const wanted = burst.drift.map((part) => 2 * spacing * Math.round((part * share) / (2 * spacing)));
      return this.blown(wanted as vec3.Vec3);
    });
    const grown = [first, last].map(({ drift }) => cloudOf({ ...burst, age: horizon, drift }, this.headroom));
    const corners = grown.flatMap((cloud) => endsOf(this.within(boundsOf(cloud))));
    const volume = this.volumeOf(grown[1], 1);
    // Gas that leaves a room has further to go.
    if (this.pressure > 0) corners.push(vec3.add(origin, [0, this.headroom + 5 * this.pressure * burst.size, 0]));
    return spaceAround(reader, {
      source: last.drift.some(Boolean) ? last.place : origin,
      spacing,
      box: boundsAround(corners),
      volume: 1.3 * volume,
      barriersIn,
    });
  }

  /** Under a ceiling that presses on it, an explosion's dust rolls less far. */
  within(box: readonly number[]): readonly number[] {
    const reach = (pressedReach + 4 * (1 - this.pressure)) * this.burst.size;
    const limit = (edge: number, axis: number): number =>
      clamp(edge, this.origin[axis] - reach, this.origin[axis] + reach);
    return this.pressure > 0 ? box.map((edge, at) => (at % 3 === 1 ? edge : limit(edge, at % 3))) : box;
  }

  /** The volume of a screen that has `filled` a share of its own, or that of the part of a head that is over the ground. */
  volumeOf({ origin, size, radius, rise }: Cloud, filled: number): number {
    const { burst } = this;
    if (burst.screen?.isHot && !this.isCovered) return 0;
    if (burst.screen) return ((2 * Math.PI) / 3) * size * size * size * filled;
    if (burst.form === 'water') return 0;
    const reach = headBulk * radius * size;
    const depth = clamp(origin[1] + rise * size + reach - burst.ground, 0, 2 * reach);
    return Math.PI * depth * depth * (reach - depth / 3) * (1 + trappedGas * this.pressure);
  }
}

/** Whether a barrier can make a difference to an explosion's cloud. A floor under it or a pole cannot. */
function matters({ solid }: Barrier, { ground, size }: Burst): boolean {
  const [left, bottom, back, right, top, front] = solid.presentBounds;
  const isFloor = top <= ground + 0.1 * size && top - bottom < Math.min(right - left, front - back);
  return !isFloor && sidesOf(solid)[1] > 0.15 * size;
}

/** A cloud at the present moment, among the solids of a world or a snapshot. */
export function confinedCloud(reader: Reader<Component>, burst: Burst): ConfinedCloud {
  const open = cloudOf(burst);
  if (open.life >= 1) return open;
  const { screen, size, pace, position } = burst;
  const isScreen = screen !== undefined;
  const seconds = burst.age * pace;
  let horizon = 8;
  while (horizon < burst.age && !isScreen) horizon *= 2;
  const lift = 0.02 * Math.min(size, 1);
  const origin: vec3.Vec3 = [position[0], Math.max(position[1], burst.ground) + lift, position[2]];
  const lifelong = boundsOf(cloudOf({ ...burst, age: horizon, drift: [0, 0, 0] }));
  lifelong[1] -= size;
  lifelong[4] = Math.max(lifelong[4], origin[1] + (isScreen ? highestForScreen : highestCeiling) * size);
  const reach = sweptBounds(lifelong, vec3.scale(burst.drift, 1 + (2 * stageTime) / (seconds || 1)), size);
  const near = barriersWithin(reader, reach);
  if (!isScreen && !near.some((barrier) => matters(barrier, burst))) return open;

  const stage = Math.floor(seconds / stageTime);
  const startTime = reader.time + (reader.timeOffset ?? 0) - seconds;
  // With no wind and no change to the barriers, both stages are the same.
  const isSteady =
    !burst.drift.some(Boolean) && near.every(({ since, until }) => since === -Infinity && until === Infinity);
  const stages = (isSteady ? [stage] : [stage - 1, stage]).map((number) => {
    const time = startTime + Math.max(number * stageTime, firstMoments);
    const around = barriersAround(near, origin, time);
    const barriersIn = (box: Bounds): Barrier[] =>
      reach.every((edge, at) => (at < 3 ? edge <= box[at] : edge >= box[at]))
        ? around.filter(({ solid }) => boundsOverlap(solid.presentBounds, 0, box))
        : barriersAround(barriersWithin(reader, box), origin, time);
    const site = new Site(reader, burst, origin, barriersIn, around);
    const share = (stages: number): number => (number > 0 ? ((number + stages) * stageTime) / seconds : 0);
    return { site, space: site.space(horizon, share(1.5), share(0)), drift: site.blown(burst.drift).drift };
  });
  const [from, to = from] = stages;
  if (screen?.isHot && !from.site.isCovered && !to.site.isCovered) return { ...open, life: 1 };
  const blend = seconds / stageTime - stage;
  const headroom = lerp(from.site.headroom, to.site.headroom, blend);
  const drift = vec3.lerp(from.drift, to.drift, blend);
  const cloud = cloudOf({ ...burst, drift }, from.site.isCovered || to.site.isCovered ? headroom : Infinity);
  const radius = cloud.radius * cloud.size;
  const buoyancy = screen ? Number(screen.isHot) : smoothstep(0, 2.5, open.rise - cloud.rise);
  const spread = {
    middle: vec3.addScaled(cloud.origin, [0, cloud.rise, 0], cloud.size),
    // Hot gas that cannot rise spreads under what stops it. Cold smoke lies low.
    lift: screen ? lerp(-0.3, 0.55, buoyancy) : 0.72 * buoyancy,
    sag: (screen ? 1.8 : 0.5) * buoyancy,
    steering: isScreen ? 1.2 : 1.5 + lerp(from.site.pressure, to.site.pressure, blend),
  };
  const corners = isScreen ? [] : endsOf(to.site.within(boundsOf(cloud)));
  const filled = (from.space === to.space ? [to] : stages).map(({ site, space }) => {
    const { level, bounds } = fill(space, spread, site.volumeOf(cloud, screen?.filled ?? 1), 0.3 * radius);
    corners.push(...endsOf(bounds));
    return {
      space,
      swell: isScreen
        ? level - 0.4 * radius * smoothstep(0.5 * radius, 0, level)
        : Math.max(level - (headBulk + 0.04) * radius, 0),
    };
  });
  const [low, high] = [0, 3].map((at) =>
    vec3.scale(vec3.subtract(boundsAround(corners).slice(at, at + 3) as vec3.Vec3, cloud.origin), 1 / cloud.size),
  );
  return Object.assign(cloud, { low, high, confinement: Object.assign(spread, { stages: filled, blend }) });
}
