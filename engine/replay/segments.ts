import type { InputValues, RecordedCall } from '../history/call.ts';
import { firstWhere } from '../search.ts';
import type { Chunk } from './chunks.ts';
import type { Container } from './container.ts';
import type { TicksRecord } from './records.ts';

export interface KeyframeEntry {
  readonly tick: number;
  readonly chunk: Chunk;
}

/** Some consecutive ticks as they were once written. It holds until the tick at which the next run of a history starts. */
export interface Run {
  readonly previous: Run | undefined;
  /** How many runs come before it. */
  readonly depth: number;
  readonly from: number;
  readonly hashes: readonly string[];
  /** A run that has only its opening keyframe so far has none. */
  readonly chunk: Chunk | undefined;
  /** Calls of its first tick that come before those in its chunk. */
  readonly inherited: readonly RecordedCall[];
  /** A keyframe that was written before it, and so stays if it is written again. */
  readonly opening: KeyframeEntry | undefined;
  readonly keyframes: KeyframeEntry[];
  /** By tick, inputs that replace those in its chunk. */
  readonly inputs: Map<number, InputValues>;
}

/** The last of some runs that starts at or before a tick. */
export function runAt(runs: readonly Run[], tick: number): Run | undefined {
  return runs[firstWhere(runs.length, (index) => runs[index].from > tick) - 1];
}

export const lastTickOf = ({ from, hashes }: Run): number => from + Math.max(hashes.length - 1, 0);

export function callsOfRun(container: Container, { chunk, inherited, inputs }: Run): RecordedCall[] {
  const written = chunk ? container.read(chunk, ({ calls }: TicksRecord) => calls) : [];
  const kept = written.filter(({ kind, tick }) => kind !== 'inputs' || !inputs.has(tick));
  const amended = Array.from(inputs, ([tick, values]): RecordedCall => ({ kind: 'inputs', tick, values }));
  return [...inherited, ...kept, ...amended].sort((a, b) => a.tick - b.tick);
}

/** One unbroken history in a replay file: the runs that lead to one. */
export class Segment {
  readonly #container: Container;
  readonly #last: Run;
  #runs: Run[] | undefined;
  #keyframes: KeyframeEntry[] | undefined;

  constructor(container: Container, last: Run) {
    this.#container = container;
    this.#last = last;
  }

  get firstTick(): number {
    return this.#all[0].from;
  }

  get lastTick(): number {
    return lastTickOf(this.#last);
  }

  get keyframes(): readonly KeyframeEntry[] {
    this.#keyframes ??= this.#all.flatMap((run) =>
      [run.opening ?? [], run.keyframes].flat().filter(({ tick }) => tick < this.#endOf(run)),
    );
    return this.#keyframes;
  }

  *calls(from = 0): Generator<RecordedCall> {
    for (const run of this.#all.slice(runAt(this.#all, from)?.depth))
      yield* callsOfRun(this.#container, run).filter(({ tick }) => tick >= from && tick < this.#endOf(run));
  }

  /** The first tick that an earlier reading of the file lacks or has otherwise; `undefined` if they do not start alike. */
  partingFrom(earlier: Segment): number | undefined {
    const [ours, theirs] = [this.#all, earlier.#all];
    if (ours[0].opening !== theirs[0].opening) return undefined;
    const shared = firstWhere(ours.length, (index) => ours[index] !== theirs[index]);
    return Math.min(ours[shared]?.from ?? this.lastTick + 1, theirs[shared]?.from ?? earlier.lastTick + 1);
  }

  hashAt(tick: number): string | undefined {
    const run = runAt(this.#all, tick);
    return run?.hashes[tick - run.from] || undefined;
  }

  partsAt(tick: number): Readonly<Record<string, string>> | undefined {
    const chunk = this.hashAt(tick) && runAt(this.#all, tick)?.chunk;
    return (chunk && this.#container.read(chunk, ({ from, parts }: TicksRecord) => parts?.[tick - from])) || undefined;
  }

  get #all(): readonly Run[] {
    if (this.#runs) return this.#runs;
    this.#runs = [];
    for (let run: Run | undefined = this.#last; run; run = run.previous) this.#runs.push(run);
    return this.#runs.reverse();
  }

  #endOf({ depth }: Run): number {
    return this.#all[depth + 1]?.from ?? Infinity;
  }
}
