import { createPlayer, createSnapshotSender, type Model, type Player, type RecordedCall, type World } from 'reprise';
import { frameScene } from '../../scene/framing.ts';
import { type OpenAccelerator, Stepper } from '../../scene/stepper.ts';
import { baseName } from '../file-kinds.ts';
import type { Change, Mark, Opened, Progress, SkippedCall, Source } from '../protocol.ts';
import { actions, placeModel } from './actions.ts';
import { Document } from './document.ts';
import type { LoadedFile } from './loading.ts';
import { plannedMarks } from './planned-marks.ts';
import { contentOf } from './scene-files.ts';

/** How many seconds the timeline goes on for after the last change, so that its result can be watched. */
const secondsAfterChange = 10;
/** A move of up to this many ticks counts as playback, and a longer one as a seek. */
const longestPlaybackStep = 16;

/** Is asked after each tick of work whether to go on. */
type KeepGoing = () => boolean;

/** One open file in the worker, as the page drives it. */
export class Session {
  readonly document: Document;
  readonly #send = createSnapshotSender();
  readonly #unchangedEnd: number;
  /** What moves the document's world. Editing a replay changes which world that is. */
  #playback: { readonly player: Player; readonly stepper: Stepper };
  readonly #reportedSkips = new WeakSet<SkippedCall>();
  #recorded: number;

  constructor(
    file: LoadedFile,
    private readonly openAccelerator: OpenAccelerator,
  ) {
    const { duration, tickRate, recording } = file.world;
    this.document = new Document(file);
    this.#playback = this.#createPlayback();
    this.#recorded = recording.lastTick;
    this.#unchangedEnd = recording.lastTick || Math.round(duration * tickRate);
  }

