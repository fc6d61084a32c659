// Which of a layer's births may have live particles at an age, as runs. Times are doubles here, and the kernel is given
// only ages and small counts, so an effect that has run for a month is as smooth as a new one.
import { effectLimits } from '../../components/effects/limits.ts';
import { isStreaming, type LayerPlan } from '../../components/effects/plan.ts';
import { greatestOf, type Key, type Varying } from '../../components/effects/values.ts';
import { causeNumber } from '../../engine/cause.ts';
import { clamp, lerp, pow } from '../../engine/math/index.ts';
import { createKernel, period } from './kernel/maths.wesl';
import { burstRun, distanceRun, heldRun, rateRun } from './kernel/records.wesl';

/** Takes runs. kernel/records.wesl explains all but `count`, which is the number of births. */
export interface RunSink {
  add(
    kind: number,
    count: number,
    number: number,
    salt: number,
    age: number,
    rate: number,
    slope: number,
    progress: number,
  ): void;
}

/** What a cue needs of an effect at one moment. Times are its ages. */
export interface Timing {
  readonly age: number;
  readonly seed: number;
  /** The metres that it had moved by an age; and by the newest knot of its path, which the kernel measures back from. */
  distanceAt(age: number): number;
  readonly travelled: number;
}

/** The span in which one set of parameters holds, and the age at which they have the effect stop. */
export interface Span {
  readonly since: number;
  readonly until: number;
  readonly stop: number;
}

/** A birth at this very moment counts as having happened. */
const justAfter = 1e-7;
/** A count that should be whole may be this much more. */
const rounding = 1e-9;
const burstsInLoop = 64;

const { draw } = createKernel({});

/** A curve of numbers at a place. With no keys it is 1. */
function curveAt(keys: readonly Key<number>[], place: number): number {
  const after = keys.findIndex(([at]) => at > place);
  if (after <= 0) return keys.at(after)?.[1] ?? 1;
  return lerp(keys[after - 1][1], keys[after][1], (place - keys[after - 1][0]) / (keys[after][0] - keys[after - 1][0]));
}

function drawFrom({ min, max, power, vary }: Varying<number>, seed: number, channel: number): number {
  const picked = min === max ? min : lerp(min, max, pow(draw(seed, channel), power));
  return vary ? picked * (1 - vary * draw(seed, ~channel >>> 0)) : picked;
}

/** A part of a loop in which the rate changes evenly. Its rates and counts are for a factor of 1. */
interface Ramp {
  readonly start: number;
  readonly end: number;
  readonly rate: number;
  readonly slope: number;
  readonly before: number;
}

function rampsOf({ layer: { rate }, duration, timeScale }: LayerPlan): Ramp[] {
  if (greatestOf(rate) === 0 || duration === 0) return [];
  if (rate.curve.length === 0 || duration === Infinity)
    return [{ start: 0, end: duration, rate: curveAt(rate.curve, 0) / timeScale, slope: 0, before: 0 }];
  const keys: Key<number>[] = [[0, rate.curve[0][1]], ...rate.curve, [1, rate.curve[rate.curve.length - 1][1]]];
  let before = 0;
  return keys.slice(1).flatMap(([at, last], index) => {
    const [start, end, first] = [keys[index][0] * duration, at * duration, keys[index][1]];
    const ramp = { start, end, rate: first / timeScale, slope: (last - first) / timeScale / (end - start), before };
    before += ((first + last) / 2 / timeScale) * (end - start);
    return end > start ? ramp : [];
  });
}

const countOn = ({ start, rate, slope, before }: Ramp, time: number): number =>
  before + (time - start) * (rate + (slope * (time - start)) / 2);

