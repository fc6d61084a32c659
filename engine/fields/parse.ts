import { isMade } from '../assets/asset.ts';
import { type Path, RepriseError, refuseValue, showPath, suggestion, unknownName } from '../error.ts';
import { normalize, type Quat } from '../math/quat.ts';
import { pow } from '../math/scalar.ts';
import { describeField } from './describe.ts';
import type { FieldSpec, Fields, Range, Values } from './field.ts';

export type Plain = Record<string, unknown>;

/** Turns an entity's name into its id. Without one, names are kept for later. */
export type FindEntity = (name: string, path: Path) => number;

export function isPlain(value: unknown): value is Plain {
  return typeof value === 'object' && value !== null && !isList(value);
}

function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || ArrayBuffer.isView(value);
}

function inRange(value: unknown, { min = -Infinity, max = Infinity }: Range): value is number {
  return Number.isFinite(value) && (value as number) >= min && (value as number) <= max;
}

/** Adding 0 turns −0 into 0, so that a value hashes the same after a trip through JSON. */
function numbers(value: unknown, size: number, range: Range): number[] | undefined {
  if (!isList(value) || value.length !== size) return undefined;
  const parts = new Array<number>(size);
  for (let index = 0; index < size; index++) {
    const part = value[index];
    if (!inRange(part, range)) return undefined;
    parts[index] = part + 0;
  }
  return parts;
}

export function linearFromSrgb(encoded: number): number {
  return encoded <= 0.04045 ? encoded / 12.92 : Math.min(pow((encoded + 0.055) / 1.055, 2.4), 1);
}

function color(value: unknown, range: Range): number[] | undefined {
  if (typeof value !== 'string') return numbers(value, 3, range);
  return /^#(\p{AHex}{2})(\p{AHex}{2})(\p{AHex}{2})$/u
    .exec(value)
    ?.slice(1)
    .map((pair) => linearFromSrgb(Number.parseInt(pair, 16) / 255));
}

function quaternion(value: unknown): number[] | undefined {
  const parts = numbers(value, 4, { min: -1e100, max: 1e100 });
  const squared = parts?.reduce((sum, part) => sum + part * part, 0) ?? 0;
  if (squared < 1e-100) return undefined;
  // One that is already unit is left alone, so that what `get` returns can be set again unchanged.
  return Math.abs(squared - 1) < 1e-6 ? parts : normalize(parts as Quat);
}

function grid(spec: FieldSpec & { kind: 'grid' }, value: unknown, path: Path): number[][] | undefined {
  const fits = (side: unknown): side is ArrayLike<unknown> =>
    isList(side) && side.length >= spec.minSide && side.length <= spec.maxSide;
  if (!fits(value) || !fits(value[0])) return undefined;
  const columns = value[0].length;
  return Array.from(value, (row, index) => {
    if (!isList(row) || row.length !== columns)
      throw refuseValue([...path, index], row, `a row of ${columns} numbers, like the first`);
    const parsed = numbers(row, columns, spec);
    if (parsed) return parsed;
    const column = Array.from(row).findIndex((cell) => !inRange(cell, spec));
    throw refuseValue([...path, index, column], row[column], describeField({ ...spec, kind: 'number' }));
  });
}

/** Its keys are put in order, so that the order in which they were given changes nothing. */
function record(spec: FieldSpec & { kind: 'record' }, value: unknown, path: Path, find?: FindEntity): unknown {
  const keys = isPlain(value) && Object.keys(value).filter((key) => value[key] !== undefined);
  if (!keys || keys.length > spec.maxLength) return undefined;
  return Object.fromEntries(keys.sort().map((key) => [key, parseField(spec.item, value[key], [...path, key], find)]));
}

function either(spec: FieldSpec & { kind: 'either' }, value: unknown, path: Path, find?: FindEntity): unknown {
  let deeper: RepriseError | undefined;
  for (const option of spec.options) {
    try {
      return parseField(option, value, path, find);
    } catch (error) {
      if (!(error instanceof RepriseError)) throw error;
      if (error.path.length > path.length) deeper = error;
    }
  }
  if (deeper) throw deeper;
  return undefined;
}

