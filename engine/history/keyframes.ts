import { firstWhere } from '../search.ts';
import type { State } from '../state.ts';
import type { Position } from './call.ts';
import { MemoryMeter } from './memory.ts';

export interface Keyframe extends Position {
  readonly state: State;
}

/** A keyframe that is still packed in a replay. */
export interface StoredKeyframe extends Position {
  load(): State;
}

/** Thinning looks at every keyframe, so their number is bounded as well as their size. */
const mostKeyframes = 2048;
/** Where a replay's own keyframes are closer than the budget allows, every gap counts as this many ticks, so that the farthest go first. */
const gapWhereStored = 20;
/** Where the budget allows closer ones all through a replay, those beyond this many ticks from the playhead thin out evenly. */
const evenBeyond = 600;

/** States to seek from, in order of tick, within a budget. What keyframes share is counted once. */
export class Keyframes {
  /** Those of the replay that is being played. They take nothing from the budget. */
  stored: readonly StoredKeyframe[] = [];
  /** The last few ticks, for late inputs and for playing backwards. */
  trail: readonly Keyframe[] = [];
  /** How many keyframes the budget has room for, if each costs what the last one did. */
  room = Infinity;
  #frames: Keyframe[] = [];
  readonly #memory = new MemoryMeter();

  constructor(private readonly budget: number) {}

  get bytes(): number {
    return this.#memory.bytes;
  }

  get all(): readonly Keyframe[] {
    return this.#frames;
  }

  /** The latest at or before a tick; of two at one tick, one that needs no unpacking. */
  nearest(tick: number): Keyframe | StoredKeyframe {
    return [this.#frames, this.trail, this.stored]
      .flatMap((frames) => frames[firstWhere(frames.length, (index) => frames[index].tick > tick) - 1] ?? [])
      .reduce((best, frame) => (frame.tick > best.tick ? frame : best));
  }

  /** The first and the newly added keyframe are kept even if they alone are over the budget. */
  add(frame: Keyframe): void {
    const frames = this.#frames;
    frames.splice(frames.findLastIndex(({ tick }) => tick <= frame.tick) + 1, 0, frame);
    const before = this.bytes;
    this.#memory.add(frame.state);
    this.room = Math.max(Math.floor(this.budget / (this.bytes - before)), 1);
    while (frames.length > 2 && (this.bytes > this.budget || frames.length > mostKeyframes))
      this.#memory.remove(frames.splice(this.#leastMissed(frame), 1)[0].state);
  }

  /** Gives a function that brings back the keyframes as they are now. */
  hold(): () => void {
    const { stored, trail } = this;
    const frames = [...this.#frames];
    return () => {
      for (const { state } of frames) this.#memory.add(state);
      this.keep(() => false);
      [this.#frames, this.stored, this.trail] = [frames, stored, trail];
    };
  }

  /** The latest at or before a tick, of those that are in memory and within the budget. */
  held(tick: number): Keyframe {
    return this.#frames.findLast((frame) => frame.tick <= tick) as Keyframe;
  }

  keep(test: (frame: Position) => boolean): void {
    this.stored = this.stored.filter(test);
    this.trail = this.trail.filter(test);
    this.#frames = this.#frames.filter((frame) => {
      if (test(frame)) return true;
      this.#memory.remove(frame.state);
      return false;
    });
  }

  /** The keyframe that leaves the smallest gap for its distance from the playhead, so that they thin out with distance. */
  #leastMissed(playhead: Keyframe): number {
    const frames = this.#frames;
    const lastStored = this.stored.at(-1)?.tick ?? -1;
    const affordable = Math.min((frames.length * this.budget) / this.bytes, mostKeyframes);
    const coversReplay = lastStored >= 0 && affordable > 1.5 * this.stored.length;
    let [least, leastCost] = [1, Infinity];
    for (let index = 1; index < frames.length; index++) {
      if (frames[index] === playhead) continue;
      const left = (frames[index + 1]?.tick ?? frames[index].tick + 1e9) - frames[index - 1].tick;
      const gap = frames[index].tick <= lastStored && !coversReplay ? gapWhereStored : left;
      const distance = Math.abs(frames[index].tick - playhead.tick);
      const cost = gap / Math.sqrt(1 + (coversReplay ? Math.min(distance, evenBeyond) : distance));
      if (cost < leastCost) [least, leastCost] = [index, cost];
    }
    return least;
  }
}
