import { createSnapshotReceiver, type Snapshot } from 'reprise';
import { Marks } from './marks.ts';
import { Playhead } from './playhead.ts';
import type {
  Change,
  Draft,
  EditState,
  Opened,
  Progress,
  Requests,
  Saved,
  SavedKind,
  SkippedCall,
} from './protocol.ts';
import { SnapshotBuffer } from './snapshot-buffer.ts';
import type { WorkerClient } from './worker-client.ts';

/** A change during a seek that has more than this many seconds to go ends the seek, and is made to what is showing. */
const longestWait = 2;
/** How far the worker runs ahead of the playhead, in real seconds. A tick that takes less causes no dropped frame. */
const lookAhead = 0.2;
/** With fewer real seconds than this buffered, playback slows in proportion, so that it moves in every frame. */
const lowBuffer = 0.04;
/** How many requests may wait at once. With a second one queued, the worker does not idle while the page draws. */
const maxPrefetches = 2;
/** A worker that is behind sends one snapshot for up to this many frames, which leaves it more time to simulate. */
const maxFramesPerSnapshot = 3;
/** The display's rate is taken to be this, in frames a second. */
const frameRate = 60;

type Sets = Parameters<Requests['preview']>[1];

/** The page's view of a world that lives in a worker, and that follows a playhead. */
export class LiveScene {
  readonly playhead: Playhead;
  readonly marks = new Marks();
  /** The tick that the world has got to. */
  reached = 0;
  /** The furthest tick of the current branch. */
  recorded = 0;
  adjustments: readonly string[] = [];
  /** Those made to a replay. */
  edits: EditState = { revision: 0, undoCount: 0, redoCount: 0 };
  /** Is told of later calls that an edit has left with nothing to act on. */
  onSkipped: ((calls: readonly SkippedCall[]) => void) | undefined;
  readonly #receive = createSnapshotReceiver();
  readonly #buffer = new SnapshotBuffer();
  readonly #pendingEdits = new Set<Promise<unknown>>();
  #savedRevision = 0;
  #isSeeking = false;
  /** Where the world set out from, if it has been asked to go further than it could at once. */
  #seekStart: number | undefined;
  /** Real seconds that the playhead has not yet moved for. */
  #unplayedTime = 0;
  /** The requests under way, the tick that the last one asks for, and the tick that the buffer started to fill from. */
  readonly #prefetch = { count: 0, goal: 0, start: 0 };
  /** Why the world cannot go past the last snapshot in the buffer. */
  #failure: string | undefined;
  /** While the picture stands in for that of an edited world: when to have that catch up, on the page's clock. */
  #catchUpTime: number | undefined;
  /** The latest preview, until the worker is free to take it. */
  #nextPreview: Sets | undefined;
  #isPreviewing = false;

  constructor(
    readonly worker: WorkerClient,
    readonly opened: Opened,
  ) {
    this.playhead = new Playhead(opened.tickRate, opened.start);
    this.#take(opened.progress);
  }

  /** The world as near to the playhead as it has got. It is the same object until something changes. */
  get snapshot(): Snapshot {
    return this.#buffer.current;
  }