  /** The last tick of the timeline. */
  get end(): number {
    const { lastEditTick = -Infinity, world } = this.document;
    return Math.max(this.#unchangedEnd, lastEditTick + Math.round(secondsAfterChange * world.tickRate));
  }

  async describe(aspect: number): Promise<Opened> {
    const { world, scene, notices } = this.document.file;
    const start = world.tick;
    const framing = frameScene(world, scene, aspect);
    const marks = this.#eventMarks();
    const progress = this.#withBranch(start, this.#progress(marks, true));
    await this.#playback.stepper.accelerateLargeFloods();
    // The first tick builds colliders and river beds, which can take a second. Playback should not open with that stall.
    await this.simulate(Math.min(start + 1, this.end), this.#collectingMarks(marks));
    const components = world.components.map(({ name, description, fields }) => ({ name, description, fields }));
    return { tickRate: world.tickRate, start, components, framing, notices, progress };
  }

  /** Goes towards a tick from the nearest keyframe before it. `shown` is the tick of the page's nearest snapshot. */
  async reach(goal: number, shown: number, keepGoing: KeepGoing): Promise<Progress> {
    const { world } = this.document;
    const marks: Mark[] = [];
    const isReverse = goal < shown && goal >= shown - longestPlaybackStep;
    const failure = await this.simulate(goal, this.#collectingMarks(marks, keepGoing), isReverse);
    // Playing backwards passes through a keyframe for every picture, and that must not show.
    const isNearer = Math.abs(goal - world.tick) < Math.abs(goal - shown);
    return { ...this.#progress(marks, isNearer || failure !== undefined), failure };
  }

  /** Moves the world towards a tick, and makes the edits on the way. Returns why it could not go on, if it could not. */
  async simulate(goal: number, keepGoing: KeepGoing = () => true, isReverse = false): Promise<string | undefined> {
    const { world } = this.document;
    const { player, stepper } = this.#playback;
    const afterTick = (): boolean => {
      this.document.applyDueEdits();
      return keepGoing();
    };
    // In reverse, the player keeps the ticks on its way, which are the next to be asked for.
    player.speed = isReverse ? -1 : 1;
    try {
      // Playback takes no short cut through a keyframe, and so misses no event.
      if (isReverse || goal <= world.tick || goal > world.tick + longestPlaybackStep) player.seek(goal);
      // A flood that needs a GPU is too large to keep those ticks of.
      if (isReverse && !stepper.isAccelerated) player.catchUp(afterTick);
      else
        while (world.tick < goal) {
          await stepper.advance();
          if (!afterTick()) break;
        }
    } catch (error) {
      return (error as Error).message;
    }
    return undefined;
  }

  /** Makes one keyframe just behind the world's tick, so that scrubbing back is quick. True when none is missing. */
  prepare(): boolean {
    return this.#playback.player.prepare(() => false);
  }

  /** Adds an edit at a tick, and keeps those after it. One that is refused leaves the history as it was. */
  async change(tick: number, change: Change): Promise<Progress & { id?: number }> {
    const marks: Mark[] = [];
    await this.simulate(tick, this.#collectingMarks(marks));
    const id = await this.document.add((world) => this.#callFor(change, world));
    if (id === undefined) return this.#progress(marks, true);
    await this.#followDocument();
    const progress = this.#progress([...marks, ...this.#eventMarks()], true);
    return { ...this.#withBranch(progress.tick, progress), id };
  }

  /** Undoes or redoes an edit, and sets off for its tick. */
  async moveInUndoStack(direction: 'undo' | 'redo', keepGoing: KeepGoing): Promise<Progress> {
    const tick = this.document[direction]();
    await this.#followDocument();
    return this.#withBranch(tick, await this.reach(tick, -Infinity, keepGoing));
  }

  #createPlayback(): { player: Player; stepper: Stepper } {
    const { world } = this.document;
    return { player: createPlayer(world as never, { live: true }), stepper: new Stepper(world, this.openAccelerator) };
  }

  async #followDocument(): Promise<void> {
    const { world } = this.document;
    this.#recorded = world.recording.lastTick;
    if (world === this.#playback.stepper.world) return;
    this.#playback = this.#createPlayback();
    await this.#playback.stepper.accelerateLargeFloods();
  }

  async #callFor(change: Change, world: World): Promise<RecordedCall | undefined> {
    const { tick } = world;
    if (change.kind === 'set' || change.kind === 'remove') return { ...change, tick };
    const make =
      change.kind === 'tool'
        ? actions[change.tool].sizes[change.size]
        : placeModel(baseName(change.source.name), await this.#loadModel(change.source, world));
    const entity = make(world, change.ray);
    // The world gives a spawn its id each time that the call is made.
    return entity && ({ kind: 'spawn', tick, id: 0, entity } as RecordedCall);
  }

  async #loadModel(source: Required<Source>, world: World): Promise<Model> {
    const src = baseName(source.name);
    const bytes = new Uint8Array(await contentOf(source).arrayBuffer());
    return (await this.document.file.files.adding(src, bytes, source.files, () => world.load(src, bytes))) as Model;
  }

  #collectingMarks(marks: Mark[], keepGoing: KeepGoing = () => true): KeepGoing {
    return () => {
      marks.push(...this.#eventMarks());
      return keepGoing();
    };
  }

  #eventMarks(): Mark[] {
    const { tick, events } = this.document.world;
    return Array.from(new Set(events.map(({ type }) => type)), (kind) => ({ tick, kind }));
  }

  #progress(marks: readonly Mark[], sendsSnapshot: boolean): Progress {
    const { world } = this.document;
    const skipped = this.document.skipped.filter((skip) => !this.#reportedSkips.has(skip));
    for (const skip of skipped) this.#reportedSkips.add(skip);
    this.#recorded = Math.max(this.#recorded, world.tick);
    const snapshot = sendsSnapshot ? this.#send(world.snapshot()) : undefined;
    return { tick: world.tick, recorded: this.#recorded, marks, skipped, snapshot };
  }

  #withBranch(from: number, progress: Progress): Progress {
    const { file, calls, world, state } = this.document;
    const marks = plannedMarks(file.scene, calls, world.tickRate);
    return { ...progress, branch: { from, end: this.end, marks, edits: state } };
  }
}