/** When one layer emits. For a child, that is when its first ancestor does. */
export class Cue {
  /** The slots that one birth takes. */
  readonly slots: number;
  readonly #root: LayerPlan;
  readonly #earliest: number;
  readonly #latest: number;
  readonly #fadeOut: number;
  readonly #salt: number;
  readonly #bursts: readonly { readonly time: number; readonly count: Varying<number> }[];
  readonly #ramps: readonly Ramp[];
  readonly #perMetre: number;
  /** The length of a loop, or 0. */
  readonly #period: number;
  readonly #hold: number;
  readonly #isAtEnd: boolean;
  readonly #hasHead: boolean;
  /** Whether a birth's progress is its place in its burst, for want of a duration. */
  readonly #countsByOrder: boolean;

  constructor(
    readonly plan: LayerPlan,
    stop: number,
  ) {
    const [root] = plan.chain;
    const { layer, timeScale, scale } = root;
    this.slots = plan.windows.reduce((a, b) => a * b, plan.parts);
    this.#root = root;
    this.#earliest = plan.earliest;
    this.#latest = plan.latest;
    this.#fadeOut = stop === Infinity ? Infinity : (plan.layer.fadeOut ?? Infinity) * plan.timeScale;
    this.#salt = causeNumber(layer.name) % 0x100000000;
    const bursts = [{ time: 0, count: layer.burst }, ...layer.bursts];
    this.#bursts = bursts.map(({ time, count }) => ({ time: time * timeScale, count }));
    this.#ramps = rampsOf(root);
    this.#perMetre = scale > 0 ? layer.rateByDistance / scale : 0;
    this.#period = layer.loop ? root.duration : 0;
    this.#hold = layer.hold ?? -1;
    this.#isAtEnd = layer.at === 'end';
    this.#hasHead = plan === root && layer.kind === 'ribbon' && isStreaming(layer);
    this.#countsByOrder = layer.duration === undefined && !isStreaming(layer);
  }