  /** How much of a long seek is done, from 0 to 1; `undefined` if there is none. */
  get seekProgress(): number | undefined {
    const [from, to] = [this.#seekStart, this.playhead.tick];
    if (from === undefined) return undefined;
    return to > from ? Math.min((this.reached - from) / (to - from), 1) : 0;
  }

  /** Whether `snapshot` is exactly what the document gives at the playhead. */
  get isSettled(): boolean {
    return (
      this.#pendingEdits.size === 0 && this.#catchUpTime === undefined && this.snapshot.tick === this.playhead.tick
    );
  }

  get hasUnsavedChanges(): boolean {
    return this.#pendingEdits.size > 0 || (this.edits.undoCount > 0 && this.edits.revision !== this.#savedRevision);
  }

  /**
   * Moves the playhead by `elapsed` real seconds. In playback, `snapshot` follows at once, from the buffer. The promise
   * resolves when the worker has answered what this call asked of it, and rejects if the simulation has stopped.
   */
  async update(elapsed: number): Promise<void> {
    const { playhead } = this;
    const buffer = this.#buffer;
    if (this.#isHeld) return;
    this.#unplayedTime =
      this.#seekStart === undefined && playhead.direction < 0 ? this.#unplayedTime + elapsed : elapsed;
    if (this.#isSeeking) return;
    const isStale = this.#catchUpTime !== undefined;
    if (!isStale && buffer.spans(playhead.tick)) playhead.advance(this.#unplayedTime, this.#maxTicks(elapsed));
    this.#unplayedTime = 0;
    try {
      if (isStale || !(this.#isPlayingForwards ? buffer.spans(playhead.tick) : buffer.has(playhead.tick)))
        await this.#seek();
      if (this.#isHeld || !buffer.spans(playhead.tick)) return;
      buffer.show(playhead.position);
      if (!this.#isPlayingForwards) return;
      if (this.#failure !== undefined && playhead.tick === buffer.lastTick) throw new Error(this.#failure);
      await Promise.all(Array.from({ length: maxPrefetches }, () => this.#fillBuffer(elapsed)));
    } catch (error) {
      playhead.stopAt(this.snapshot.tick);
      throw error;
    }
  }

  /** Brings `snapshot` to the playhead without waiting for further edits. It rejects if the simulation has stopped. */
  async catchUp(): Promise<void> {
    if (this.#catchUpTime !== undefined) this.#catchUpTime = 0;
    // Another call of `update` may be in the middle of a seek.
    for (await this.update(0); !this.isSettled; await this.update(0)) await new Promise((next) => setTimeout(next));
  }

  /** The tick that an edit is made at. That is the playhead's, but a long seek is ended where it has got to. */
  tickToEdit(): number {
    const { playhead, snapshot } = this;
    const isFarOff = Math.abs(playhead.tick - snapshot.tick) > longestWait * playhead.tickRate;
    if (isFarOff && this.#seekStart !== undefined) playhead.seek(snapshot.tick);
    return playhead.tick;
  }

  /** Changes a replay at the playhead, and gives the entity changed or made; none if a ray met no surface. */
  async change(change: Change, joinsLast = false): Promise<number | undefined> {
    return (await this.#edit(this.worker.ask('change', this.tickToEdit(), change, joinsLast))).id;
  }

  /** Has a scene's world follow a draft. One that does not load is refused. */
  async revise(draft: Draft): Promise<void> {
    this.#sendPreview();
    await this.#edit(this.worker.ask('revise', this.playhead.tick, draft));
  }

  /** Shows changes to a scene at the playhead until the next `revise`. If the worker is busy, only the latest are sent. */
  preview(sets: Sets): void {
    if (this.opened.text === undefined) return;
    this.#nextPreview = sets;
    if (!this.#isPreviewing) this.#sendPreview();
  }

  /** Undoes or redoes a change, and pauses at its time. */
  async moveInUndoStack(direction: 'undo' | 'redo'): Promise<void> {
    const { branch } = await this.#edit(this.worker.ask(direction));
    this.playhead.stopAt(branch?.from ?? this.reached);
  }

  /** Resolves when the changes that are on their way have been made, and rejects if one is refused. */
  async finishEdits(): Promise<void> {
    await Promise.all(this.#pendingEdits);
  }

  async save(kind: SavedKind, draft?: Draft): Promise<Saved> {
    const saved = await this.worker.ask('save', kind, draft);
    if (saved.losses.length === 0) this.#savedRevision = this.edits.revision;
    return saved;
  }

  /** Whether the world is to be left alone: an edit is on its way, or another is likely to follow. */
  get #isHeld(): boolean {
    const { direction, tick } = this.playhead;
    const isResting = !direction && tick === this.snapshot.tick && performance.now() < (this.#catchUpTime ?? 0);
    return isResting || this.#pendingEdits.size > 0;
  }

  async #sendPreview(): Promise<void> {
    const sets = this.#nextPreview;
    if (!sets) return;
    [this.#nextPreview, this.#isPreviewing] = [undefined, true];
    // What is wrong with a value is said when it is entered.
    await this.#edit(this.worker.ask('preview', this.playhead.tick, sets)).catch(() => undefined);
    this.#isPreviewing = false;
    this.#sendPreview();
  }

  get #isPlayingForwards(): boolean {
    return this.playhead.direction > 0 && !this.playhead.isScrubbing;
  }

  /** How far the playhead may move in this frame, in ticks. */
  #maxTicks(elapsed: number): number {
    if (!this.#isPlayingForwards) return Infinity;
    const { lastTick } = this.#buffer;
    const isComplete = lastTick >= this.playhead.end || this.#failure !== undefined;
    return (lastTick - this.playhead.position) * (isComplete ? 1 : Math.min(elapsed / lowBuffer, 1));
  }

  /** Asks for snapshots, one after another, until the buffer reaches far enough ahead of the playhead. */
  async #fillBuffer(elapsed: number): Promise<void> {
    const [playhead, prefetch, buffer] = [this.playhead, this.#prefetch, this.#buffer];
    const ticksPerSecond = playhead.speed * playhead.tickRate;
    const ticksAhead = Math.ceil(ticksPerSecond * Math.max(lookAhead, Math.min(3 * elapsed, 1))) + 1;
    while (
      this.#isPlayingForwards &&
      !this.#isSeeking &&
      this.#pendingEdits.size === 0 &&
      this.#catchUpTime === undefined
    ) {
      const from = prefetch.count > 0 ? prefetch.goal : buffer.lastTick;
      const limit = Math.min(playhead.tick + ticksAhead, playhead.end);
      if (from >= limit || prefetch.count >= maxPrefetches || this.#failure !== undefined) return;
      // A buffer that has only just started to fill is no sign that the worker is behind.
      const frames = from < prefetch.start + ticksAhead ? 1 : maxFramesPerSnapshot;
      prefetch.goal = Math.min(from + Math.ceil((frames * ticksPerSecond) / frameRate), limit);
      prefetch.count++;
      const progress = await this.worker.ask('reach', prefetch.goal, buffer.lastTick).finally(() => prefetch.count--);
      this.#take(progress, true);
    }
  }

  /** Resolves when the buffer has the playhead's tick. Meanwhile it shows each snapshot that is nearer to it. */
  async #seek(): Promise<void> {
    const { playhead } = this;
    this.#isSeeking = true;
    try {
      while (!this.#isHeld && (this.#catchUpTime !== undefined || !this.#buffer.has(playhead.tick))) {
        const { tick } = playhead;
        // A picture that only stands in counts as half a tick off, so that the true one of its tick takes its place.
        const progress = await this.worker.ask(
          'reach',
          tick,
          this.snapshot.tick + (this.#catchUpTime === undefined ? 0 : 0.5),
        );
        const wentBack = progress.tick < this.reached;
        this.#take(progress);
        if (progress.failure !== undefined) throw new Error(progress.failure);
        if (this.reached === tick) this.#seekStart = undefined;
        else if (wentBack || this.#seekStart === undefined) this.#seekStart = this.reached;
      }
    } finally {
      this.#seekStart = undefined;
      this.#isSeeking = false;
    }
  }

  async #edit<Reply extends Progress>(request: Promise<Reply>): Promise<Reply> {
    this.#pendingEdits.add(request);
    try {
      const progress = await request;
      this.#take(progress);
      return progress;
    } finally {
      this.#pendingEdits.delete(request);
    }
  }

  #take(progress: Progress, isPrefetch = false): void {
    const { tick, recorded, marks, snapshot, branch, skipped, failure, catchUpDelay, adjustments } = progress;
    if (catchUpDelay !== undefined) this.#catchUpTime = performance.now() + catchUpDelay;
    else if (snapshot) this.#catchUpTime = undefined;
    this.adjustments = adjustments ?? this.adjustments;
    this.reached = tick;
    this.recorded = recorded;
    this.#failure = failure;
    if (snapshot && isPrefetch) this.#buffer.append(this.#receive(snapshot));
    else if (snapshot) {
      this.#buffer.reset(this.#receive(snapshot));
      this.#prefetch.start = tick;
    }
    if (branch) {
      this.marks.branch(branch.from, branch.marks);
      this.playhead.end = branch.end;
      if (this.playhead.tick > branch.end) this.playhead.seek(branch.end);
      this.edits = branch.edits ?? this.edits;
    }
    this.marks.add(marks);
    if (skipped.length > 0) this.onSkipped?.(skipped);
  }
}
