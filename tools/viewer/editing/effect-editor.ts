import { type EffectDefinition, effectPresets, type PresetName, parseSceneText, type Vec3 } from 'reprise';
import { roleOfFile } from '../file-kinds.ts';
import { formatJson, type Plain, rewriteJson } from '../json-text.ts';
import { freeName, type Path, rounded, withValue } from '../json-values.ts';
import type { DraftFiles, EffectReport } from '../protocol.ts';
import type { Editor } from './editor.ts';
import { blankEffect, layersOf, presetNamed, reconciled, withField } from './effect-edits.ts';
import type { Level } from './level.ts';
import { add, authored, type Step, setFromBirth } from './level-edits.ts';

/** How many seconds of an effect that never ends are looped. */
const longestLoop = 6;

const parse = (text: string): EffectDefinition => parseSceneText({ file: '', text }) as EffectDefinition;

/** The effect file that is being edited, among those of the open scene. Its edits share the scene's undo stack. */
export class EffectEditor {
  /** Layers that are hidden, and if there are any in `soloed`, the only ones that show. Neither is saved. */
  readonly muted = new Set<string>();
  readonly soloed = new Set<string>();
  #src: string | undefined;
  /** The text of each file that has been opened, as the scene was loaded with it. */
  readonly #originals = new Map<string, string>();

  constructor(readonly editor: Editor) {
    editor.audition = (files) => this.#auditioned(files);
  }

  /** The effect files that the scene names. */
  get files(): string[] {
    return this.editor.level?.files.filter((src) => roleOfFile(src) === 'effect') ?? [];
  }

  /** The open file, if the scene still names it. */
  get src(): string | undefined {
    return this.files.find((src) => src === this.#src);
  }

  get text(): string {
    return this.#textIn(this.editor.draft?.files ?? {});
  }

  get definition(): EffectDefinition {
    return parse(this.text);
  }

  /** As the picture has it, in the middle of a drag too. */
  get shownDefinition(): EffectDefinition {
    return parse(this.#textIn(this.editor.shownFiles));
  }

  /** Opens the first effect file that the chosen entity names, if it names one. */
  async openChosen(): Promise<void> {
    const { level, selected } = this.editor;
    const patch = level?.item(selected.at(-1) ?? 0)?.patch;
    const src = patch && level.filesOf(patch).find((file) => this.files.includes(file));
    if (src) await this.open(src);
  }

  async open(src: string): Promise<void> {
    await this.showAllLayers();
    if (!this.#originals.has(src)) this.#originals.set(src, await this.editor.scene.worker.ask('readText', src));
    this.#src = src;
    this.editor.version++;
  }

  /** Adds a copy of a preset, or a new effect, to the scene at the playhead, and opens it. */
  async create(preset: PresetName | undefined, point: Vec3): Promise<void> {
    await this.#openCopy(preset, (level, src) => {
      const entity = { name: preset ?? 'effect', transform: { position: rounded(point, 2) }, effect: { src } };
      return add(level, entity, this.editor.scene.playhead.tick);
    });
  }

  /** Opens what a field of an entity names. A preset cannot change, so the entity is given a copy of it first. */
  async openField(key: number, component: string, field: string): Promise<void> {
    const fields = authored(this.editor.requireLevel(), key).patch[component] as Plain;
    const named = (fields[field] ?? fields.preset) as string;
    const preset = presetNamed(named);
    if (!preset) return this.open(named);
    await this.#openCopy(preset, (level, src) =>
      setFromBirth(level, [[key, { [component]: { [field]: src, ...(fields.preset ? { preset: null } : {}) } }]]),
    );
  }

  /** Sets a value, or clears it, and says what else had to change with it. */
  async set(path: Path, value: unknown, isLast = true): Promise<string[]> {
    let notes: string[] = [];
    await this.change((old) => {
      const result = reconciled(withField(old, path, value), path);
      notes = result.notes;
      return result.definition;
    }, isLast);
    return notes;
  }

  /** Unless it `isLast`, a change is only shown, as in the middle of a drag. */
  change(edit: (definition: EffectDefinition) => EffectDefinition, isLast = true): Promise<void> {
    const src = this.#src as string;
    return this.editor[isLast ? 'apply' : 'tryOut'](() => {
      const { text, definition } = this;
      const changed = rewriteJson(text, definition, edit(definition));
      return changed === text ? {} : { files: { [src]: changed } };
    });
  }

  toggle(which: 'muted' | 'soloed', name: string): Promise<void> {
    if (!this[which].delete(name)) this[which].add(name);
    return this.editor.refresh();
  }

  async showAllLayers(): Promise<void> {
    if (this.muted.size + this.soloed.size === 0) return;
    this.muted.clear();
    this.soloed.clear();
    await this.editor.refresh();
  }

  report(): Promise<EffectReport> {
    return this.editor.scene.worker.ask('describeEffect', this.#src as string);
  }

  /** Plays the effect over and over from its birth: the chosen entity's if that has it, or else the first one's. */
  async loop(): Promise<void> {
    const { scene, selected } = this.editor;
    const level = this.editor.requireLevel();
    const users = level.items.filter(({ patch }) => level.filesOf(patch).includes(this.#src as string));
    const from = level.tickOf((users.find(({ key }) => selected.includes(key)) ?? users.at(0))?.time ?? 0);
    const { lifespan } = await this.report();
    scene.playhead.setRange(from, from + Math.max(level.tickOf(Number.isFinite(lifespan) ? lifespan : longestLoop), 1));
    scene.playhead.seek(from);
    scene.playhead.direction = 1;
  }

  async #openCopy(preset: PresetName | undefined, use: (level: Level, src: string) => Step): Promise<void> {
    const { editor } = this;
    const words = (preset ?? 'effect').replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
    const taken = [...editor.scene.opened.takenNames, ...this.files, ...Object.keys(editor.draft?.files ?? {})];
    const src = `${freeName(`my-${words}`, (name) => taken.includes(`${name}.effect.json`), '-')}.effect.json`;
    const text = formatJson(preset ? effectPresets[preset] : blankEffect);
    await editor.apply((level) => ({ ...use(level, src), files: { [src]: text } }));
    await this.open(src);
  }

  #textIn(files: DraftFiles): string {
    const content = files[this.#src as string];
    return typeof content === 'string' ? content : (this.#originals.get(this.#src as string) ?? '');
  }

  #auditioned(files: DraftFiles): DraftFiles {
    const text = this.muted.size + this.soloed.size > 0 && this.#textIn(files);
    if (!text) return files;
    const definition = parse(text);
    const layers = layersOf(definition);
    const hasSolo = layers.some(({ layer }) => this.soloed.has(layer.name));
    const hidden = layers.filter(({ layer: { name } }) => (hasSolo ? !this.soloed.has(name) : this.muted.has(name)));
    const shown = hidden.reduce((all, { path }) => withValue(all, [...path, 'visible'], false), definition);
    return { ...files, [this.#src as string]: JSON.stringify(shown) };
  }
}
