import { firstWhere } from '../search.ts';
import type { State } from '../state.ts';
import type { Entry, RecordedCall } from './log.ts';

export interface Place {
  readonly tick: number;
  /** The last recorded entry that the state includes. */
  after: Entry | undefined;
}

export interface Keyframe extends Place {
  readonly state: State;
}

/** A keyframe that is still packed in a replay. */
export interface StoredKeyframe extends Place {
  load(): State;
}

/** A recording from a file. Its keyframes include the calls of their ticks. */
export interface StoredRecording {
  readonly calls: readonly RecordedCall[];
  readonly keyframes: readonly Omit<StoredKeyframe, 'after'>[];
  readonly lastTick: number;
  /** Why these rules cannot repeat it exactly, if they cannot. */
  readonly inexactness: string | undefined;
}

/** Thinning looks at every keyframe, so their number is bounded as well as their size. */
const mostKeyframes = 1024;
/** Ticks. Where a replay has keyframes to fall back on, all gaps count as this, so that the farthest go first. */
const gapWhereStored = 20;
const bytesPerBox = 8;
const bytesPerKeyframe = 2048;

function* partsOf(data: unknown): Generator<[object, number]> {
  if (ArrayBuffer.isView(data)) yield [data, data.byteLength];
  else if (typeof data === 'object' && data !== null) for (const item of Object.values(data)) yield* partsOf(item);
}

function* stateParts(state: State): Generator<[object, number]> {
  yield [state, bytesPerKeyframe];
  for (const { ids, numbers, previous, boxes } of Object.values(state.tables)) {
    yield* partsOf([ids, numbers, previous]);
    yield [boxes, boxes.length * bytesPerBox];
  }
  yield* partsOf(state.resources);
}

/** States to seek from, in order of tick, within a budget. What keyframes share is counted once. */
export class Keyframes {
  /** Those of the replay that is being played. They take nothing from the budget. */
  stored: readonly StoredKeyframe[] = [];
  /** The last few ticks, for late inputs and for playing backwards. */
  trail: readonly Keyframe[] = [];
  /** How many like the last to be added the budget has room for. */
  room = Infinity;
  #frames: Keyframe[] = [];
  readonly #users = new Map<object, number>();
  #bytes = 0;

  constructor(private readonly budget: number) {}

  get bytes(): number {
    return this.#bytes;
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
    const before = this.#bytes;
    this.#count(frame, 1);
    this.room = Math.max(Math.floor(this.budget / (this.#bytes - before)), 1);
    while (frames.length > 2 && (this.#bytes > this.budget || frames.length > mostKeyframes))
      this.#count(frames.splice(this.#leastMissed(frame), 1)[0], -1);
  }

  /** Gives those after `tick` their places in a log that has been rewritten there. */
  follow(tick: number, moved: (entry: Entry | undefined) => Entry): void {
    for (const frames of [this.#frames, this.trail, this.stored])
      for (const frame of frames) if (frame.tick > tick) frame.after = moved(frame.after);
  }

  keep(test: (frame: Place) => boolean): void {
    this.stored = this.stored.filter(test);
    this.trail = this.trail.filter(test);
    this.#frames = this.#frames.filter((frame) => {
      if (test(frame)) return true;
      this.#count(frame, -1);
      return false;
    });
  }

  /** The keyframe that leaves the smallest gap for its distance from the playhead, so that they thin out with distance. */
  #leastMissed(playhead: Keyframe): number {
    const frames = this.#frames;
    let [least, leastCost] = [1, Infinity];
    for (let index = 1; index < frames.length; index++) {
      if (frames[index] === playhead) continue;
      const left = (frames[index + 1]?.tick ?? frames[index].tick + 1e9) - frames[index - 1].tick;
      const gap = frames[index].tick <= (this.stored.at(-1)?.tick ?? -1) ? gapWhereStored : left;
      const cost = gap / Math.sqrt(1 + Math.abs(frames[index].tick - playhead.tick));
      if (cost < leastCost) [least, leastCost] = [index, cost];
    }
    return least;
  }

  #count({ state }: Keyframe, change: 1 | -1): void {
    for (const [part, bytes] of stateParts(state)) {
      const before = this.#users.get(part) ?? 0;
      if (before + change) this.#users.set(part, before + change);
      else this.#users.delete(part);
      if (before === 0 || before + change === 0) this.#bytes += change * bytes;
    }
  }
}
