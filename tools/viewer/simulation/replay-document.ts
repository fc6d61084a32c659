import { type RecordedCall, RepriseError, type Scene, type World } from 'reprise';
import type { EditState, SkippedCall } from '../protocol.ts';
import { type Edit, EditedWorld, inCallOrder } from './edited-world.ts';
import type { LoadedFile } from './loading.ts';
import { recordedEdits } from './recorded-edits.ts';

/** One entry of the undo stack. It holds no state of the world, so the stack needs no limit. */
interface Revision {
  readonly serial: number;
  /** The user's edits, in the order of their ticks. */
  readonly edits: readonly Edit[];
  /** The first tick at which it differs from the revision before. */
  readonly tick: number;
}

/** How many seconds the timeline goes on for after the last change, so that its result can be watched. */
const secondsAfterChange = 10;

/** An open replay and the user's edits to it, with undo and redo. The world is derived from the two. */
export class ReplayDocument {
  readonly #unchangedEnd: number;
  readonly #recorded: readonly Edit[];
  readonly #revisions: Revision[] = [{ serial: 0, edits: [], tick: 0 }];
  #position = 0;
  #lastSerial = 0;
  /** There is none until the first edit, which is done on a second world. */
  #edited: EditedWorld | undefined;
  #scratch: World | undefined;

  constructor(readonly file: LoadedFile) {
    this.#recorded = recordedEdits(file.world, () => this.#scratch as World);
    const { duration, tickRate, recording } = file.world;
    this.#unchangedEnd = recording.lastTick || Math.round(duration * tickRate);
  }

  get world(): World {
    return this.#active?.world ?? this.file.world;
  }

  get scene(): Scene {
    return this.file.scene;
  }

  /** The last tick of the timeline. */
  get end(): number {
    const lastEditTick = this.#revision.edits.at(-1)?.call.tick ?? -Infinity;
    return Math.max(this.#unchangedEnd, lastEditTick + Math.round(secondsAfterChange * this.world.tickRate));
  }

  /** Every call of the edited history, including those that the simulation has yet to come to. */
  get calls(): RecordedCall[] {
    return this.#withRecorded(this.#revision.edits).map(({ call }) => call);
  }

  /** The calls that have been refused so far, since an earlier edit took away what they need. */
  get skipped(): SkippedCall[] {
    return [...(this.#active?.skipped.values() ?? [])];
  }

  get state(): EditState {
    const undoCount = this.#position;
    return { revision: this.#revision.serial, undoCount, redoCount: this.#revisions.length - 1 - undoCount };
  }

  /** Call this after every step of the world. */
  applyDueEdits(): void {
    this.#active?.applyDueEdits();
  }

  /**
   * Adds the call that `makeCall` gives, if any, at the world's tick. With `joinsLast`, one undo takes back both it and
   * the call before. Returns the entity changed or made.
   */
  async add(
    makeCall: (world: World) => Promise<RecordedCall | undefined>,
    joinsLast: boolean,
  ): Promise<number | undefined> {
    const edited = this.#active ?? (await this.#copyReplay());
    try {
      const call = await makeCall(edited.world);
      if (!call) return undefined;
      const { edit, id } = edited.insert(call);
      const edits = [...this.#revision.edits, edit].sort(inCallOrder);
      if (!joinsLast) this.#position++;
      this.#revisions.splice(this.#position, Infinity, { serial: ++this.#lastSerial, edits, tick: call.tick });
      if (edited !== this.#edited) this.#edited?.world.dispose();
      this.#edited = edited;
      return id;
    } finally {
      if (edited !== this.#edited) edited.world.dispose();
    }
  }

  /** Returns the first tick that has changed. */
  undo(): number {
    if (this.state.undoCount === 0) throw new RepriseError('There is nothing to undo.');
    return this.#moveTo(this.#position - 1);
  }

  /** Returns the first tick that has changed. */
  redo(): number {
    if (this.state.redoCount === 0) throw new RepriseError('There is nothing to redo.');
    return this.#moveTo(this.#position + 1);
  }

  get #revision(): Revision {
    return this.#revisions[this.#position];
  }

  /** A replay with no edits is shown from its own world, which still has every stored keyframe. */
  get #active(): EditedWorld | undefined {
    return this.#position === 0 ? undefined : this.#edited;
  }

  #moveTo(position: number): number {
    const { tick } = this.#revisions[Math.max(position, this.#position)];
    this.#edited?.replaceEdits(this.#withRecorded(this.#revisions[position].edits), tick);
    this.#position = position;
    return tick;
  }

  #withRecorded(edits: readonly Edit[]): Edit[] {
    return [...this.#recorded, ...edits].sort(inCallOrder);
  }

  async #copyReplay(): Promise<EditedWorld> {
    const { world, game, reopenReplay } = this.file as Required<LoadedFile>;
    this.#scratch ??= await reopenReplay();
    const copy = new EditedWorld(await reopenReplay(), game.features.commands, this.#recorded);
    copy.world.seek(world.tick);
    return copy;
  }
}
