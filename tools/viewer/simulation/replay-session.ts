import type { Model, RecordedCall, World } from 'reprise';
import { baseName } from '../file-kinds.ts';
import type { Change, Mark, Progress, Source } from '../protocol.ts';
import { actions, placeModel } from './actions.ts';
import type { ReplayDocument } from './replay-document.ts';
import { contentOf } from './scene-files.ts';
import { type KeepGoing, Session } from './session.ts';

/** An open replay, to which the page adds calls. */
export class ReplaySession extends Session<ReplayDocument> {
  /** Adds an edit at a tick, and keeps those after it. One that is refused leaves the history as it was. */
  async change(tick: number, change: Change, joinsLast: boolean): Promise<Progress & { id?: number }> {
    const marks: Mark[] = [];
    await this.simulate(tick, this.collectingMarks(marks));
    const id = await this.document.add((world) => this.#callFor(change, world), joinsLast);
    if (id === undefined) return this.progress(marks, this.document.world);
    await this.followDocument();
    const progress = this.progress([...marks, ...this.eventMarks()], this.document.world);
    return { ...this.withBranch(progress.tick, progress), id };
  }

  /** Undoes or redoes an edit, and sets off for its tick. */
  async moveInUndoStack(direction: 'undo' | 'redo', keepGoing: KeepGoing): Promise<Progress> {
    const tick = this.document[direction]();
    await this.followDocument();
    return this.withBranch(tick, await this.reach(tick, -Infinity, keepGoing));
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
}
