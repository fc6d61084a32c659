import {
  type Checkpoint,
  createPlayer,
  createSnapshotSender,
  type Model,
  type Player,
  RepriseError,
  type World,
} from 'reprise';
import { frameScene } from '../../scene/framing.ts';
import { Stepper } from '../../scene/stepper.ts';
import { baseName } from '../file-kinds.ts';
import type { Change, Mark, Opened, Progress, Source } from '../protocol.ts';
import { openInWorker } from './accelerator.ts';
import { actions, standModel } from './actions.ts';
import type { Opening } from './opening.ts';
import { plannedMarks } from './plan.ts';
import { contentOf } from './scene-files.ts';

/** Seconds left on the timeline after a change, to watch what comes of it. */
const aftermath = 10;
/** Each change that can be undone holds a checkpoint. */
const mostUndone = 50;
/** A move of up to this many ticks is taken for playing, and any other for a seek. */
const longestWalk = 16;

/** One open world, as the page drives it. */
export class Session {
  readonly #world: World;
  readonly #player: Player;
  readonly #stepper: Stepper;
  readonly #send = createSnapshotSender();
  readonly #undoable: { readonly checkpoint: Checkpoint; readonly end: number }[] = [];
  readonly #firstEnd: number;
  #end: number;
  #recorded: number;
  #sentTick = Infinity;
  #goal = 0;

  constructor(readonly opening: Opening) {
    const { duration, tickRate, recording } = opening.world;
    this.#world = opening.world;
    this.#player = createPlayer(opening.world as never, { live: true });
    this.#stepper = new Stepper(opening.world, openInWorker);
    this.#recorded = recording.lastTick;
    this.#firstEnd = this.#end = recording.lastTick || Math.round(duration * tickRate);
  }

  /** The last tick of the timeline. */
  get end(): number {
    return this.#end;
  }

  describe(aspect: number): Opened {
    const { world, scene, notices } = this.opening;
    return {
      tickRate: world.tickRate,
      start: world.recording.firstTick,
      components: world.components.map(({ name, description, fields }) => ({ name, description, fields })),
      framing: frameScene(world, scene, aspect),
      notices,
      progress: this.#branched(),
    };
  }

  /** Goes towards a tick from the nearest keyframe before it, for as long as `hasTime` allows. */
  async reach(goal: number, hasTime: () => boolean): Promise<Progress> {
    const [world, player] = [this.#world, this.#player];
    const marks: Mark[] = [];
    const keepGoing = (): boolean => {
      marks.push(...this.#eventMarks());
      return hasTime();
    };
    // In reverse, the player keeps the ticks on its way, which are the next to be asked for.
    if (goal !== this.#goal) player.speed = goal < this.#goal && goal >= this.#goal - longestWalk ? -1 : 1;
    this.#goal = goal;
    let failure: string | undefined;
    try {
      // Playing on takes no short cut through a keyframe, and so misses no event.
      const isWalk = player.speed > 0 && goal > world.tick && goal <= world.tick + longestWalk;
      if (!isWalk) player.seek(goal);
      // A flood that needs a GPU is too large to keep those ticks of.
      if (player.speed < 0 && !this.#stepper.isAccelerated) player.catchUp(keepGoing);
      else
        while (world.tick < goal) {
          await this.#stepper.stride();
          if (!keepGoing()) break;
        }
    } catch (error) {
      failure = (error as Error).message;
    }
    // Playing backwards passes through a keyframe for every picture, and that must not show.
    const isNearer = Math.abs(goal - world.tick) < Math.abs(goal - this.#sentTick);
    return { ...this.#progress(marks, isNearer || failure !== undefined), failure };
  }

  /** Makes one keyframe just behind the playhead, so that scrubbing back is quick. True when none is missing. */
  prepare(): boolean {
    return this.#player.prepare(() => false);
  }

  /** In the past, this starts a new branch. One that is refused leaves the history as it was. */
  async change(tick: number, change: Change): Promise<Progress & { id?: number }> {
    const world = this.#world;
    const { marks } = await this.reach(tick, () => true);
    const before = { checkpoint: world.checkpoint(), end: this.#end };
    const id = await this.#apply(change);
    if (id === undefined) return this.#progress(marks, true);
    if (this.#undoable.push(before) > mostUndone) this.#undoable.shift();
    this.#end = Math.max(this.#firstEnd, world.tick + Math.round(aftermath * world.tickRate));
    this.#recorded = world.tick;
    return { ...this.#branched(marks), id };
  }

  /** Goes back to just before the last change, and ends the history there. */
  undo(): Progress {
    const before = this.#undoable.pop();
    if (!before) throw new RepriseError('There is nothing to undo.');
    this.#world.restore(before.checkpoint);
    this.#end = before.end;
    this.#recorded = this.#world.tick;
    return this.#branched();
  }

  async #apply(change: Change): Promise<number | undefined> {
    const world = this.#world;
    if (change.kind === 'set') world.set(change.id, change.changes);
    else if (change.kind === 'remove') world.remove(change.id);
    else {
      const make =
        change.kind === 'tool'
          ? actions[change.tool].sizes[change.size]
          : standModel(baseName(change.source.name), await this.#loadModel(change.source));
      const entity = make(world, change.ray);
      return entity && world.spawn(entity);
    }
    return change.id;
  }

  async #loadModel(source: Required<Source>): Promise<Model> {
    const src = baseName(source.name);
    const bytes = new Uint8Array(await contentOf(source).arrayBuffer());
    return (await this.opening.files.adding(src, bytes, source.files, () => this.#world.load(src, bytes))) as Model;
  }

  #eventMarks(): Mark[] {
    const { tick, events } = this.#world;
    return Array.from(new Set(events.map(({ type }) => type)), (kind) => ({ tick, kind }));
  }

  #progress(marks: readonly Mark[], sendsPicture: boolean): Progress {
    const { tick } = this.#world;
    this.#recorded = Math.max(this.#recorded, tick);
    if (sendsPicture) this.#sentTick = tick;
    const picture = sendsPicture ? this.#send(this.#world.snapshot()) : undefined;
    return { tick, recorded: this.#recorded, marks, picture };
  }

  #branched(marks: readonly Mark[] = []): Progress {
    const { recording, tickRate } = this.#world;
    return {
      ...this.#progress([...marks, ...this.#eventMarks()], true),
      branch: { end: this.#end, marks: plannedMarks(this.opening.scene, recording.calls, tickRate) },
    };
  }
}
