// Describes the rows of an effect's layer, or of the effect itself, from the definitions of their fields.
import { type EffectFieldSpec, type FieldSpec, field, math, RepriseError } from 'reprise';
import { hasVariation, toggledVariation, type Variation, variationsOf } from '../editing/effect-edits.ts';
import { starterValue } from '../editing/palette.ts';
import { isPlain, type Plain } from '../json-text.ts';
import { type Path, rounded, valueAt } from '../json-values.ts';
import { inWords } from '../page.ts';
import { hueOf, isHex, toLinear } from './colors.ts';
import { type Curve, CurveEditor, type Key } from './curve-editor.ts';
import { colorForm, formOf, textFormOf } from './field-forms.ts';
import type { FieldRow, Row, RowButton } from './rows.ts';

type Fields = Readonly<Record<string, EffectFieldSpec>>;

/** A field of a layer, or of an object in one. */
export interface Leaf {
  readonly path: readonly string[];
  readonly spec: EffectFieldSpec;
}

const shareField = field.number({ min: 0, max: 1, default: 1, description: 'Where the key is, from 0 to 1' });
const brightnessField = field.number({ min: 0, max: 60_000, description: 'Multiplies the colour' });
const variationButtons: Readonly<Record<Variation, readonly [text: string, title: string]>> = {
  range: ['↕', 'A range, drawn for each particle'],
  curve: ['∿', 'A curve or a gradient'],
  envelope: ['◿', "An envelope over the layer's emission"],
};

/** The fields that apply to a layer's kind, and to its shape's. */
export function leavesOf(fields: Fields, layer: Plain, kind = layer.kind ?? 'sprite', path: string[] = []): Leaf[] {
  return Object.entries(fields).flatMap(([key, spec]) => {
    if (spec.kinds && !spec.kinds.includes(`${kind}`.toLowerCase())) return [];
    if (spec.kind !== 'object') return [{ path: [...path, key], spec }];
    const inner = key === 'shape' ? (valueAt(layer, ['shape', 'kind']) ?? 'point') : kind;
    return leavesOf(spec.fields, layer, inner, [...path, key]);
  });
}

export const leafName = ({ path }: Leaf): string =>
  inWords(path.map((key, at) => (at ? inWords(key).toLowerCase() : key)).join(' '));

const hasExpression = (value: unknown): boolean =>
  [value].flat().some((part) => typeof part === 'string' && !isHex(part));

function between(a: Key[1], b: Key[1], share: number): Key[1] {
  if (typeof a === 'number') return math.lerp(a, b as number, share);
  return a.map((part, axis) => math.lerp(part, (b as number[])[axis], share));
}

/** What the rows remember of the user's choices, which is no part of the effect. */
export class LayerRows {
  /** The ids of the values that are typed as text, so that they can be expressions. */
  readonly #typed = new Set<string>();
  readonly #chosenKeys = new Map<string, number>();
  readonly #editors = new WeakMap<HTMLElement, CurveEditor>();

  constructor(
    private readonly set: (path: Path, value: unknown, isLast?: boolean) => unknown,
    private readonly redraw: () => void,
  ) {}

