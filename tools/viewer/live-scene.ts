import { createSnapshotReceiver, momentOf, type Snapshot, snapshotAt } from 'reprise';
import { Marks } from './marks.ts';
import { Playhead } from './playhead.ts';
import type { Change, Opened, Progress } from './protocol.ts';
import type { Remote } from './remote.ts';

/** Seconds. A change during a seek that has further to go than this ends the seek, and is made to what is showing. */
const longestWait = 2;

/** The page's picture of a world that lives in a worker, and that follows a playhead. */
export class LiveScene {
  readonly playhead: Playhead;
  readonly marks = new Marks();
  /** The tick that the world has got to. */
  reached = 0;
  /** The furthest tick of the current branch. */
  recorded = 0;
  /** How many changes the user has made and not undone. */
  changeCount = 0;
  readonly #receive = createSnapshotReceiver();
  #snapshot!: Snapshot;
  /** Where the world set out from, if it has been asked to go further than it could at once. */
  #seekStart: number | undefined;
  #isFollowing = false;
  /** Real seconds that passed while the worker was busy. */
  #owed = 0;

  constructor(
    readonly remote: Remote,
    readonly opened: Opened,
  ) {
    this.playhead = new Playhead(opened.tickRate, opened.start);
    this.#take(opened.progress);
  }

  /** The world as near to the playhead as it has got. It is the same object until something changes. */
  get snapshot(): Snapshot {
    return this.#snapshot;
  }

  /** How much of a long seek is done, from 0 to 1; `undefined` if there is none. */
  get seekProgress(): number | undefined {
    const [from, to] = [this.#seekStart, this.playhead.tick];
    if (from === undefined) return undefined;
    return to > from ? Math.min((this.reached - from) / (to - from), 1) : 0;
  }

  /** Moves the playhead by `elapsed` real seconds. Resolves when the world has followed, or at once if it is busy. */
  async update(elapsed: number): Promise<void> {
    const { playhead } = this;
    this.#owed += elapsed;
    if (this.#isFollowing) return;
    const from = playhead.position;
    if (this.reached === playhead.tick) playhead.advance(this.#owed);
    this.#owed = 0;
    this.#isFollowing = true;
    try {
      await this.#follow(playhead.direction > 0 && playhead.position > from);
    } catch (error) {
      playhead.stopAt(this.reached);
      throw error;
    } finally {
      if (this.#seekStart !== undefined) this.#owed = 0;
      this.#seekStart = undefined;
      this.#isFollowing = false;
    }
  }

  /** Makes a change at the playhead, and gives the entity changed or made; none if a ray met no surface. */
  async change(change: Change): Promise<number | undefined> {
    const { playhead, snapshot } = this;
    const isFarOff = Math.abs(playhead.tick - snapshot.tick) > longestWait * playhead.tickRate;
    if (isFarOff && this.#seekStart !== undefined) playhead.seek(snapshot.tick);
    const progress = await this.remote.ask('change', playhead.tick, change);
    this.#take(progress);
    if (progress.branch) this.changeCount++;
    return progress.id;
  }

  async undo(): Promise<void> {
    this.#take(await this.remote.ask('undo'));
    this.changeCount--;
    this.playhead.stopAt(this.reached);
  }

  async #follow(isPlayingOn: boolean): Promise<void> {
    const { playhead } = this;
    const asked = playhead.position;
    while (this.reached !== playhead.tick || this.#snapshot.tick !== this.reached) {
      const { tick } = playhead;
      const progress = await this.remote.ask('reach', tick);
      const wentBack = progress.tick < this.reached;
      this.#take(progress);
      if (progress.failure) throw new Error(progress.failure);
      if (this.reached === tick) this.#seekStart = undefined;
      // A world that cannot keep up plays slower, and owes nothing.
      else if (isPlayingOn && playhead.position === asked) playhead.seek(this.reached);
      else if (wentBack || this.#seekStart === undefined) this.#seekStart = this.reached;
    }
    const { alpha } = momentOf(playhead.position);
    if (alpha !== this.#snapshot.alpha) this.#snapshot = snapshotAt(this.#snapshot, alpha);
  }

  #take({ tick, recorded, marks, picture, branch }: Progress): void {
    this.reached = tick;
    this.recorded = recorded;
    if (picture) this.#snapshot = this.#receive(picture);
    if (branch) {
      this.marks.branch(tick, branch.marks);
      this.playhead.end = branch.end;
    }
    this.marks.add(marks);
  }
}
