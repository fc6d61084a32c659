import { parseSceneText, RepriseError, readSnapshot, type Vec3 } from 'reprise';
import { roleOfFile, sourcesAmong } from '../file-kinds.ts';
import { type Plain, rewriteJson } from '../json-text.ts';
import { rounded } from '../json-values.ts';
import type { LiveScene } from '../live-scene.ts';
import { type Draft, type DraftFiles, type DroppedFile, differingFiles, type Ray } from '../protocol.ts';
import type { Grip, Motion } from './dragging.ts';
import { fieldChanges, importOf, placeImport } from './file-edits.ts';
import { Level } from './level.ts';
import { add, changeAtTick, remove, type Sets, type Step, setFromBirth } from './level-edits.ts';
import { candidatesOf, type PaletteEntry } from './palette.ts';

/** One entry of the undo stack. */
interface Revision extends Draft {
  readonly level: Level;
  /** What was chosen just before the edit that made it, and just after. */
  readonly selectedBefore: readonly number[];
  readonly selected: readonly number[];
}

export type Edit = (level: Level) => Step | Promise<Step>;

const isSameDraft = (a: Draft, b: Draft): boolean => a.text === b.text && differingFiles(a.files, b.files).length === 0;

/**
 * Edits what is open. A scene's document is its text and its changed files, and the worker follows each revision of
 * those. A replay has no text, so each edit to one is a recorded call at the playhead.
 */
export class Editor {
  /** The keys of the chosen items, or the ids of entities that the simulation made. The last is the one inspected. */
  selected: readonly number[] = [];
  /** Changes files for the eye alone, as muting a layer does. Call `refresh` when what it gives has changed. */
  audition: (files: DraftFiles) => DraftFiles = (files) => files;
  /** Rises whenever an edit has been made or refused, so that a panel knows when to redraw. */
  version = 0;
  #isAtTime = false;
  #revisions: Revision[] = [];
  #position = 0;
  #saved: Draft | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #waiting = 0;
  #lastTrial: Edit | undefined;
  #shownFiles: DraftFiles = {};

