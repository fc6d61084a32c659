// Describes the inspector's rows for one entity or entry, from the definitions of its components.
import {
  type Component,
  describeEffect,
  type EffectAsset,
  type FieldSpec,
  field,
  type PresetName,
  type Reader,
} from 'reprise';
import { pickFiles } from '../dropping.ts';
import type { Editor } from '../editing/editor.ts';
import { presetNamed } from '../editing/effect-edits.ts';
import { type Item, isEntity, type Level } from '../editing/level.ts';
import { rename, reparent, retime } from '../editing/level-edits.ts';
import { requiredFields, requiredFile } from '../editing/palette.ts';
import { roleOfFile } from '../file-kinds.ts';
import { isPlain, type Plain } from '../json-text.ts';
import { rounded } from '../json-values.ts';
import { inWords } from '../page.ts';
import type { ComponentSpec } from '../protocol.ts';
import { choose } from './dialogs.ts';
import { givenValues, labelOfItem, liveValues } from './entities.ts';
import { formOf } from './field-forms.ts';
import type { FieldRow, Row, RowButton } from './rows.ts';

/** Opens the effect that a field of an entity names. */
export type OpenEffect = (key: number, component: string, field: string) => unknown;

type AssetSpec = FieldSpec & { kind: 'asset' };

/** The roles of the files that each type of asset is read from. */
const rolesOfType: Readonly<Record<string, readonly string[]>> = {
  model: ['model'],
  image: ['image', 'heights'],
  'sky map': ['sky'],
  effect: ['effect'],
};

const timeField = field.number({ min: 0, max: 1e7, unit: 's' });

const clearButton = (title: string, run: () => unknown): RowButton => ({ text: '×', title, run });

/** A description that starts with one of its component's kinds, as "Box" does, names those that the field is for. */
function isForOtherKind({ description = '' }: FieldSpec, kindSpec: FieldSpec | undefined, kind: unknown): boolean {
  const words: string[] = description.toLowerCase().match(/\w+/g) ?? [];
  return kindSpec?.kind === 'choice' && kindSpec.choices.includes(words[0]) && !words.includes(`${kind}`.toLowerCase());
}

function plainRow(
  id: string,
  name: string,
  spec: FieldSpec,
  value: unknown,
  edit: (value: never) => unknown,
): FieldRow {
  return { id, name, spec, value, form: formOf(spec, value), edit: (given, isLast) => isLast && edit(given as never) };
}

async function chooseParent(editor: Editor): Promise<void> {
  const level = editor.requireLevel();
  const others = level.items.filter((item) => isEntity(item) && !editor.selected.includes(item.key));
  const options = others.map((item) => ({ label: labelOfItem(item), value: item.key }));
  const parent = await choose('Parent', [{ label: 'None', value: 0 }, ...options]);
  if (parent !== undefined) await editor.apply((now) => reparent(now, editor.selected, parent || undefined));
}

/** Its name, its parent and its time. These hold for the whole of its life. */
function identityRows(editor: Editor, level: Level, item: Item): Row[] {
  const { key, patch, time } = item;
  const move = (to: number): unknown => editor.apply((now) => retime(now, key, now.tickOf(to)));
  if (!isEntity(item)) return [plainRow('time', 'time', timeField, time, move)];
  const parent = level.parentOf(item);
  return [
    plainRow('name', 'name', field.string(), patch.name ?? '', (name: string) =>
      editor.apply((now) => rename(now, key, name)),
    ),
    { id: 'parent', name: 'Parent', text: parent ? labelOfItem(parent) : 'none', run: () => chooseParent(editor) },
    plainRow('time', 'bornAt', timeField, time, move),
  ];
}

async function chooseFile(editor: Editor, id: number, component: string, key: string, spec: AssetSpec): Promise<void> {
  const roles = spec.types.flatMap((type) => rolesOfType[type] ?? []);
  const known = editor.requireLevel().files.filter((src) => roles.includes(roleOfFile(src) as string));
  const options = [...known, ...(spec.names ?? [])].map((src) => ({ label: src, value: src }));
  const chosen = await choose(`${inWords(component)} ${key}`, [{ label: 'From a file…', value: '' }, ...options]);
  const source = chosen === '' ? await pickFiles() : chosen;
  if (source?.length) await editor.setFile(id, component, key, source);
}

/** The rows of an entity's components. `values` gives each one's fields, and `given` has what the scene says of it. */
class ComponentRows {
  constructor(
    private readonly editor: Editor,
    private readonly id: number,
    private readonly given: Plain | undefined,
    private readonly canEdit: boolean,
    private readonly openEffect: OpenEffect,
  ) {}