  /** `resolved` is the value with its expressions worked out. */
  rowsOf(leaf: Leaf, path: Path, given: unknown, resolved: unknown): Row[] {
    const { spec } = leaf;
    const [id, name] = [leaf.path.join('.'), leafName(leaf)];
    const clear =
      given === undefined || id === 'name'
        ? []
        : [{ text: '×', title: `Clear ${name}`, run: () => this.set(path, undefined) }];
    const constant = spec.form && { ...spec.form.constant, description: spec.description };
    const isDefault = given === undefined;
    if (!constant) {
      const value = given ?? spec.default;
      return [{ ...this.#row(id, name, spec, path, value), isDefault, buttons: clear }];
    }
    const one = constant.kind === 'number' ? 1 : [1, 1, 1];
    const value =
      given ?? spec.default ?? (constant.kind === 'color' ? (valueAt(resolved, ['min']) ?? one) : undefined);
    const toggles = variationsOf(spec).map((part): RowButton => {
      const [text, title] = variationButtons[part];
      const run = (): unknown => this.set(path, toggledVariation(value ?? starterValue(constant), part, one));
      return { text, title, isPressed: hasVariation(value, part), run };
    });
    const isTyped = this.#typed.has(id);
    const typed = {
      text: 'ƒ',
      title: 'Type it, so that it can be an expression',
      isPressed: isTyped,
      run: () => this.#toggleTyped(id),
    };
    const constants = (key: string, label: string, place: Path, part: unknown): FieldRow[] =>
      this.#constantRows(`${id}${key}`, label, constant, [...path, ...place], part, isTyped);
    const rows: Row[] = [];
    if (!isPlain(value)) {
      const own = constants(' value', toggles.length ? 'value' : name, [], value).map((row) => ({ ...row, isDefault }));
      if (toggles.length === 0) return [{ ...own[0], id, buttons: [typed, ...clear] }, ...own.slice(1)];
      rows.push(...own);
    } else {
      const { fields } = (spec as FieldSpec & { kind: 'either' }).options.at(-1) as FieldSpec & { kind: 'object' };
      const option = (key: string): Row => ({
        ...this.#row(`${id}.${key}`, key, fields[key], [...path, key], value[key] ?? fields[key].default),
        isDefault: value[key] === undefined,
      });
      if (hasVariation(value, 'range'))
        rows.push(
          ...['min', 'max'].flatMap((end) => constants(`.${end}`, end, [end], value[end])),
          option('by'),
          option('power'),
        );
      const curves = (['curve', 'envelope'] as const).filter((part) => hasVariation(value, part));
      for (const part of curves) {
        const [keys, line] = [value[part] as unknown[][], valueAt(resolved, [part]) as Key[] | undefined];
        const curve = line?.length
          ? this.#curve(`${id}.${part}`, `${name} ${part}`, constant, [...path, part], keys, line)
          : undefined;
        if (!curve) continue;
        const [at, atKey] = keys[curve.chosen];
        const next = curve.keys[curve.chosen + 1]?.[0] ?? curve.keys[curve.chosen - 1]?.[0] ?? 1;
        const buttons = [
          { text: '+', title: 'Add a key', run: () => curve.add((curve.keys[curve.chosen][0] + next) / 2) },
          { text: '−', title: 'Remove this key', run: () => curve.remove(curve.chosen) },
        ];
        rows.push(
          { id: `${id}.${part}`, name: part, draw: (holder) => this.#editorIn(holder).show(curve) },
          {
            ...this.#constantRows(
              `${id}.${part}.at`,
              part === 'curve' ? 'keyAt' : 'envelopeAt',
              shareField,
              [...path, part, curve.chosen, 0],
              at,
              isTyped,
            )[0],
            buttons,
          },
          ...constants(`.${part}.value`, 'value', [part, curve.chosen, 1], atKey),
        );
      }
      rows.push(...(curves.length ? [option('smooth')] : []), option('vary'));
    }
    return [{ id, name, description: spec.description, rows, buttons: [typed, ...toggles, ...clear] }];
  }

  #toggleTyped(id: string): void {
    if (!this.#typed.delete(id)) this.#typed.add(id);
    this.redraw();
  }

  #editorIn(holder: HTMLElement): CurveEditor {
    if (!this.#editors.has(holder)) this.#editors.set(holder, new CurveEditor(holder));
    return this.#editors.get(holder) as CurveEditor;
  }

  #row(id: string, name: string, spec: FieldSpec, path: Path, value: unknown, form = formOf(spec, value)): FieldRow {
    const edit = (given: unknown, isLast: boolean): unknown => this.set(path, rounded(given, 6) ?? undefined, isLast);
    return { id, name, spec, value, form, edit };
  }

  /** A colour may be brighter than white, so it has a row for its hue and one for that. */
  #constantRows(id: string, name: string, spec: FieldSpec, path: Path, value: unknown, isTyped: boolean): FieldRow[] {
    if (isTyped || hasExpression(value)) return [this.#row(id, name, spec, path, value, textFormOf(spec, true))];
    if (spec.kind !== 'color') return [this.#row(id, name, spec, path, value)];
    const { hue, brightness } = hueOf(toLinear(value as number[]));
    const setColor = (color: readonly number[], factor: number, isLast: boolean): unknown =>
      this.set(
        path,
        rounded(
          color.map((part) => part * factor),
          4,
        ),
        isLast,
      );
    return [
      {
        id,
        name,
        spec,
        value: hue,
        form: colorForm,
        edit: (given, isLast) => setColor(toLinear(given as string), brightness, isLast),
      },
      {
        ...this.#row(`${id} brightness`, 'brightness', brightnessField, path, brightness),
        edit: (given, isLast) => setColor(hue, Math.max(given as number, 0), isLast),
      },
    ];
  }

  #curve(
    id: string,
    label: string,
    spec: FieldSpec,
    path: Path,
    given: unknown[][],
    line: readonly Key[],
  ): Curve | undefined {
    const stride = given.length > 1 ? (line.length - 1) / (given.length - 1) : 0;
    if (!Number.isInteger(stride)) return undefined;
    const keys = given.map((_, index) => line[index * stride]);
    const { min = -Infinity, max = Infinity } = spec as { min?: number; max?: number };
    const choose = (index: number): void => {
      this.#chosenKeys.set(id, index);
      this.redraw();
    };
    return {
      label,
      keys,
      line,
      isGradient: spec.kind === 'color',
      range: [min, max],
      chosen: Math.min(this.#chosenKeys.get(id) ?? 0, keys.length - 1),
      choose,
      // An expression stays one: only its place is dragged.
      move: (index, at, value, isLast) =>
        this.set(
          [...path, index],
          [at, hasExpression(given[index][1]) ? given[index][1] : (value ?? given[index][1])],
          isLast,
        ),
      add: (at) => {
        const index = keys.findLastIndex(([other]) => other <= at) + 1;
        const [[from, a], [to, b]] = [keys[Math.max(index - 1, 0)], keys[Math.min(index, keys.length - 1)]];
        const key = rounded([at, between(a, b, to > from ? (at - from) / (to - from) : 0)], 3);
        this.#chosenKeys.set(id, index);
        return this.set(path, given.toSpliced(index, 0, key));
      },
      remove: (index) => {
        if (given.length === 1) throw new RepriseError('A curve needs a key. Its button in the heading takes it away.');
        return this.set(path, given.toSpliced(index, 1));
      },
    };
  }
}