  addRuns(timing: Timing, { since, until, stop }: Span, sink: RunSink): void {
    const { age } = timing;
    const root = this.#root;
    if (age > stop + this.#fadeOut) return;
    if (this.#hold >= 0) {
      if (until === Infinity) this.#addHeld(timing, stop, sink);
      return;
    }
    // What follows the end belongs to the parameters that the effect ended with.
    if (this.#isAtEnd && !(stop >= since && stop < until)) return;
    const start = this.#isAtEnd ? stop + root.start : root.start;
    const end = this.#isAtEnd ? Infinity : Math.min(until, Math.max(stop, justAfter));
    const from = Math.max(age - this.#latest, since, start) - start;
    const to = Math.min(age - this.#earliest + justAfter, end) - start;
    if (!(from < to)) return;
    const loop = this.#period;
    const last = loop ? Math.floor(to / loop) : 0;
    let next = 0;
    for (let turn = loop ? Math.max(Math.floor(from / loop), last - effectLimits.loops) : 0; turn <= last; turn++) {
      const begun = turn * loop;
      this.#addBursts(timing.seed, turn, from - begun, to - begun, age - start - begun, sink);
      if (this.#ramps.length > 0)
        next = this.#addRate(timing.seed, turn, from - begun, to - begun, age - start - begun, sink) || next;
    }
    const emitted = loop ? to : Math.min(to, root.duration);
    if (this.#perMetre > 0) next = this.#addByDistance(timing, start, from, emitted, sink);
    // A ribbon reaches right up to its emitter, or to where that stopped emitting.
    if (this.#hasHead && until === Infinity && from < emitted)
      sink.add(
        rateRun,
        1,
        next,
        this.#streamSalt(timing.seed),
        Math.max(age - start - emitted, 0),
        1e9,
        0,
        loop ? (emitted % loop) / loop : emitted / root.duration,
      );
  }

  #addHeld({ age, seed }: Timing, stop: number, sink: RunSink): void {
    const { start, duration, longestLife, layer } = this.#root;
    const own = age - start;
    const release = Math.max(Math.min(stop - start, duration), this.#hold * longestLife);
    const life = Math.min(own / longestLife, this.#hold + Math.max(own - release, 0) / longestLife);
    const count = Math.round(drawFrom(layer.burst, seed, this.#salt));
    if (own < 0 || !(life < 1) || count === 0 || stop < start) return;
    sink.add(heldRun, count, 0, 0, own < period ? own : period + (own % period), life, count, own / (duration || 1));
  }

  /** `from`, `to` and `now` count from the start of the loop. */
  #addBursts(seed: number, turn: number, from: number, to: number, now: number, sink: RunSink): void {
    const bursts = this.#bursts;
    for (let index = 0; index < bursts.length; index++) {
      const { time, count: range } = bursts[index];
      if (time < from || time >= to || (range.min === 0 && range.max === 0)) continue;
      const salt = (turn * burstsInLoop + index + 1) >>> 0;
      const progress = time / (this.#root.duration || 1);
      const count = Math.round(drawFrom(range, (seed ^ this.#salt) >>> 0, salt) * curveAt(range.envelope, progress));
      if (count > 0)
        sink.add(burstRun, count, 0, salt, Math.max(now - time, 0), count, 0, this.#countsByOrder ? -1 : progress);
    }
  }

  /** Births are numbered by the rate since the start, so each rate has a salt of its own, or two might share a number. */
  #streamSalt(seed: number): number {
    const rate =
      this.#ramps.length > 0 ? this.#ramps[0].rate * drawFrom(this.#root.layer.rate, seed, this.#salt) : this.#perMetre;
    return (0x80000000 + Math.floor(rate * 4096)) >>> 0;
  }

  /** Gives the number of the next birth, or 0 if it has added none. */
  #addRate(seed: number, turn: number, from: number, to: number, now: number, sink: RunSink): number {
    const ramps = this.#ramps;
    const factor = drawFrom(this.#root.layer.rate, seed, this.#salt);
    const final = ramps[ramps.length - 1];
    const earlier = turn ? turn * countOn(final, final.end) : 0;
    let next = 0;
    for (const ramp of ramps) {
      if (to <= ramp.start || from >= ramp.end) continue;
      const first = Math.ceil(factor * (earlier + countOn(ramp, Math.max(from, ramp.start))) - rounding) + 0;
      const after = Math.ceil(factor * (earlier + countOn(ramp, Math.min(to, ramp.end))) - rounding);
      if (!(after > first)) continue;
      const passed = Math.max(first / factor - earlier - ramp.before, 0);
      const rate = Math.sqrt(Math.max(ramp.rate * ramp.rate + 2 * ramp.slope * passed, 0));
      const time = ramp.start + (passed && (2 * passed) / (ramp.rate + rate));
      const progress = time / this.#root.duration;
      sink.add(
        rateRun,
        after - first,
        first >>> 0,
        this.#streamSalt(seed),
        Math.max(now - time, 0),
        factor * rate,
        factor * ramp.slope,
        progress,
      );
      next = after >>> 0;
    }
    return next;
  }

  #addByDistance(timing: Timing, start: number, from: number, to: number, sink: RunSink): number {
    const rate = this.#perMetre;
    const after = Math.ceil(rate * timing.distanceAt(start + to) - 0.5);
    const first =
      Math.max(
        Math.ceil(rate * timing.distanceAt(start + from) - 0.5),
        after - Math.floor(effectLimits.particles / this.slots),
      ) + 0;
    const since = timing.age - start;
    const progress = this.#period ? (since % this.#period) / this.#period : clamp(since / this.#root.duration, 0, 1e9);
    const salt = (0xc0000000 + Math.floor(rate * 4096)) >>> 0;
    if (after > first)
      sink.add(
        distanceRun,
        after - first,
        first >>> 0,
        salt,
        timing.travelled - (first + 0.5) / rate,
        rate,
        0,
        progress,
      );
    return after >>> 0;
  }
}
