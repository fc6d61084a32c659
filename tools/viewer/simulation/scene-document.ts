import { type EffectAsset, parseSceneText, type RecordedCall, type Scene, type World } from 'reprise';
import { roleOfFile } from '../file-kinds.ts';
import { type Draft, type DraftFiles, differingFiles, type SkippedCall } from '../protocol.ts';
import { DraftLoader, replaceFiles } from './draft-loader.ts';
import { type Edit, EditedWorld } from './edited-world.ts';
import { compileEffect, EffectSwapper } from './effect-swap.ts';
import type { LoadedFile } from './loading.ts';
import { addedEntries, editOf, haveSameIds } from './scene-difference.ts';
import type { Read } from './scene-files.ts';

/** What following a draft has done to the history. */
export interface Revised {
  /** The first tick that may differ; `Infinity` if none does. */
  readonly from: number;
  /** The picture from before can stay until the world has caught up. */
  readonly keepsPicture: boolean;
  /** The world to show meanwhile, if it has been given new versions of effects, and whether all that use them have. */
  readonly swapped?: { readonly world: World; readonly isComplete: boolean };
}

const defaultDuration = 10;

/**
 * A scene's world, which follows drafts of its text and files as cheaply as each allows. New entries of the timeline
 * are made as calls, a new version of an effect is swapped in, and anything else makes a new world.
 */
export class SceneDocument {
  readonly loader: DraftLoader;
  /** Its edits are all in its text. */
  readonly calls: readonly RecordedCall[] = [];
  #draft: Draft;
  #scene: Scene;
  /** The world, what it was made from, and the calls that stand for the entries added since. */
  #made: { readonly edited: EditedWorld; readonly scene: Scene; readonly files: DraftFiles; edits: readonly Edit[] };
  /** The world before, which takes previews until the new one has caught up. */
  #outgoing: World | undefined;
  /** The first tick at which the world itself has been given a preview. */
  #previewTick = Infinity;
  readonly #swapper = new EffectSwapper();
  /** The effects that have been swapped in since the world was made. */
  readonly #effects = new Map<string, EffectAsset>();

  constructor(readonly file: LoadedFile) {
    this.loader = new DraftLoader(file);
    this.#draft = { text: file.text as string, files: {} };
    this.#scene = file.scene;
    this.#made = { edited: new EditedWorld(file.world), scene: file.scene, files: {}, edits: [] };
  }

  get world(): World {
    return this.#made.edited.world;
  }

  get scene(): Scene {
    return this.#scene;
  }

