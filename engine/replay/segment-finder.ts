import { refuseValue } from '../error.ts';
import { field } from '../fields/field.ts';
import { isPlain, parseField } from '../fields/parse.ts';
import type { RecordedCall } from '../history/call.ts';
import type { Chunk } from './chunks.ts';
import type { Container } from './container.ts';
import { requireWithin } from './limits.ts';
import type { Jump, KeyframeRecord, NotesRecord, TicksRecord } from './records.ts';
import { callsOfRun, lastTickOf, type Run, runAt, Segment } from './segments.ts';

const callKinds = field.choice(['spawn', 'set', 'remove', 'command', 'inputs']);

const tickWithin = (name: string, tick: unknown, min: number, max?: number): number =>
  parseField(field.integer({ min, max }), tick, name.split('.')) as number;

function checkCalls(calls: readonly RecordedCall[], from: number, to: number): void {
  for (const [index, call] of calls.entries()) {
    const before = calls[index - 1];
    tickWithin('call.tick', call.tick, before ? before.tick + Number(before.kind === 'inputs') : from, to);
    parseField(callKinds, call.kind, ['call', 'kind']);
    if (call.kind === 'inputs' && !isPlain(call.values)) throw refuseValue(['inputs'], call.values, 'an object');
  }
}

/** A recorded moment: the history up to the tick before it, and the calls of its own tick. */
interface Moment {
  /** How many segments had ended when it was recorded. */
  readonly segment: number;
  readonly tick: number;
  readonly before: Run | undefined;
  readonly calls: readonly RecordedCall[];
}

/** Follows a file's chunks as its recorder followed the world, through every rewind and restore. */
export class SegmentFinder {
  /** The last run of each segment that has ended. */
  private readonly ended: Run[] = [];
  /** The history of the segment that is being recorded. */
  private readonly runs: Run[] = [];
  readonly #marks = new Map<string, Moment>();
  /** The calls that a state included when the world took it as a new beginning. */
  #inherited: Pick<Moment, 'tick' | 'calls'> | undefined;
  /** How many chunks it has followed. */
  #followed = 0;

  constructor(readonly container: Container) {}

  /** Checks each run of ticks and each keyframe's list of parts that is new, and gives the file's segments, oldest first. */
  find(): Segment[] {
    const { container } = this;
    container.index();
    while (this.#followed < container.chunks.length) {
      const chunk = container.chunks[this.#followed++];
      if (chunk.kind === 'TICK') container.read(chunk, (record: TicksRecord) => this.#addTicks(record, chunk));
      if (chunk.kind === 'NOTE') container.read(chunk, (record: NotesRecord) => this.#addNotes(record));
      if (chunk.kind !== 'KEYF') continue;
      const [entities, bytes] = container.read(chunk, (record: KeyframeRecord) => {
        this.#addKeyframe(record, chunk);
        return [record.entities, partBytes(container, record)];
      });
      requireWithin('entities', entities);
      requireWithin('unpackedBytes', bytes);
    }
    return [...this.ended, ...this.runs.slice(-1)].map((last) => new Segment(container, last));
  }

  #addTicks({ from, hashes, calls }: TicksRecord, chunk: Chunk): void {
    const last = this.runs[this.runs.length - 1];
    tickWithin('from', from, this.runs[0].from, last.from + last.hashes.length);
    checkCalls(calls, from, from + hashes.length - 1);
    const replaced = runAt(this.runs, from);
    const opening = replaced?.from === from ? replaced.opening : undefined;
    this.#start(from, { hashes: Array.from(hashes, String), chunk, opening });
  }

  #addKeyframe({ first, jump, globals }: KeyframeRecord, chunk: Chunk): void {
    const { runs } = this;
    if (!first) {
      const last = runs[runs.length - 1];
      const after = (last.keyframes.at(-1) ?? last.opening)?.tick ?? last.from - 1;
      last.keyframes.push({ tick: tickWithin('tick', globals.tick, after + 1, lastTickOf(last)), chunk });
      return;
    }
    const tick = tickWithin('tick', globals.tick, 0);
    if (jump) this.#jump(tick, jump);
    // In format 1 a restore from elsewhere cannot be told from a rewrite, so nothing is taken as replaced.
    else if (this.container.format === 1 || !this.#reaches(tick)) this.#endSegment();
    this.#start(tick, { hashes: [], chunk: undefined, opening: { tick, chunk } });
  }

  #addNotes({ marks, inputs }: NotesRecord): void {
    for (const { tick, values } of inputs) {
      checkCalls([{ kind: 'inputs', tick, values }], 0, lastTickOf(this.runs[this.runs.length - 1]));
      runAt(this.runs, tick)?.inputs.set(tick, values);
    }
    for (const { tick, hash, calls } of marks) {
      checkCalls(calls, tick, tick);
      if (this.#reaches(tick)) this.#marks.set(hash, this.#momentAt(tick, [...this.#inheritedAt(tick), ...calls]));
    }
  }

  /** Whether the present history has every tick before this one, or begins with it. */
  #reaches(tick: number): boolean {
    const last = this.runs.at(-1);
    return last !== undefined && tick >= this.runs[0].from && tick <= last.from + last.hashes.length;
  }

  #momentAt(tick: number, calls: readonly RecordedCall[]): Moment {
    return { segment: this.ended.length, tick, before: runAt(this.runs, tick - 1), calls };
  }

  #inheritedAt(tick: number): readonly RecordedCall[] {
    return this.#inherited?.tick === tick ? this.#inherited.calls : [];
  }

  /** The recorded moment that has a hash: a checkpoint on any branch, or the end of a tick on the present one. */
  #find(tick: number, hash: string): Moment | undefined {
    const mark = this.#marks.get(hash);
    if (mark?.tick === tick) return mark;
    const run = runAt(this.runs, tick);
    if (!run || run.hashes[tick - run.from] !== hash) return undefined;
    const calls = callsOfRun(this.container, run).filter((call) => call.tick === tick && call.kind !== 'inputs');
    return this.#momentAt(tick, calls);
  }

  #jump(tick: number, { hash, isNewRecording }: Jump): void {
    const { runs } = this;
    const moment = this.#find(tick, hash);
    if (isNewRecording) this.#inherited = moment;
    if (moment?.segment !== this.ended.length) this.#endSegment();
    const missing: Run[] = [];
    let shared = moment?.before;
    for (; shared && runs[shared.depth] !== shared; shared = shared.previous) missing.push(shared);
    runs.length = shared ? shared.depth + 1 : 0;
    for (const run of missing.reverse()) runs.push(run);
  }

  #endSegment(): void {
    this.ended.push(...this.runs.slice(-1));
    this.runs.length = 0;
  }

  /** Adds a run in place of all that the history has from its first tick on. */
  #start(from: number, content: Pick<Run, 'hashes' | 'chunk' | 'opening'>): void {
    const { runs } = this;
    const previous = runAt(runs, from - 1);
    const depth = previous ? previous.depth + 1 : 0;
    runs.length = depth;
    runs.push({
      ...content,
      previous,
      depth,
      from,
      inherited: this.#inheritedAt(from),
      keyframes: [],
      inputs: new Map(),
    });
    requireWithin('ticks', from + content.hashes.length - runs[0].from);
  }
}

function partBytes(
  container: Container,
  { setup, tables, pages = {}, grids, resources, neutral }: KeyframeRecord,
): number {
  const parts = [setup, ...[tables, grids, resources, neutral].flatMap(Object.values), ...Object.values(pages).flat()];
  return parts.reduce((sum: number, index) => sum + container.sizeOf(index), 0);
}
