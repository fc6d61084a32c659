import { createPlayer, createSnapshotSender, type Player, type World } from 'reprise';
import { frameScene } from '../../scene/framing.ts';
import { type OpenAccelerator, Stepper } from '../../scene/stepper.ts';
import type { Mark, Opened, Progress, SkippedCall } from '../protocol.ts';
import { plannedMarks } from './planned-marks.ts';
import { ReplayDocument } from './replay-document.ts';
import type { SceneDocument } from './scene-document.ts';

/** A move of up to this many ticks counts as playback, and a longer one as a seek. */
const longestPlaybackStep = 16;

/** Is asked after each tick of work whether to go on. */
export type KeepGoing = () => boolean;

/** One open file in the worker, as the page plays it. */
export class Session<Document extends ReplayDocument | SceneDocument = ReplayDocument | SceneDocument> {
  readonly #send = createSnapshotSender();
  /** What moves the document's world. An edit may change which world that is. */
  #playback: { readonly player: Player; readonly stepper: Stepper };
  readonly #reportedSkips = new WeakSet<SkippedCall>();
  #reportedAdjustments = '';
  #recorded: number;

  constructor(
    readonly document: Document,
    private readonly openAccelerator: OpenAccelerator,
  ) {
    this.#playback = this.#createPlayback();
    this.#recorded = document.world.recording.lastTick;
  }

  async describe(aspect: number): Promise<Opened> {
    const { world, scene, notices, text, served, takenNames = [] } = this.document.file;
    const start = world.tick;
    const framing = frameScene(world, scene, aspect);
    const marks = this.eventMarks();
    const progress = this.withBranch(start, this.progress(marks, world));
    await this.#playback.stepper.accelerateLargeFloods();
    // The first tick builds colliders and river beds, which can take a second. Playback should not open with that stall.
    await this.simulate(Math.min(start + 1, this.document.end), this.collectingMarks(marks));
    const components = world.components.map(({ name, description, fields, unique }) => ({
      name,
      description,
      fields,
      unique,
    }));
    const savesBack = served?.url ? 'all' : served ? 'files' : 'nothing';
    return { tickRate: world.tickRate, start, components, framing, notices, text, savesBack, takenNames, progress };
  }

  /** Goes towards a tick from the nearest keyframe before it. `shown` is the tick of the page's nearest snapshot. */
  async reach(goal: number, shown: number, keepGoing: KeepGoing): Promise<Progress> {
    const marks: Mark[] = [];
    const isReverse = goal < shown && goal >= shown - longestPlaybackStep;
    const failure = await this.simulate(goal, this.collectingMarks(marks, keepGoing), isReverse);
    // Playing backwards passes through a keyframe for every picture, and that must not show.
    const isNearer = Math.abs(goal - this.document.world.tick) < Math.abs(goal - shown);
    return { ...this.progress(marks, isNearer || failure !== undefined ? this.document.world : undefined), failure };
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

  #createPlayback(): { player: Player; stepper: Stepper } {
    const { world } = this.document;
    return { player: createPlayer(world as never, { live: true }), stepper: new Stepper(world, this.openAccelerator) };
  }

  /** Call this after an edit. */
  protected async followDocument(): Promise<void> {
    const { world } = this.document;
    this.#recorded = world.recording.lastTick;
    if (world === this.#playback.stepper.world) return;
    this.#playback = this.#createPlayback();
    await this.#playback.stepper.accelerateLargeFloods();
  }

  protected collectingMarks(marks: Mark[], keepGoing: KeepGoing = () => true): KeepGoing {
    return () => {
      marks.push(...this.eventMarks());
      return keepGoing();
    };
  }

  protected eventMarks(): Mark[] {
    const { tick, events } = this.document.world;
    return Array.from(new Set(events.map(({ type }) => type)), (kind) => ({ tick, kind }));
  }

  /** `shown` is the world to send a snapshot of, if any. */
  protected progress(marks: readonly Mark[], shown: World | undefined): Progress {
    const { world } = this.document;
    const skipped = this.document.skipped.filter((skip) => !this.#reportedSkips.has(skip));
    for (const skip of skipped) this.#reportedSkips.add(skip);
    this.#recorded = Math.max(this.#recorded, world.tick);
    const snapshot = shown && this.#send(shown.snapshot());
    const adjustments = `${world.adjustments}` === this.#reportedAdjustments ? undefined : world.adjustments;
    this.#reportedAdjustments = `${world.adjustments}`;
    return { tick: world.tick, recorded: this.#recorded, marks, skipped, snapshot, adjustments };
  }

  protected withBranch(from: number, progress: Progress): Progress {
    const { document } = this;
    const marks = plannedMarks(document.scene, document.calls, document.world.tickRate);
    const edits = document instanceof ReplayDocument ? document.state : undefined;
    return { ...progress, branch: { from, end: document.end, marks, edits } };
  }
}
