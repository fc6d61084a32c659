import type { AssetLibrary } from './assets/library.ts';
import type { Component } from './component.ts';
import { type Path, refuseValue, unknownName } from './error.ts';
import { describeField } from './fields/describe.ts';
import { type FieldSpec, type Fields, field } from './fields/field.ts';
import { type Box, type Cells, type Draft, type Layout, namesFile, readRow, writeNumbers } from './fields/layout.ts';
import { type FindEntity, isPlain, type Plain, parseField, parseGiven } from './fields/parse.ts';
import { hashOf } from './hash.ts';

/** An entity, or changes to one, checked field by field and copied. It is itself valid input. */
export type Patch = { readonly name?: string | null; readonly parent?: number | string | null } & Readonly<Plain>;

export type Components = ReadonlyMap<string, Component>;

const parentField = field.entity();

export function parsePatch(components: Components, input: unknown, find?: FindEntity): Patch {
  if (!isPlain(input)) throw refuseValue(['entity'], input, 'an object of components');
  const patch: Plain = {};
  for (const key of Object.keys(input)) {
    const value = input[key];
    const component = components.get(key);
    if (!component && key !== 'name' && key !== 'parent')
      throw unknownName('component', key, ['name', 'parent', ...components.keys()], [key]);
    if (value === undefined) continue;
    if (value === null) patch[key] = null;
    else if (component) patch[key] = parseGiven(component.fields, value, [key], find);
    else if (key === 'parent') patch[key] = parseField(parentField, value, [key], find);
    else if (typeof value === 'string' && value) patch[key] = value.normalize();
    else throw refuseValue([key], value, 'a string that is not empty');
  }
  return patch;
}

type AssetSpec = FieldSpec & { kind: 'asset' };

function visitAssetFields(fields: Fields, given: unknown, path: Path, visit: AssetVisitor): void {
  if (!isPlain(given)) return;
  for (const key in given) {
    const spec = Object.hasOwn(fields, key) ? fields[key] : undefined;
    if (spec?.kind === 'object') visitAssetFields(spec.fields, given[key], [...path, key], visit);
    else if (spec?.kind === 'asset' && given[key] && namesFile(spec, given[key]))
      visit(given[key], spec, [...path, key]);
  }
}

type AssetVisitor = (value: unknown, spec: AssetSpec, path: Path) => void;

/** Visits each path or made asset that an entity, or a change to one, gives for a file. It need not have been checked. */
export function visitAssets(components: Components, patch: unknown, visit: AssetVisitor): void {
  if (!isPlain(patch)) return;
  for (const name in patch) {
    const component = components.get(name);
    if (component) visitAssetFields(component.fields, patch[name], [name], visit);
  }
}

export function deepFreeze<T>(value: T): T {
  if (typeof value === 'object' && value !== null) Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}

/** A string, such as every entity's name, stands for itself: quoting it is far cheaper than hashing it. */
export function boxOf(value: unknown): Box | undefined {
  if (value === undefined || value === null) return undefined;
  if (typeof value === 'string') return Object.freeze({ hash: JSON.stringify(value), value });
  return deepFreeze({ hash: hashOf(value), value });
}

function gridBox(rows: readonly number[][], before: Box | undefined): Box {
  const columns = rows[0].length;
  const values = new Float64Array(rows.length * columns);
  for (const [index, row] of rows.entries()) values.set(row, index * columns);
  const hash = hashOf('grid', columns, values);
  const grid = Object.freeze({ type: 'grid' as const, hash, rows: rows.length, columns, values });
  return before?.hash === hash ? before : Object.freeze({ hash, grid });
}

export function blankRow(layout: Layout): Cells {
  const numbers = new Float64Array(layout.stride);
  const boxes: (Box | undefined)[] = [];
  for (const column of layout.columns) {
    const { name, spec } = column;
    const value = spec.default === undefined ? undefined : parseField(spec, spec.default, [name]);
    if (column.width) writeNumbers(column, value, numbers);
    else boxes.push(boxOf(value));
  }
  return { numbers, boxes };
}

/** Writes parsed fields into a row. `undefined` leaves a field as it is, which is refused if a new row needs it. */
export function fillDraft(
  draft: Draft,
  { definition: component, layout }: { readonly definition: Component; readonly layout: Layout },
  given: Plain,
  isNew: boolean,
  assets: AssetLibrary,
): Draft {
  for (const column of layout.columns) {
    const { name, spec, offset, width } = column;
    const value = given[name];
    if (value === undefined) {
      if (isNew && spec.default === undefined && !spec.optional && !spec.derived)
        throw refuseValue([component.name, name], value, describeField(spec));
    } else if (width) writeNumbers(column, value, draft.numbers);
    else if (value !== null && spec.kind === 'grid')
      draft.boxes[offset] = gridBox(value as number[][], draft.boxes[offset]);
    else if (value !== null && spec.kind === 'asset' && namesFile(spec, value)) {
      const { hash } = assets.require(value as string, spec.types, [component.name, name]);
      draft.boxes[offset] = deepFreeze({ hash, value });
    } else draft.boxes[offset] = boxOf(value);
  }
  component.check?.(readRow(layout, draft, 0, assets.get, false));
  return draft;
}