/** As `parseField`, but it gives `undefined` for a value that the field does not take. */
export function accept(spec: FieldSpec, value: unknown, path: Path, find?: FindEntity): unknown {
  switch (spec.kind) {
    case 'number':
      return inRange(value, spec) && (!spec.integer || Number.isSafeInteger(value)) ? value + 0 : undefined;
    case 'vector': {
      const parts = numbers(value, spec.size, spec);
      if (!spec.nonZero) return parts;
      const zeros = parts?.filter((part) => Math.abs(part) < 1e-100).length ?? 0;
      return zeros > (spec.nonZero === 'each' ? 0 : spec.size - 1) ? undefined : parts;
    }
    case 'color':
      return color(value, spec);
    case 'quaternion':
      return quaternion(value);
    case 'boolean':
      return typeof value === 'boolean' ? value : undefined;
    case 'string':
      return typeof value === 'string' ? value : undefined;
    case 'asset':
      return isMade(value) ? value.files.src : typeof value === 'string' ? value : undefined;
    case 'entity':
      if (typeof value === 'string') return find ? find(value, path) : value.normalize();
      return inRange(value, { min: 0, max: 0xffffffff }) && Number.isInteger(value) ? value + 0 : undefined;
    case 'choice':
      return spec.choices.find((choice) => typeof value === 'string' && choice.toLowerCase() === value.toLowerCase());
    case 'grid':
      return grid(spec, value, path);
    case 'list':
      if (!isList(value) || value.length < (spec.minLength ?? 0) || value.length > spec.maxLength) return undefined;
      return Array.from(value, (item, index) => parseField(spec.item, item, [...path, index], find));
    case 'object':
      return isPlain(value) ? parseFields(spec.fields, value, path, find) : undefined;
    case 'record':
      return record(spec, value, path, find);
    case 'either':
      return either(spec, value, path, find);
  }
}

/** A checked copy of `value` in its one canonical form. Parsing that again changes nothing. */
export function parseField(spec: FieldSpec, value: unknown, path: Path, find?: FindEntity): unknown {
  const parsed = accept(spec, value, path, find);
  if (parsed !== undefined) return parsed;
  const hint = spec.kind === 'choice' && typeof value === 'string' ? suggestion(value, spec.choices) : '';
  throw refuseValue(path, value, describeField(spec) + hint);
}

/** The fields that `input` gives, and no others; `null` stands for clearing an optional one. */
export function parseGiven(fields: Fields, input: unknown, path: Path, find?: FindEntity): Plain {
  if (!isPlain(input)) throw refuseValue(path, input, describeField({ kind: 'object', fields }));
  const given: Plain = {};
  for (const name of Object.keys(input)) {
    const value = input[name];
    if (!Object.hasOwn(fields, name))
      throw unknownName(`${showPath(path)} field`.trim(), name, Object.keys(fields), [...path, name]);
    if (value === undefined) continue;
    given[name] =
      value === null && fields[name].optional ? null : parseField(fields[name], value, [...path, name], find);
  }
  return given;
}

/** Every field: as given, or else its default. */
export function parseFields<F extends Fields>(fields: F, input: unknown, path: Path, find?: FindEntity): Values<F> {
  const given = parseGiven(fields, input, path, find);
  const values: Plain = {};
  for (const [name, spec] of Object.entries(fields)) {
    if (given[name] !== undefined && given[name] !== null) values[name] = given[name];
    else if (spec.default !== undefined || !(spec.optional || spec.derived))
      values[name] = parseField(spec, spec.default, [...path, name]);
  }
  return values as Values<F>;
}

/** A checked, frozen copy of data that JSON would keep unchanged: inputs, event details, command arguments. */
export function parseData(value: unknown, path: Path): unknown {
  const deepest = 32;
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
  if (inRange(value, {})) return value + 0;
  if (path.length < deepest && isList(value))
    return Object.freeze(Array.from(value, (item, index) => parseData(item, [...path, index])));
  if (path.length < deepest && Object.prototype.toString.call(value) === '[object Object]') {
    const entries = Object.entries(value as Plain).filter(([, item]) => item !== undefined);
    entries.sort(([a], [b]) => (a < b ? -1 : 1));
    return Object.freeze(Object.fromEntries(entries.map(([key, item]) => [key, parseData(item, [...path, key])])));
  }
  throw refuseValue(
    path,
    value,
    `finite numbers, strings, booleans and null, in arrays and objects at most ${deepest} deep`,
  );
}
