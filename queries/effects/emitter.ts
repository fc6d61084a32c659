import { longestHistory } from '../../components/effects/effect.ts';
import { vec3 } from '../../engine/math/index.ts';
import type { Cause, Settings } from './causes.ts';
import type { RunSink, Span, Timing } from './cues.ts';
import { groundsAround, type Landscape, terrainUnder } from './grounds.ts';
import { never, period } from './kernel/maths.wesl';
import type { Emitter as EmitterRecord } from './kernel/records.wesl';
import { type ObstacleCache, type Obstacles, treeReach } from './obstacles.ts';
import { distanceAt, isSamePose, knot, knotCount, knotValue, poseOfKnot } from './paths.ts';
import { type Site, siteOf } from './site.ts';
import type { EffectTable, TableCache } from './tables.ts';

/** The world's gravity and wind, and its clock. `now` is ahead of `time` while effects run on in a paused world. */
export interface Weather {
  readonly gravity: vec3.ReadonlyVec3;
  readonly wind: vec3.ReadonlyVec3;
  /** From `driftEntries`. */
  readonly drifts: Float64Array;
  readonly time: number;
  readonly now: number;
}

export interface TableSpan extends Span {
  readonly table: EffectTable;
}

const still: vec3.ReadonlyVec3 = [0, 0, 0];

const noFloor = [0, 0, 0, 0];

const floorOf = ({ floor, pose }: Cause): number[] =>
  floor ? [...floor.normal, floor.normal[1] * (pose.position[1] - floor.height)] : noFloor;

const wrapped = (x: number): number => x - period * Math.floor(x / period + 0.5);

const isSameValue = (a: unknown, b: unknown): boolean =>
  a === b || (Array.isArray(a) && Array.isArray(b) && a[0] === b[0] && a[1] === b[1] && a[2] === b[2]);

function isSameEpoch(a: Settings, b: Settings): boolean {
  if (a.since !== b.since || a.duration !== b.duration) return false;
  for (const name in a.parameters) if (!isSameValue(a.parameters[name], b.parameters[name])) return false;
  for (const name in b.parameters) if (!(name in a.parameters)) return false;
  return true;
}

/** Whether two causes have the same tables. Finding those costs more than all else that makes an emitter. */
const hasSameSpans = (a: Cause, b: Cause): boolean =>
  a.effect === b.effect &&
  a.defaultDuration === b.defaultDuration &&
  a.epochs.length === b.epochs.length &&
  a.epochs.every((epoch, index) => isSameEpoch(epoch, b.epochs[index]));

const hasSameSite = (a: Cause, b: Cause): boolean =>
  isSamePose(a.pose, b.pose) && a.floor?.height === b.floor?.height && a.pools === b.pools;

function spansOf({ effect, epochs, defaultDuration }: Cause, tables: TableCache): TableSpan[] {
  const recent = epochs.length > longestHistory ? epochs.slice(-longestHistory) : epochs;
  let stopBefore = 0;
  return recent.map(({ since, parameters, duration }, index) => {
    const table = tables.get(effect, { parameters, duration, defaultDuration });
    // An effect that is given a duration which has passed stops at that moment, and keeps what it has emitted.
    const stop = stopBefore > since ? Math.max(table.plan.stop, since) : table.plan.stop;
    stopBefore = stop;
    return { table, since, until: recent[index + 1]?.since ?? Infinity, stop };
  });
}

/** An effect as the kernel sees it. It is made anew whenever its entity changes, and `advance` brings it to a moment. */
export class Emitter implements Timing {
  /** Oldest first. */
  readonly spans: readonly TableSpan[];
  readonly record: EmitterRecord;
  readonly position: vec3.ReadonlyVec3;
  readonly startTime: number;
  readonly seed: number;
  readonly travelled: number;
  /** The ages at which it stops emitting, and at which nothing of it shows any more. */
  readonly stop: number;
  readonly end: number;
  /** The time after which nothing that it emitted on the move still shows. */
  readonly settlesAt: number;
  readonly collides: boolean;
  readonly castsShadow: boolean;
  /** The age after which none of its lights, decals and volumes shows; below 0 if it has none. */
  readonly fewEnd: number;
  age = 0;
  #site: Site | undefined;
  /** The terms of `Reach` for all its layers, with its path and its scale taken in. */
  #own = 0;
  #falling = 0;
  #blown = 0;

