import { RepriseError } from '../error.ts';
import type { FieldSpec } from '../fields/field.ts';
import { type Box, type Column, readNumbers, writeNumbers } from '../fields/layout.ts';
import { parseField } from '../fields/parse.ts';
import { boxOf } from '../patch.ts';
import type { Tables } from '../store.ts';
import { isWhole, rowOfId, type Table, type TableData } from '../table.ts';

interface SavedColumn {
  readonly name: string;
  readonly kind: FieldSpec['kind'];
  readonly width: number;
  readonly choices?: readonly string[];
}

/** A table that names its own columns, so that it can be read after its component has changed. */
export interface SavedTable extends Pick<TableData, 'ids' | 'numbers' | 'previous'> {
  readonly columns: readonly SavedColumn[];
  readonly boxes: readonly (Box | null)[];
}

function describe({ name, spec, width }: Column): SavedColumn {
  return { name, kind: spec.kind, width, ...(spec.kind === 'choice' && { choices: spec.choices }) };
}

export function saveTable({ layout, ids, numbers, previous, boxes }: TableData): SavedTable {
  return { columns: layout.columns.map(describe), ids, numbers, previous, boxes: boxes.map((box) => box ?? null) };
}

function savedLayout({ columns }: SavedTable): Pick<TableData['layout'], 'columns' | 'stride' | 'boxStride'> {
  let [stride, boxStride] = [0, 0];
  const placed = columns.map(({ name, width, ...spec }): Column => {
    stride += width;
    return { name, spec: spec as FieldSpec, width, offset: width ? stride - width : boxStride++ };
  });
  return { columns: placed, stride, boxStride };
}

/** A value in the form that a field now takes; `undefined` if it no longer takes it. */
function converted({ spec }: Column, value: unknown): unknown {
  if (spec.kind === 'asset' || spec.kind === 'grid') return undefined;
  try {
    return parseField(spec, value, []);
  } catch (error) {
    if (error instanceof RepriseError) return undefined;
    throw error;
  }
}

function isRising(ids: Uint32Array): boolean {
  return ids.every((id, index) => id > (index ? ids[index - 1] : 0));
}

/** Fields are matched by name. One that is new, or no longer takes the saved value, gets its default. */
export function loadTable({ layout, blank }: Table, saved: SavedTable): TableData {
  const old = savedLayout(saved);
  const { ids } = saved;
  const isSound = ids instanceof Uint32Array && saved.numbers instanceof Float64Array && isRising(ids);
  if (!isSound || !isWhole({ ...saved, layout: old } as never)) throw new Error('its rows do not match its ids');
  const { stride, boxStride } = layout;
  const numbers = new Float64Array(ids.length * stride);
  const previous = new Float64Array(layout.interpolates ? numbers.length : 0);
  const boxes = new Array<Box | undefined>(ids.length * boxStride).fill(undefined);
  const assets = new Set<string>();
  for (const column of layout.columns) {
    const { spec, offset, width } = column;
    const from = old.columns.find(({ name }) => name === column.name);
    const isSame = from && JSON.stringify(describe(from)) === JSON.stringify(describe(column));
    const boxAt = (row: number): Box | undefined =>
      (from && saved.boxes[row * old.boxStride + from.offset]) ?? undefined;
    const valueAt = (row: number): unknown =>
      from && converted(column, from.width ? readNumbers(from, saved.numbers, row * old.stride) : boxAt(row)?.value);
    for (let row = 0; row < ids.length; row++) {
      const at = row * stride + offset;
      if (!width) {
        const kept = isSame && (spec.kind === 'asset' || spec.kind === 'grid' || !boxAt(row));
        const box = kept ? boxAt(row) : (boxOf(valueAt(row)) ?? blank.boxes[offset]);
        boxes[row * boxStride + offset] = box;
        if (kept && box) assets.add(box.hash);
      } else if (isSame) {
        for (let cell = 0, source = row * old.stride + from.offset; cell < width; cell++, source++) {
          numbers[at + cell] = saved.numbers[source];
          if (layout.interpolates) previous[at + cell] = (saved.previous ?? saved.numbers)[source];
        }
      } else {
        writeNumbers(column, valueAt(row) ?? readNumbers(column, blank.numbers, 0), numbers, row * stride);
        if (layout.interpolates) previous.set(numbers.subarray(at, at + width), at);
      }
    }
  }
  return Object.freeze({
    layout,
    ids,
    numbers,
    previous: layout.interpolates ? previous : undefined,
    boxes: Object.freeze(boxes),
    assets: Object.freeze([...assets]),
  });
}

export const emptyTable: SavedTable = Object.freeze({
  columns: [],
  ids: new Uint32Array(0),
  numbers: new Float64Array(0),
  boxes: [],
});

/** Refuses rows of no entity, and parents that are missing or form a circle, which would never end a walk. */
export function checkFamilies(tables: Tables): void {
  const { ids, numbers: parents } = tables.identity;
  const rowOf = (id: number): number => {
    const row = rowOfId(ids, id);
    if (row < 0) throw new RepriseError(`it names entity ${id}, which it does not hold`);
    return row;
  };
  for (const table of Object.values(tables)) for (const id of table.ids) rowOf(id);
  const reachedFrom = new Uint32Array(ids.length);
  for (let start = 0; start < ids.length; start++) {
    for (let row = start; parents[row] && !reachedFrom[row]; ) {
      reachedFrom[row] = start + 1;
      row = rowOf(parents[row]);
      if (reachedFrom[row] === start + 1) throw new RepriseError(`entity ${ids[row]} is its own ancestor`);
    }
  }
}
