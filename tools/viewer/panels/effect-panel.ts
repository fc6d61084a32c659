import { type EffectDefinition, effectDefinitionFields, layerFieldGroups } from 'reprise';
import type { EffectEditor } from '../editing/effect-editor.ts';
import { type ListedLayer, layersOf, withNewLayer, withoutLayer } from '../editing/effect-edits.ts';
import { baseName } from '../file-kinds.ts';
import type { Plain } from '../json-text.ts';
import { type Path, valueAt } from '../json-values.ts';
import { attempt, create, element, inWords, keepingFocus, messageOf, setOptions, showHint } from '../page.ts';
import type { EffectReport } from '../protocol.ts';
import { choose } from './dialogs.ts';
import { LayerRows, type Leaf, leafName, leavesOf } from './layer-rows.ts';
import { type Row, Rows } from './rows.ts';

/** These have rows even where a layer leaves them out. */
const basicFields = ['name', 'kind', 'lifetime', 'size', 'color'];
const { $schema: _, format: __, ...ownFields } = effectDefinitionFields;

const compact = new Intl.NumberFormat('en', { notation: 'compact' });

/** The layers of an effect file, with what each costs, and the fields of the chosen one. */
export class EffectPanel {
  readonly #panel = element('effects');
  readonly #files = element<HTMLSelectElement>('effect-file');
  readonly #rows = new Rows(element('layer-fields'));
  readonly #layerRows = new LayerRows(
    (path, value, isLast) => this.#set(path, value, isLast),
    () => this.#invalidate(),
  );
  /** The fields that the user has asked for, but has given no value yet. */
  readonly #revealed = new Set<string>();
  #effects: EffectEditor | undefined;
  /** The index of the chosen layer, in the order of the list. */
  #chosen = 0;
  #state: string | undefined;
  #isDrawing = false;
  #rowToFocus: string | undefined;

  constructor() {
    this.#files.addEventListener('change', () => attempt(() => this.#effects?.open(this.#files.value)));
  }

  /** Call on every animation frame in which nothing is being typed. */
  refresh(effects: EffectEditor): void {
    const state = `${effects.editor.version}`;
    if (this.#panel.hidden || this.#isDrawing || (effects === this.#effects && state === this.#state)) return;
    [this.#effects, this.#state, this.#isDrawing] = [effects, state, true];
    this.#draw(effects)
      // The worker of a scene that has been closed answers with an error.
      .catch((error) => effects === this.#effects && showHint(messageOf(error)))
      .finally(() => {
        this.#isDrawing = false;
      });
  }

  async addLayer(how: 'layer' | 'child' | 'copy'): Promise<void> {
    let name = '';
    await this.#effects?.change((old) => {
      const [definition, added] = withNewLayer(old, how, this.#chosenIn(old));
      name = added;
      return definition;
    });
    this.#choose(layersOf((this.#effects as EffectEditor).definition).findIndex(({ layer }) => layer.name === name));
  }

  async removeLayer(): Promise<void> {
    await this.#effects?.change((old) => withoutLayer(old, this.#chosenIn(old)));
  }

  #invalidate(): void {
    this.#state = undefined;
  }

  #choose(index: number): void {
    this.#chosen = index;
    this.#revealed.clear();
    this.#invalidate();
  }

  #chosenIn(definition: EffectDefinition): ListedLayer {
    const layers = layersOf(definition);
    return layers[Math.min(this.#chosen, layers.length - 1)];
  }

  async #set(path: Path, value: unknown, isLast = true): Promise<void> {
    const notes = await this.#effects?.set(path, value, isLast);
    if (notes?.length && isLast) showHint(notes.join(' '));
  }

  async #draw(effects: EffectEditor): Promise<void> {
    const { files } = effects;
    if (!effects.src && files.length > 0) await effects.open(files[0]);
    const { src } = effects;
    setOptions(
      this.#files,
      files.map((file) => [baseName(file), file]),
    );
    this.#files.value = src ?? '';
    this.#files.hidden = element('effect').hidden = !src;
    element('no-effect').hidden = Boolean(src);
    if (!src) return;
    const report = await effects.report();
    const definition = effects.shownDefinition;
    const layers = layersOf(definition);
    const chosen = layers[Math.min(this.#chosen, layers.length - 1)];
    const summaries = layers.map(({ layer }) => report.layers.find((one) => one.layer.name === layer.name));
    keepingFocus(
      element('layers'),
      layers.map((listed, index) =>
        this.#layerRow(effects, listed, index, listed === chosen, summaries[index], report),
      ),
    );
    this.#rows.show(this.#fieldRows(definition, chosen, summaries[layers.indexOf(chosen)]?.layer));
    if (this.#rowToFocus) this.#rows.focus(this.#rowToFocus);
    this.#rowToFocus = undefined;
  }

  #layerRow(
    effects: EffectEditor,
    { layer: { name }, depth }: ListedLayer,
    index: number,
    isChosen: boolean,
    { particles = 0, cost = 0 }: Partial<EffectReport['layers'][number]> = {},
    { layers }: EffectReport,
  ): HTMLElement {
    const button = (text: string, title: string, isPressed: boolean, run: () => unknown): HTMLElement => {
      const made = Object.assign(create('button', text), { title, ariaLabel: title, ariaPressed: `${isPressed}` });
      made.addEventListener('click', () => attempt(run));
      return made;
    };
    const share = Math.round((100 * cost) / (layers.reduce((sum, layer) => sum + layer.cost, 0) || 1));
    const title = `At most ${particles} particles at one time, which cost as much as ${Math.round(cost)} that fly freely`;
    const row = Object.assign(create('div'), { className: 'bar' });
    row.style.setProperty('--share', `${share}%`);
    row.append(
      button('\u2003'.repeat(depth) + name, `Layer ${name}`, isChosen, () => this.#choose(index)),
      Object.assign(create('small', `${compact.format(particles)} · ${share}%`), { title }),
      button('S', `Solo ${name}`, effects.soloed.has(name), () => effects.toggle('soloed', name)),
      button('M', `Mute ${name}`, effects.muted.has(name), () => effects.toggle('muted', name)),
    );
    return row;
  }

  #fieldRows(definition: EffectDefinition, { layer, path }: ListedLayer, resolved: unknown): Row[] {
    const given = layer as unknown as Plain;
    const groups = Object.entries(layerFieldGroups).map(([group, fields]) => ({
      group,
      leaves: leavesOf(fields, given),
    }));
    const isShown = (leaf: Leaf): boolean =>
      valueAt(given, leaf.path) !== undefined || [...basicFields, ...this.#revealed].includes(leaf.path.join('.'));
    const addField = async (): Promise<void> => {
      const options = groups.flatMap(({ group, leaves }) =>
        leaves
          .filter((leaf) => !isShown(leaf))
          .map((leaf) => ({
            label: leafName(leaf),
            detail: `${inWords(group)}. ${leaf.spec.description ?? ''}`,
            value: leaf.path.join('.'),
          })),
      );
      const id = await choose('Add a field', options);
      if (!id) return;
      this.#revealed.add(id);
      this.#rowToFocus = id;
      this.#invalidate();
    };
    const layerRows = groups
      .flatMap(({ leaves }) => leaves.filter(isShown))
      .flatMap((leaf) =>
        this.#layerRows.rowsOf(leaf, [...path, ...leaf.path], valueAt(given, leaf.path), valueAt(resolved, leaf.path)),
      );
    const effectRows = leavesOf(ownFields, {})
      .flatMap((leaf) => this.#layerRows.rowsOf(leaf, leaf.path, valueAt(definition, leaf.path), undefined))
      .map((row) => ({ ...row, id: `effect ${row.id}` }));
    return [
      ...layerRows,
      { id: 'add-field', name: '', text: 'Add a field…', run: addField },
      { id: 'effect', name: 'The whole effect', rows: effectRows },
    ];
  }
}