  constructor(readonly scene: LiveScene) {
    const { text, components, tickRate } = scene.opened;
    if (text === undefined) return;
    const level = new Level(parseSceneText({ file: '', text }) as Plain, components, tickRate);
    this.#revisions = [{ text, files: {}, level, selectedBefore: [], selected: [] }];
    [this.#saved] = this.#revisions;
  }

  /** A replay has none. */
  get level(): Level | undefined {
    return this.#revisions[this.#position]?.level;
  }

  get draft(): Draft | undefined {
    const revision = this.#revisions.at(this.#position);
    return revision && { text: revision.text, files: revision.files };
  }

  /** The files of the revision or the trial that is showing. */
  get shownFiles(): DraftFiles {
    return this.#shownFiles;
  }

  /** Whether an edit is a change at the playhead, and not one from the entity's birth. */
  get isAtTime(): boolean {
    return this.#isAtTime || !this.level;
  }

  set isAtTime(isAtTime: boolean) {
    if (!isAtTime) this.requireLevel();
    this.#isAtTime = isAtTime;
  }

  get canUndo(): boolean {
    return this.#position + this.scene.edits.undoCount > 0;
  }

  get canRedo(): boolean {
    return this.#position + 1 < this.#revisions.length || this.scene.edits.redoCount > 0;
  }

  get hasUnsavedChanges(): boolean {
    const { draft } = this;
    return draft ? this.#waiting > 0 || !isSameDraft(draft, this.#saved as Draft) : this.scene.hasUnsavedChanges;
  }

  get isBusy(): boolean {
    return this.#waiting > 0;
  }

  /** Notes that a draft has been saved, or with no text, only some of its files. */
  markSaved({ text, files }: Partial<Draft> & Pick<Draft, 'files'>): void {
    const saved = this.#saved as Draft;
    this.#saved = text === undefined ? { ...saved, files: { ...saved.files, ...files } } : { text, files };
  }

  requireLevel(): Level {
    if (this.level) return this.level;
    throw new RepriseError('A replay takes only changes at a time. Save it as a scene, and open that, to do this.');
  }

  /** Makes an edit once those before it are done. One that is refused changes nothing. */
  apply(edit: Edit): Promise<void> {
    this.#lastTrial = undefined;
    return this.#inTurn(async () => {
      const revision = await this.#showEdit(edit);
      this.selected = revision.selected;
      if (!isSameDraft(revision, this.#revisions[this.#position]))
        this.#revisions.splice(++this.#position, Infinity, revision);
    });
  }

  /** Shows what an edit would do, as a drag goes on, unless a later one has come by its turn. It is not kept. */
  tryOut(edit: Edit): Promise<void> {
    this.#lastTrial = edit;
    return this.#inTurn(async () => edit === this.#lastTrial && this.#showEdit(edit));
  }

  /** Shows the present revision again, which ends a preview. */
  async refresh(): Promise<void> {
    if (this.level) await this.apply(() => ({}));
  }

  /** Resolves when the edits that are on their way have been made, and rejects if the last is refused. */
  async finishEdits(): Promise<void> {
    await Promise.all([this.#waiting > 0 && this.#queue, this.scene.finishEdits()]);
  }

  async moveInUndoStack(direction: 'undo' | 'redo'): Promise<void> {
    if (!this.level) return this.scene.moveInUndoStack(direction);
    return this.#inTurn(async () => {
      const position = this.#position + (direction === 'undo' ? -1 : 1);
      const revision = this.#revisions[position];
      if (!revision) throw new RepriseError(`There is nothing to ${direction}.`);
      await this.#show(revision);
      this.selected = direction === 'undo' ? this.#revisions[this.#position].selectedBefore : revision.selected;
      this.#position = position;
    });
  }

  /**
   * Takes over the edits of an earlier opening of the same scene, and says whether it could. It can if the scene's own
   * text is still what was last saved, and no edit to another file is waiting to be saved.
   */
  async resume(old: Editor): Promise<boolean> {
    await old.finishEdits().catch(() => undefined);
    const [level, saved, draft] = [this.level, old.#saved, old.draft];
    if (!level || !saved || !draft || this.draft?.text !== saved.text) return false;
    if (differingFiles(saved.files, draft.files).length > 0) return false;
    const isLoaded = await this.#show({ text: draft.text, files: {} }).then(
      () => true,
      () => false,
    );
    if (!isLoaded || old.draft?.text !== draft.text) return false;
    const { components, tickRate } = level;
    this.#revisions = old.#revisions.map((one) => ({
      ...one,
      files: {},
      level: new Level(one.level.scene, components, tickRate),
    }));
    this.#position = old.#position;
    return true;
  }

  /** Changes entities, or entries of the timeline. The change shows at the playhead while the world catches up. */
  async set(sets: Sets): Promise<void> {
    if (!this.level) return this.#changeEach(sets.map(([id, changes]) => ({ kind: 'set', id, changes })));
    this.preview(sets);
    return this.apply((level) => this.#setting(level, sets));
  }

  /** Gives a field a file: one that the scene names, a preset, or one that has been picked. */
  setFile(id: number, component: string, key: string, source: string | readonly DroppedFile[]): Promise<void> {
    return this.apply(async (level) => {
      const { src, files } =
        typeof source === 'string' ? { src: source, files: {} } : await importOf(level, source, true);
      return { ...this.#setting(level, [[id, fieldChanges(component, key, src)]]), files };
    });
  }

  /** Shows changes at the playhead, without making them. `set` or `refresh` must follow. */
  preview(sets: Sets): void {
    this.scene.preview(sets.filter(([id]) => id > 0));
  }

  /** Moves, turns or scales what a grip holds. */
  async move(grip: Grip, motion: Motion): Promise<void> {
    const now = grip.now(motion);
    if (this.isAtTime && now.length === 0) throw new RepriseError('It is not there at this time.');
    if (this.isAtTime) return this.set(now);
    this.preview(now);
    await this.apply((level) => setFromBirth(level, grip.fromBirth(motion, level)));
  }

  async removeSelected(): Promise<void> {
    const ids = this.selected;
    if (!this.level) {
      this.selected = [];
      return this.#changeEach(ids.map((id) => ({ kind: 'remove', id })));
    }
    if (!this.isAtTime || ids.some((key) => key < 0)) return this.apply((level) => remove(level, this.selected));
    return this.apply((level) => ({
      ...this.#atTime(
        level,
        ids.map((id) => [id, null]),
      ),
      selected: [],
    }));
  }

  removeEvent(key: number): Promise<void> {
    return this.apply((level) => remove(level, [key]));
  }

  /** Uses a tool along a ray, at the playhead, and says whether the ray met a surface. */
  async useTool(tool: string, size: string, ray: Ray): Promise<boolean> {
    if (!this.level) return Boolean(await this.scene.change({ kind: 'tool', tool, size, ray }));
    let entity: Plain | undefined;
    await this.apply(async (level) => {
      const tick = this.scene.tickToEdit();
      entity = await this.scene.worker.ask('aimTool', tick, tool, size, ray);
      return entity ? { ...add(level, rounded(entity), tick), selected: undefined } : {};
    });
    return entity !== undefined;
  }

  /**
   * Adds an entry of the palette where a ray lands, or if it needs other entities, on those that are chosen.
   * `picked` is for its `fileField`.
   */
  async addFromPalette(given: PaletteEntry, ray: Ray, picked?: readonly DroppedFile[]): Promise<void> {
    const file = picked && (await importOf(this.requireLevel(), picked, true));
    const entry = { ...given, fields: { ...given.fields, ...(file && { [given.fileField as string]: file.src }) } };
    const point = await this.pointAlong(ray);
    const tick = entry.isEvent || this.isAtTime ? this.scene.playhead.tick : undefined;
    const chosen = this.selected.filter((key) => key > 0 && this.level?.item(key));
    const edits = candidatesOf(entry, point, chosen).map(
      (entity): Edit =>
        (level) =>
          add(level, entity, tick),
    );
    const onChosen = chosen.map((id) => [id, { [entry.component.name]: entry.fields }] as const);
    if (onChosen.length > 0) edits.push((level) => this.#setting(level, onChosen));
    let refusal: unknown;
    for (const edit of edits) {
      try {
        return await this.apply(async (level) => ({ ...(await edit(level)), files: file?.files }));
      } catch (error) {
        refusal ??= error;
      }
    }
    throw refusal;
  }

  /** The surface that a ray meets, or else the point 10 m along it. */
  async pointAlong(ray: Ray): Promise<Vec3> {
    const hit = await this.scene.worker.ask('aim', this.scene.tickToEdit(), ray);
    return hit?.point ?? (ray.origin.map((part, axis) => part + 10 * ray.direction[axis]) as Vec3);
  }

  /**
   * Takes in files that were dropped along a ray, and says what became of them. With `needsSurface`, a new model or
   * effect that lands on none is left out, and nothing is said.
   */
  async importFiles(
    dropped: readonly DroppedFile[],
    ray: Ray | undefined,
    needsSurface = true,
  ): Promise<string | undefined> {
    const { scene } = this;
    if (!this.level) {
      const [source] = await sourcesAmong(dropped);
      const id = ray && roleOfFile(source.name) === 'model' && (await scene.change({ kind: 'model', source, ray }));
      if (id) this.selected = [id];
      return id ? `Added ${source.name}.` : undefined;
    }
    let report: string | undefined;
    await this.apply(async (level) => {
      const file = await importOf(level, dropped);
      const { src, role, files, isNewExport } = file;
      const tick = scene.tickToEdit();
      const hit = ray && (await scene.worker.ask('aim', tick, ray));
      if (needsSurface && !hit && !isNewExport && (role === 'model' || role === 'effect')) return {};
      const base: Vec3 =
        role === 'model' && !isNewExport ? await scene.worker.ask('measureBase', src, files) : [0, 0, 0];
      const target = hit && level.item(hit.entity);
      const isChosen = this.selected.includes(target?.key ?? 0);
      const isEvent = this.isAtTime || role === 'effect';
      report = isNewExport ? `Took the new ${src} wherever the scene uses it.` : `Added ${src}.`;
      return placeImport(level, file, { target, isChosen, point: hit?.point, base, tick: isEvent ? tick : undefined });
    });
    return report;
  }

  #setting(level: Level, sets: Sets): Step {
    return this.isAtTime && sets.every(([id]) => id > 0) ? this.#atTime(level, sets) : setFromBirth(level, sets);
  }

  #atTime(level: Level, sets: Parameters<typeof changeAtTick>[2]): Step {
    const reader = readSnapshot(this.scene.snapshot);
    if (sets.some(([id]) => !reader.has(id))) throw new RepriseError('It is not there at this time.');
    return changeAtTick(level, this.scene.tickToEdit(), sets, (id) => reader.nameOf(id));
  }

  /** Several changes to a replay are undone as one. */
  async #changeEach(changes: Parameters<LiveScene['change']>[0][]): Promise<void> {
    try {
      for (const [index, change] of changes.entries()) await this.scene.change(change, index > 0);
    } finally {
      this.version++;
    }
  }

  /** Shows what an edit gives. What is chosen is read only after that, since the user may choose again meanwhile. */
  async #showEdit(edit: Edit): Promise<Revision> {
    const old = this.requireLevel();
    const { text, files } = this.#revisions[this.#position];
    const step = await edit(old);
    const { level, keys } =
      step.items || step.header ? old.withItems(step.items ?? old.items, step.header) : { level: old };
    const draft = { text: rewriteJson(text, old.scene, level.scene), files: { ...files, ...step.files } };
    await this.#show(draft);
    const follow = (key: number): number | never[] => keys?.get(key) ?? (keys && old.item(key) ? [] : key);
    return {
      ...draft,
      level,
      selectedBefore: this.selected,
      selected: (step.selected ?? this.selected).flatMap(follow),
    };
  }

  async #show({ text, files }: Draft): Promise<void> {
    await this.scene.revise({ text, files: this.audition(files) });
    this.#shownFiles = files;
  }

  #inTurn(work: () => Promise<unknown>): Promise<void> {
    const run = async (): Promise<void> => {
      try {
        await work();
      } catch (error) {
        // A preview of the refused edit may still be showing.
        if (this.level) await this.#show(this.#revisions[this.#position]);
        throw error;
      } finally {
        this.#waiting--;
        this.version++;
      }
    };
    this.#waiting++;
    const done = this.#queue.then(run, run);
    this.#queue = done;
    return done;
  }
}