  folder(component: ComponentSpec, values: Plain, effect?: EffectAsset | PresetName): Row {
    const { name, description, fields } = component;
    const isWanted = (spec: FieldSpec): boolean =>
      !isForOtherKind(spec, fields.kind, values.kind) &&
      !(this.given && spec.description?.includes('kept by the world'));
    const shown = Object.entries(fields).filter(
      ([key, spec]) => this.#isGiven(name, key) || key === 'kind' || isWanted(spec),
    );
    const rows = shown.flatMap(([key, spec]) => {
      if (name === 'effect' && key === 'parameters' && effect) return this.#parameterRows(effect, values[key] as Plain);
      return spec.kind === 'asset'
        ? this.#fileRows(name, key, spec, values)
        : this.#fieldRow(name, key, spec, values[key]);
    });
    const buttons = this.canEdit ? [clearButton(`Remove ${name}`, () => this.#set({ [name]: null }))] : [];
    return { id: name, name: inWords(name), description, rows, buttons };
  }

  adder(absent: readonly ComponentSpec[]): Row[] {
    const run = async (): Promise<void> => {
      const options = absent.map((value) => ({ label: inWords(value.name), detail: value.description, value }));
      const chosen = await choose('Add a component', options);
      if (!chosen) return;
      const [{ name, fields }, fileField] = [chosen, requiredFile(chosen)];
      if (fileField) await chooseFile(this.editor, this.id, name, fileField, fields[fileField] as AssetSpec);
      else await this.#set({ [name]: name === 'effect' ? { preset: 'embers' } : requiredFields(fields) });
    };
    return this.canEdit ? [{ id: 'add-component', name: '', text: 'Add a component…', run }] : [];
  }

  #isGiven(name: string, key: string): boolean {
    return (this.given?.[name] as Plain | undefined)?.[key] !== undefined;
  }

  #set(changes: Plain, isLast = true): unknown {
    const sets = [[this.id, rounded(changes, 9)]] as const;
    return isLast ? this.editor.set(sets) : this.editor.preview(sets);
  }

  #clearButtons(name: string, key: string, spec: FieldSpec, value: unknown): RowButton[] {
    const hasDefault = spec.default !== undefined || spec.optional || spec.derived;
    const canClear = this.given ? this.#isGiven(name, key) && hasDefault : spec.optional && value !== undefined;
    return canClear && this.canEdit ? [clearButton(`Clear ${key}`, () => this.#set({ [name]: { [key]: null } }))] : [];
  }

  #fieldRow(name: string, key: string, spec: FieldSpec, value: unknown): Row {
    // An effect has a preset or a file, and parameters are those of one or the other.
    const others = name === 'effect' && key === 'preset' ? { src: null, parameters: null } : {};
    return {
      id: `${name}.${key}`,
      name: key,
      spec,
      value,
      form: formOf(spec, value),
      isDefault: this.given && !this.#isGiven(name, key),
      buttons: this.#clearButtons(name, key, spec, value),
      edit: this.canEdit ? (given, isLast) => this.#set({ [name]: { ...others, [key]: given } }, isLast) : undefined,
    };
  }

  #fileRows(name: string, key: string, spec: AssetSpec, values: Plain): Row[] {
    const { editor, id } = this;
    const value = values[key] as string | undefined;
    if (!this.canEdit || !editor.level) return [this.#fieldRow(name, key, spec, value)];
    const [rowId, buttons] = [`${name}.${key}`, this.#clearButtons(name, key, spec, value)];
    const file = {
      id: rowId,
      name: inWords(key),
      text: value ?? 'none',
      buttons,
      run: () => chooseFile(editor, id, name, key, spec),
    };
    if (!this.given || !spec.types.includes('effect') || !(value ?? values.preset)) return [file];
    return [
      { id: `${rowId} edit`, name: '', text: 'Edit its layers', run: () => this.openEffect(id, name, key) },
      file,
    ];
  }

  #parameterRows(effect: EffectAsset | PresetName, given: Plain): Row[] {
    return Object.entries(describeEffect(effect).parameters).map(([key, spec]) => {
      const value = given[key] ?? spec.default;
      const edit = (changed: unknown, isLast: boolean): unknown =>
        this.#set({ effect: { parameters: { ...given, [key]: changed } } }, isLast);
      const [form, isDefault] = [formOf(spec, value), given[key] === undefined];
      return {
        id: `effect.parameters.${key}`,
        name: key,
        spec,
        value,
        form,
        isDefault,
        edit: this.canEdit ? edit : undefined,
      };
    });
  }
}

/** From birth, the rows have what the scene gives. At a time, they have what the world has. */
export function entityRows(editor: Editor, reader: Reader<Component>, id: number, openEffect: OpenEffect): Row[] {
  const { level, isAtTime, scene } = editor;
  const item = level?.item(id);
  const isAlive = id > 0 && reader.has(id);
  const isLive = isAlive && (isAtTime || !item);
  const canEdit = item ? id < 0 || isAlive || !isAtTime : !level || (isAtTime && reader.nameOf(id) !== undefined);
  const identity = level && item ? identityRows(editor, level, item) : [];
  if (item?.action === 'remove') return identity;
  const rows = new ComponentRows(editor, id, isLive ? undefined : item?.patch, canEdit, openEffect);
  const all = scene.opened.components;
  const present = all.filter(({ name }) => (isLive ? reader.has(id, name) : isPlain(item?.patch[name])));
  const folders = present.map((component) => {
    const values = isLive ? liveValues(reader, id, component) : givenValues(level as Level, item as Item, component);
    const file = isAlive && component.name === 'effect' ? reader.view(id, 'effect')?.src : undefined;
    return rows.folder(
      component,
      values,
      (component.name === 'effect' ? (presetNamed(values.preset) ?? file) : undefined) as EffectAsset,
    );
  });
  return [...identity, ...folders, ...rows.adder(all.filter((component) => !present.includes(component)))];
}