  constructor(
    readonly cause: Cause,
    tables: TableCache,
    before?: Emitter,
  ) {
    const { pose, path, ownWind, velocity = still } = cause;
    this.spans = before && hasSameSpans(before.cause, cause) ? before.spans : spansOf(cause, tables);
    this.position = pose.position;
    if (before && hasSameSite(before.cause, cause)) this.#site = before.#site;
    this.startTime = cause.startTime;
    this.seed = cause.seed;
    this.travelled = path ? knotValue(path, -1, knot.distance) : 0;
    this.stop = this.spans[this.spans.length - 1].stop;
    let end = 0;
    let fewEnd = -1;
    let tail = 0;
    let carried = 0;
    for (const { table, until, stop } of this.spans) {
      const { plan, reach } = table;
      end = Math.max(end, Math.min(plan.end + (stop > plan.stop ? stop - plan.stop : 0), until + plan.tail));
      if (table.few.length > 0) fewEnd = stop > plan.stop ? Infinity : Math.max(fewEnd, table.fewEnd);
      tail = Math.max(tail, plan.tail);
      this.#own = Math.max(this.#own, reach.own);
      this.#falling = Math.max(this.#falling, reach.falling);
      this.#blown = Math.max(this.#blown, reach.blown);
      carried = Math.max(carried, reach.carried);
    }
    this.end = end;
    this.fewEnd = fewEnd;
    this.collides = this.spans.some(({ table }) => table.collides);
    this.castsShadow = this.spans.some(({ table }) => table.castsShadow);
    this.settlesAt = path && knotCount(path) > 1 ? knotValue(path, -1, knot.time) + tail + 1 : -Infinity;
    this.#takeInPath(carried, vec3.length(velocity), tail);
    this.record = {
      origin: still,
      age: 0,
      rotation: pose.rotation,
      scale: pose.scale,
      seed: cause.seed,
      velocity,
      sinceStop: 0,
      wind: ownWind?.start ?? still,
      hasOwnWind: Number(ownWind !== undefined),
      drift: still,
      clock: 0,
      anchor: [wrapped(pose.position[0]), wrapped(pose.position[1]), wrapped(pose.position[2])],
      waterLevel: -never,
      ownFloor: floorOf(cause),
      grounds: 0,
      firstKnot: 0,
      knotCount: 0,
      jumps: path ? knotValue(path, -1, knot.jumps) : 0,
      amongObstacles: still,
      obstacleClock: 0,
      firstObstacle: 0,
      obstacleEntries: 0,
      ownSolid: 0,
      landLevel: 0,
    };
  }

  /** The barriers round it; `undefined` in the open. */
  get obstacles(): Obstacles | undefined {
    return this.#site?.obstacles;
  }

  get isRoofed(): boolean {
    return this.#site?.isRoofed ?? false;
  }

  /** Finds the barriers round it. Call it after `advance`, and before `meet`. */
  findObstacles(cache: ObstacleCache, gravity: number, windSpeed: number): void {
    const { record, cause } = this;
    // A tracer is drawn where its round is.
    if (cause.velocity) return;
    const reach = treeReach(this.reachIn(gravity, windSpeed));
    if (cache.revision !== this.#site?.revision || reach !== this.#site.reach) this.#site = siteOf(cache, cause, reach);
    const { obstacles, place, ownSolid, landLevel } = this.#site;
    record.obstacleEntries = obstacles ? obstacles.entries.length / 4 : 0;
    record.amongObstacles = place;
    record.ownSolid = ownSolid;
    record.landLevel = landLevel;
    record.obstacleClock = this.startTime + this.age - (this.obstacles?.time ?? 0);
  }

  /** Tells it the world's planes and terrains. What a charge or a round throws meets only the ground under it. */
  meet(grounds: readonly Landscape[]): void {
    const { record, cause, position } = this;
    if (!this.collides || cause.meets === 'floor') return;
    const isOnBarrier = this.#site?.isOnBarrier;
    record.grounds = (cause.meets === 'all' || isOnBarrier ? groundsAround : terrainUnder)(grounds, position);
    if (cause.meets === 'under') record.ownFloor = record.grounds || isOnBarrier ? noFloor : floorOf(cause);
  }

  /** Returns false if nothing of it shows then. */
  advance({ now, time, wind }: Weather): boolean {
    const { record, cause } = this;
    const age = now - this.startTime;
    if (!(age >= 0 && age <= this.end)) return false;
    this.age = record.age = age;
    record.sinceStop = Math.max(age - this.stop, -never);
    record.clock = wrapped(age);
    // While effects run ahead of the world, they drift on in the wind that it last had.
    if (cause.ownWind) record.drift = vec3.addScaled(cause.ownWind.drift, wind, Math.min(now - time, age));
    return true;
  }

  /** The metres from `position` that all its particles are within. `windSpeed` is the greatest that there has been. */
  reachIn(gravity: number, windSpeed: number): number {
    const { ownWind } = this.cause;
    const blown = ownWind
      ? Math.max(vec3.length(ownWind.start), vec3.length(ownWind.drift) / (this.age || 1), windSpeed)
      : windSpeed;
    return this.#own + this.#falling * gravity + this.#blown * blown;
  }

  distanceFrom(point: vec3.ReadonlyVec3): number {
    return vec3.distance(this.position, point);
  }

  distanceAt(age: number): number {
    const { path } = this.cause;
    return path ? distanceAt(path, this.startTime + age) : 0;
  }

  /** Gives the runs of one layer. `begin` is called before those of each set of parameters. */
  addRuns(layer: number, sink: RunSink, begin: (table: EffectTable) => void): void {
    for (const span of this.spans) {
      begin(span.table);
      span.table.cues[layer]?.addRuns(this, span, sink);
    }
  }

  #takeInPath(carried: number, speed: number, tail: number): void {
    const { path, pose } = this.cause;
    let scale = Math.max(Math.abs(pose.scale[0]), Math.abs(pose.scale[1]), Math.abs(pose.scale[2]));
    let furthest = speed * tail;
    let fastest = speed;
    for (let index = 0; path && index < knotCount(path); index++) {
      const past = poseOfKnot(path, index);
      const change = (member: number): number => knotValue(path, index, member) - knotValue(path, index - 1, member);
      scale = Math.max(scale, Math.abs(past.scale[0]), Math.abs(past.scale[1]), Math.abs(past.scale[2]));
      furthest = Math.max(furthest, vec3.distance(past.position, pose.position));
      if (index > 0) fastest = Math.max(fastest, change(knot.distance) / (change(knot.time) || 1));
    }
    this.#own = this.#own * scale + furthest + carried * fastest;
  }
}