  /** Reads the files of the present draft. */
  get read(): Read {
    return this.loader.reader(this.#draft.files);
  }

  /** The last tick of the timeline. */
  get end(): number {
    return Math.round((this.#scene.duration ?? defaultDuration) * this.world.tickRate);
  }

  get skipped(): SkippedCall[] {
    return [...this.#made.edited.skipped.values()];
  }

  /** The world whose picture is showing, if that is not simply the world. */
  get standIn(): World | undefined {
    return this.#outgoing ?? (this.#previewTick < Infinity ? this.world : undefined);
  }

  effect(src: string): EffectAsset | undefined {
    return this.#effects.get(src) ?? (this.loader.decoded(src) as EffectAsset | undefined);
  }

  applyDueEdits(): void {
    this.#made.edited.applyDueEdits();
  }

  /** The world that is showing, at a tick that it has reached, for changes that are only to be looked at. */
  previewAt(tick: number): World {
    const world = this.#outgoing ?? this.world;
    const goal = Math.min(tick, world.recording.lastTick);
    if (world.tick !== goal) world.seek(goal);
    if (!this.#outgoing) this.#previewTick = Math.min(this.#previewTick, goal);
    return world;
  }

  /**
   * Call this before the world is stepped. It takes back previews, or makes the world that a swap has put off, and says
   * whether there was anything to do.
   */
  async prepare(): Promise<boolean> {
    if (this.#effects.size > 0) this.#adopt(await this.loader.load(this.#scene, this.#draft.files), true);
    else if (this.#previewTick < Infinity) this.#replaceEdits(this.#made.edits);
    else return false;
    return true;
  }

  /** Call this when the page has been sent a picture of the world itself. */
  dropStandIn(): void {
    this.#outgoing?.dispose();
    this.#outgoing = undefined;
  }

  /** Follows a draft, with the playhead at `tick`. One that does not load is refused, and changes nothing. */
  async revise(draft: Draft, tick: number): Promise<Revised> {
    const changed = differingFiles(this.#draft.files, draft.files);
    const isSameText = draft.text === this.#draft.text;
    if (isSameText && changed.length === 0) return { from: this.#previewTick, keepsPicture: true };
    const swapped = isSameText ? await this.#swapEffects(draft, changed, tick) : undefined;
    this.loader.forget(changed);
    if (swapped) {
      this.#draft = draft;
      return { from: 0, keepsPicture: true, swapped };
    }
    const scene = parseSceneText({ file: 'the scene', text: draft.text }) as Scene;
    const world = await this.loader.load(scene, draft.files);
    const { tickRate } = world;
    const keepsPicture = haveSameIds(this.#scene, scene, tickRate);
    const hasSameFiles = this.#effects.size + differingFiles(this.#made.files, draft.files).length === 0;
    const added = hasSameFiles ? addedEntries(this.#made.scene, scene, tickRate) : undefined;
    [this.#draft, this.#scene] = [draft, scene];
    if (!added) {
      this.#adopt(world, keepsPicture);
      return { from: 0, keepsPicture };
    }
    world.dispose();
    for (const src of this.#filesIn({ entities: [], timeline: added })) await this.world.load(src);
    return { from: this.#replaceEdits(added.map((entry) => editOf(entry, tickRate))), keepsPicture };
  }

  /** Gives nothing unless effects are all that has changed, and their parameters, which the scene may set, have not. */
  async #swapEffects({ files }: Draft, changed: readonly string[], tick: number): Promise<Revised['swapped']> {
    const versions = [];
    for (const src of changed) {
      const last = roleOfFile(src) === 'effect' && this.effect(src);
      const next = last && (await compileEffect(src, this.file.files.base, this.loader.reader(files), last));
      if (!next || JSON.stringify(next.parameters) !== JSON.stringify(last.parameters)) return undefined;
      versions.push([src, next] as const);
    }
    const world = this.previewAt(tick);
    const timeline = this.#scene.timeline?.filter(({ time }) => Math.round(time * world.tickRate) <= tick);
    const uses = this.#filesIn({ ...this.#scene, timeline }).filter((src) => changed.includes(src));
    const count = versions.reduce((sum, [src, effect]) => sum + this.#swapper.swap(world, src, effect), 0);
    for (const [src, effect] of versions) this.#effects.set(src, effect);
    return { world, isComplete: count >= uses.length && world.tick === tick };
  }

  /** Each file that a scene names, as often as it does. */
  #filesIn(scene: Scene): string[] {
    const sources: string[] = [];
    replaceFiles(scene, this.world.components, (src) => sources.push(src));
    return sources;
  }

  /** Returns the first tick that has changed. */
  #replaceEdits(edits: readonly Edit[]): number {
    const made = this.#made;
    const keyOf = (edit?: Edit): string => JSON.stringify([edit?.call, edit?.originOf(-1)]);
    let same = 0;
    while (same < edits.length && keyOf(edits[same]) === keyOf(made.edits[same])) same++;
    const from = Math.min(this.#previewTick, ...[edits, made.edits].map((list) => list[same]?.call.tick ?? Infinity));
    made.edits = [...made.edits.slice(0, same), ...edits.slice(same)];
    made.edited.replaceEdits(made.edits, from);
    this.#previewTick = Infinity;
    return from;
  }

  #adopt(world: World, keepsPicture: boolean): void {
    if (!keepsPicture) this.dropStandIn();
    if (keepsPicture && !this.#outgoing) this.#outgoing = this.world;
    else this.world.dispose();
    this.#made = { edited: new EditedWorld(world), scene: this.#scene, files: this.#draft.files, edits: [] };
    this.#previewTick = Infinity;
    this.#effects.clear();
  }
}
