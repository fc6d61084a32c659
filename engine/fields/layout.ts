import type { Asset, GridAsset } from '../assets/asset.ts';
import type { FieldSpec, Fields } from './field.ts';
import type { Plain } from './parse.ts';

/** A value that is not a few numbers. It never changes, so checkpoints share it. For a file or a grid, `hash` is the asset's. */
export interface Box {
  readonly hash: string;
  readonly value?: unknown;
  /** A grid has no file to be loaded from, so it lives in its box, and goes when the last state that has it does. */
  readonly grid?: GridAsset;
}

export interface Column {
  readonly name: string;
  readonly spec: FieldSpec;
  /** Where the field starts in its row of numbers, or in its row of boxes if `width` is 0. */
  readonly offset: number;
  readonly width: number;
}

/** Where each field of a component is kept: every entity has a row of numbers and a row of boxes. */
export interface Layout {
  readonly columns: readonly Column[];
  readonly offsets: Readonly<Record<string, number>>;
  readonly stride: number;
  readonly boxStride: number;
  readonly interpolates: boolean;
}

export interface Cells {
  readonly numbers: Float64Array;
  readonly boxes: readonly (Box | undefined)[];
}

/** One row, apart from its table. A typed array is slow to make, so it has a plain one. */
export interface Draft {
  readonly numbers: number[];
  readonly boxes: (Box | undefined)[];
}

export type Numbers = Float64Array | number[];

/** Marks a field that was left out. No field accepts it, and unlike NaN it has one bit pattern. */
export const absent = Infinity;

const widths: Partial<Record<FieldSpec['kind'], number>> = {
  number: 1,
  boolean: 1,
  entity: 1,
  choice: 1,
  color: 3,
  quaternion: 4,
};

export function layoutOf(fields: Fields): Layout {
  let stride = 0;
  let boxStride = 0;
  const columns = Object.entries(fields).map(([name, spec]): Column => {
    const width = spec.kind === 'vector' ? spec.size : (widths[spec.kind] ?? 0);
    const offset = width ? stride : boxStride++;
    stride += width;
    return { name, spec, offset, width };
  });
  const offsets = Object.fromEntries(columns.map(({ name, offset }) => [name, offset]));
  return { columns, offsets, stride, boxStride, interpolates: columns.some(({ spec }) => spec.interpolate) };
}

export function writeNumbers({ spec, offset, width }: Column, value: unknown, numbers: Numbers, start = 0): void {
  const at = start + offset;
  if (value === null || value === undefined) numbers.fill(absent, at, at + width);
  else if (width > 1) for (let part = 0; part < width; part++) numbers[at + part] = (value as number[])[part];
  else numbers[at] = spec.kind === 'choice' ? spec.choices.indexOf(value as string) : Number(value);
}

export function readNumbers({ spec, offset, width }: Column, numbers: Numbers, start: number): unknown {
  const at = start + offset;
  const first = numbers[at];
  if (first === absent) return undefined;
  if (width === 2) return [first, numbers[at + 1]];
  if (width === 3) return [first, numbers[at + 1], numbers[at + 2]];
  if (width === 4) return [first, numbers[at + 1], numbers[at + 2], numbers[at + 3]];
  if (spec.kind === 'choice') return spec.choices[first];
  return spec.kind === 'boolean' ? first !== 0 : first;
}

/** Whether a field's value is the path of a file, and not a name that needs none. */
export function namesFile(spec: FieldSpec, value: unknown): boolean {
  return spec.kind === 'asset' && !spec.names?.includes(value as string);
}

function readBox(spec: FieldSpec, box: Box, assetOf: (hash: string) => Asset, copy: boolean): unknown {
  if (!copy) return namesFile(spec, box.value) ? assetOf(box.hash) : (box.grid ?? box.value);
  if (!box.grid) return typeof box.value === 'object' ? structuredClone(box.value) : box.value;
  const { rows, columns, values } = box.grid;
  return Array.from({ length: rows }, (_, row) => Array.from(values.subarray(row * columns, (row + 1) * columns)));
}

/** One entity's fields: as a `copy` in the form that `spawn` takes, or else shared, with assets in place of their paths. */
export function readRow(
  { columns, stride, boxStride }: Layout,
  cells: Cells | Draft,
  row: number,
  assetOf: (hash: string) => Asset,
  copy: boolean,
): Plain {
  const values: Plain = {};
  for (const column of columns) {
    const box = column.width ? undefined : cells.boxes[row * boxStride + column.offset];
    const value = column.width
      ? readNumbers(column, cells.numbers, row * stride)
      : box && readBox(column.spec, box, assetOf, copy);
    if (value !== undefined) values[column.name] = value;
  }
  return values;
}
