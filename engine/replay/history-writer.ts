import type { RecordedCall } from '../history/call.ts';
import type { History } from '../history/history.ts';
import type { Digest, State } from '../state.ts';
import { requireWithin } from './limits.ts';
import type { Jump, Mark, NotesRecord } from './records.ts';
import type { ReplayWriter } from './writer.ts';

export interface Intervals {
  readonly keyframeInterval: number;
  readonly hashInterval: number;
}

/** A tick that has ended and is not yet in the file. */
interface EndedTick {
  readonly tick: number;
  readonly digest: Digest | undefined;
  calls: readonly RecordedCall[];
  readonly keyframe: State | undefined;
}

/** Ticks are written this many at a time, and the newest this many wait, since a rollback may still change them. */
const batchTicks = 30;

/** Turns what happens to a history into a file's records. When the past changes, it writes those ticks again. */
export class HistoryWriter {
  /** The first tick that has not been noted. */
  nextTick: number;
  readonly #history: History;
  readonly #writer: ReplayWriter;
  readonly #intervals: Intervals;
  #waiting: EndedTick[] = [];
  #marks: Mark[] = [];
  #amended: NotesRecord['inputs'][number][] = [];
  /** The tick of the last opening keyframe, and whether that keyframe still holds. */
  #firstTick: number;
  #isOpen = false;
  #hasKeyframe = false;
  /** The world was sought past some ticks, so the next one that is noted needs a keyframe. */
  #hasSkipped = false;

  constructor(history: History, writer: ReplayWriter, intervals: Intervals) {
    this.#history = history;
    this.#writer = writer;
    this.#intervals = intervals;
    this.#firstTick = this.nextTick = history.simulation.tick;
  }

  leaving(): void {
    if (this.#history.simulation.tick < this.nextTick) return;
    this.#note(false);
    if (this.nextTick === this.#firstTick + 1) this.flush();
    else if (this.#waiting.length >= 2 * batchTicks) this.#write(this.#waiting.length - batchTicks);
  }

  /** After a seek back and an input, the recording has later ticks that have not been run again. Their calls still hold. */
  restoring(): void {
    this.#noteSkipped(this.#history.lastTick + 1);
  }

  changed(tick: number): void {
    // The ticks that led to a checkpoint must reach the file before they are replaced.
    if (this.#marks.some((mark) => mark.tick > tick)) this.flush();
    this.nextTick = Math.min(this.nextTick, tick);
    while ((this.#waiting.at(-1)?.tick ?? -1) >= tick) this.#waiting.pop();
    if (this.#amended.length) this.#amended = this.#amended.filter((inputs) => inputs.tick < tick);
    if (tick > this.#firstTick) return;
    this.#firstTick = tick;
    this.#isOpen = false;
  }

  amended(tick: number): void {
    const { log } = this.#history;
    const waiting = this.#waiting.find((ended) => ended.tick === tick);
    if (waiting) waiting.calls = log.between(tick);
    else if (tick < this.nextTick) this.#amended.push({ tick, values: log.inputsAt(tick) ?? {} });
  }

  jumped(isNewRecording: boolean): void {
    const { simulation } = this.#history;
    this.flush();
    this.#firstTick = this.nextTick = simulation.tick;
    this.#hasSkipped = false;
    this.#open({ hash: simulation.hash(), isNewRecording });
  }

  checkpointed(): void {
    const { simulation, log } = this.#history;
    const { tick } = simulation;
    const hash = simulation.hash();
    if (tick < this.#firstTick || this.#marks.at(-1)?.hash === hash) return;
    if (!this.#isOpen) this.#open();
    this.#noteSkipped();
    this.#marks.push({ tick, hash, calls: log.between(tick).filter(({ kind }) => kind !== 'inputs') });
  }

  /** Notes the tick at which the recording ends, with a keyframe. */
  end(): void {
    this.changed(this.#history.simulation.tick);
    this.#note(true);
    // No restore can follow.
    this.#marks = [];
  }

  flush(): void {
    // With no keyframe at all, the file could not be read.
    if (!this.#hasKeyframe) this.#open();
    this.#write(this.#waiting.length);
  }

  #open(jump?: Jump): void {
    this.#writer.keyframe(this.#history.simulation.captureState(), { first: true, ...(jump && { jump }) });
    this.#isOpen = this.#hasKeyframe = true;
  }

  /** The hashes of ticks that a seek passed over are not known, but their calls are. */
  #noteSkipped(end = this.#history.simulation.tick): void {
    const { log } = this.#history;
    for (; this.nextTick < end; this.nextTick++) {
      const tick = this.nextTick;
      this.#waiting.push({ tick, digest: undefined, calls: log.between(tick), keyframe: undefined });
      this.#hasSkipped = true;
    }
  }

  #note(isLast: boolean): void {
    const { simulation, log } = this.#history;
    const { tick } = simulation;
    const { keyframeInterval, hashInterval } = this.#intervals;
    requireWithin('ticks', tick - this.#firstTick);
    if (!this.#isOpen) this.#open();
    this.#noteSkipped();
    const isFirst = tick === this.#firstTick;
    const isKeyframe = !isFirst && (isLast || this.#hasSkipped || tick % keyframeInterval === 0);
    this.#waiting.push({
      tick,
      digest: isFirst || isKeyframe || tick % hashInterval === 0 ? simulation.digest() : undefined,
      // A clip ends before the step that leaves its last tick.
      calls: log.between(tick).filter(({ kind }) => !isLast || kind !== 'inputs'),
      keyframe: isKeyframe ? simulation.captureState() : undefined,
    });
    this.#hasSkipped = false;
    this.nextTick = tick + 1;
  }

  /** A keyframe follows the calls that it includes, and a mark the ticks that led to it. */
  #write(count: number): void {
    const ended = this.#waiting.splice(0, count);
    let start = 0;
    for (const [index, { keyframe }] of ended.entries()) {
      if (!keyframe && index < ended.length - 1) continue;
      const run = ended.slice(start, index + 1);
      start = index + 1;
      this.#writer.ticks({
        from: run[0].tick,
        hashes: run.map(({ digest }) => digest?.hash ?? ''),
        parts: run.map(({ digest }) => digest?.parts ?? null),
        calls: run.flatMap(({ calls }) => calls),
      });
      if (keyframe) this.#writer.keyframe(keyframe, { first: false });
    }
    const unwritten = this.#waiting[0]?.tick ?? this.nextTick;
    const marks = this.#marks.filter(({ tick }) => tick <= unwritten);
    if (marks.length || this.#amended.length) this.#writer.notes({ marks, inputs: this.#amended });
    if (marks.length) this.#marks = this.#marks.filter(({ tick }) => tick > unwritten);
    this.#amended = [];
  }
}
