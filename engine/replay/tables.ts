import type { GridAsset } from '../assets/asset.ts';
import { RepriseError } from '../error.ts';
import type { FieldSpec } from '../fields/field.ts';
import { type Box, type Column, type Layout, readNumbers, writeNumbers } from '../fields/layout.ts';
import { type Plain, parseField } from '../fields/parse.ts';
import { boxOf } from '../patch.ts';
import { parentIn } from '../storage/identity.ts';
import { areWhole, joinPages, type Page, type Rows, rowOfId, splitIntoPages } from '../storage/page.ts';
import type { Table } from '../storage/table.ts';
import { pagesOf, type Tables } from '../storage/table-data.ts';
import { migrateFields, migrationsSince } from './migrate.ts';

interface SavedColumn {
  readonly name: string;
  readonly kind: FieldSpec['kind'];
  readonly width: number;
  readonly choices?: readonly string[];
}

/** Rows of a table. They name their own columns, so that they can be read after their component has changed. */
export interface SavedTable extends Omit<Rows, 'boxes'> {
  readonly columns: readonly SavedColumn[];
  readonly boxes: readonly (Box | null)[];
}

function describe({ name, spec, width }: Column): SavedColumn {
  return { name, kind: spec.kind, width, ...(spec.kind === 'choice' && { choices: spec.choices }) };
}

/** A grid is a part of its own, which its box names by hash. */
export function savePages(layout: Layout, pages: readonly Page[]): SavedTable {
  const { ids, numbers, previous, boxes } = joinPages(layout, pages);
  const saved = boxes.map((box) => (box?.grid ? { hash: box.hash } : (box ?? null)));
  return { columns: layout.columns.map(describe), ids, numbers, previous, boxes: saved };
}

type SavedLayout = Pick<Layout, 'columns' | 'stride' | 'boxStride'>;

function savedLayout({ columns }: SavedTable): SavedLayout {
  let [stride, boxStride] = [0, 0];
  const placed = columns.map(({ name, width, ...spec }): Column => {
    stride += width;
    return { name, spec: spec as FieldSpec, width, offset: width ? stride - width : boxStride++ };
  });
  return { columns: placed, stride, boxStride };
}

/** A value in the form that a field now takes; `undefined` if it no longer takes it. */
function converted({ spec }: Column, value: unknown): unknown {
  if (value === undefined || spec.kind === 'asset' || spec.kind === 'grid') return undefined;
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

/** A saved field as a migration sees it. A grid, which has no value, is its box. */
function savedValue({ numbers, boxes }: SavedTable, old: SavedLayout, column: Column, row: number): unknown {
  if (column.width) return readNumbers(column, numbers, row * old.stride);
  const box = boxes[row * old.boxStride + column.offset] ?? undefined;
  return column.spec.kind === 'grid' ? box : box?.value;
}

/** Fields are migrated, and then matched by name. One that is new, or no longer takes the saved value, gets its default. */
export function loadPages(
  { layout, blank, definition }: Table,
  saved: SavedTable,
  gridOf: (hash: string) => GridAsset,
  gameVersion: number,
): Page[] {
  const old = savedLayout(saved);
  const { ids } = saved;
  const isSound = ids instanceof Uint32Array && saved.numbers instanceof Float64Array && isRising(ids);
  if (!isSound || !areWhole(old, saved as Rows)) throw new Error('its rows do not match its ids');
  const { stride, boxStride } = layout;
  const numbers = new Float64Array(ids.length * stride);
  const previous = new Float64Array(layout.interpolates ? numbers.length : 0);
  const boxes = new Array<Box | undefined>(ids.length * boxStride).fill(undefined);
  const migrations = migrationsSince(definition, gameVersion);
  const migrated = Array.from(migrations.length ? ids : [], (_, row): Plain => {
    const values = old.columns.map((column) => [column.name, savedValue(saved, old, column, row)]);
    return migrateFields(definition.name, migrations, Object.fromEntries(values));
  });
  for (const column of layout.columns) {
    const { spec, offset, width } = column;
    const isMigrated = migrations.some(({ to }) => to === column.name);
    const from = isMigrated ? undefined : old.columns.find(({ name }) => name === column.name);
    const isSame = from && JSON.stringify(describe(from)) === JSON.stringify(describe(column));
    const boxAt = (row: number): Box | undefined =>
      (from && saved.boxes[row * old.boxStride + from.offset]) ?? undefined;
    const valueAt = (row: number): unknown =>
      converted(column, isMigrated ? migrated[row][column.name] : from && savedValue(saved, old, from, row));
    /** A file or a grid that was renamed keeps its box. */
    const movedBox = (row: number): Box | undefined =>
      saved.boxes
        .slice(row * old.boxStride, (row + 1) * old.boxStride)
        .find((box) => box && (box.value ?? box) === migrated[row][column.name]) ?? undefined;
    const isAsset = spec.kind === 'asset' || spec.kind === 'grid';
    for (let row = 0; row < ids.length; row++) {
      const at = row * stride + offset;
      if (!width) {
        const kept = isSame && (isAsset || !boxAt(row));
        const box = kept
          ? boxAt(row)
          : ((isMigrated && isAsset ? movedBox(row) : boxOf(valueAt(row))) ?? blank.boxes[offset]);
        const hash = box?.hash as string;
        boxes[row * boxStride + offset] =
          box && spec.kind === 'grid' ? Object.freeze({ hash, grid: gridOf(hash) }) : box;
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
  return splitIntoPages(layout, { ids, numbers, previous: layout.interpolates ? previous : undefined, boxes });
}

/** Refuses rows of no entity, and parents that are missing or form a circle, which would never end a walk. */
export function checkFamilies(tables: Tables): void {
  const identities = joinPages(tables.identity.layout, pagesOf(tables.identity));
  const { ids } = identities;
  const rowOf = (id: number): number => {
    const row = rowOfId(ids, id);
    if (row < 0) throw new RepriseError(`it names entity ${id}, which it does not hold`);
    return row;
  };
  for (const page of Object.values(tables).flatMap(pagesOf)) for (const id of page.ids) rowOf(id);
  const reachedFrom = new Uint32Array(ids.length);
  for (let start = 0; start < ids.length; start++) {
    for (let row = start; parentIn(identities, row) && !reachedFrom[row]; ) {
      reachedFrom[row] = start + 1;
      row = rowOf(parentIn(identities, row) as number);
      if (reachedFrom[row] === start + 1) throw new RepriseError(`entity ${ids[row]} is its own ancestor`);
    }
  }
}
