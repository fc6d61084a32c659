import type { Component } from '../component.ts';
import type { Peek } from '../context.ts';
import { absent, type Layout } from '../fields/layout.ts';
import { nlerp, type Quat } from '../math/quat.ts';
import { joinPages, type Page, pageKeyOf, rowOfId, sameNumbers } from './page.ts';
import { pageAt, pagesOf, type TableData, unsharedKeys, withPages } from './table-data.ts';
import type { TableSource } from './table-source.ts';

function blendPage({ columns, stride }: Layout, page: Page, previous: Float64Array, alpha: number): Page {
  const numbers = page.numbers.slice();
  const turnAt = (cells: Float64Array, at: number): Quat => [cells[at], cells[at + 1], cells[at + 2], cells[at + 3]];
  for (const { spec, offset, width } of columns) {
    if (!spec.interpolate) continue;
    for (let at = offset; at < numbers.length; at += stride) {
      if (sameNumbers(previous, at, numbers, at, width) || previous[at] === absent || numbers[at] === absent) continue;
      if (spec.kind === 'quaternion') numbers.set(nlerp(turnAt(previous, at), turnAt(numbers, at), alpha), at);
      else
        for (let cell = at; cell < at + width; cell++)
          numbers[cell] = previous[cell] + (numbers[cell] - previous[cell]) * alpha;
    }
  }
  return { ...page, numbers };
}

/** A table with its interpolated fields placed between the tick before (0) and its own (1). */
export function blendTable(table: TableData, alpha: number): TableData {
  if (alpha === 1 || !table.layout.interpolates) return table;
  const moving = pagesOf({ groups: table.groups.filter(({ isMoving }) => isMoving) });
  return withPages(
    table,
    moving.flatMap((page) =>
      page.previous ? [[pageKeyOf(page.ids[0]), blendPage(table.layout, page, page.previous, alpha)] as const] : [],
    ),
  );
}

/** One component of the snapshot that a reader shows. */
export class SnapshotTable implements TableSource {
  revision = 0;
  #captured: TableData;
  #alpha: number;
  #blended: TableData | undefined;
  #peek: Peek<Component> | undefined;

  constructor(captured: TableData, alpha: number) {
    this.#captured = captured;
    this.#alpha = alpha;
  }

  get layout(): Layout {
    return this.#captured.layout;
  }

  get memberRevision(): number {
    return this.revision;
  }

  get count(): number {
    return this.#captured.count;
  }

  get shown(): TableData {
    this.#blended ??= blendTable(this.#captured, this.#alpha);
    return this.#blended;
  }

  show(captured: TableData, alpha: number): void {
    const isSame =
      captured === this.#captured && (alpha === this.#alpha || !captured.groups.some(({ isMoving }) => isMoving));
    if (isSame) return;
    this.#captured = captured;
    this.#alpha = alpha;
    this.#blended = this.#peek = undefined;
    this.revision++;
  }

  rowOf(id: number): number {
    const page = this.page(pageKeyOf(id));
    return page ? rowOfId(page.ids, id) : -1;
  }

  cellsOf(id: number): Page {
    return this.page(pageKeyOf(id)) as Page;
  }

  /** Joins the pages, at a cost that grows with the table, when its cells are first asked for. */
  peek(): Peek<Component> {
    if (this.#peek) return this.#peek;
    const { revision, count, layout } = this;
    const { ids, numbers, previous = numbers, boxes } = joinPages(layout, pagesOf(this.shown));
    let members: ReturnType<Peek<Component>['members']> | undefined;
    this.#peek = {
      revision,
      count,
      numbers,
      previous: layout.interpolates ? previous : undefined,
      boxes,
      stride: layout.stride,
      boxStride: layout.boxStride,
      offsets: layout.offsets,
      rowOf: (id) => rowOfId(ids, id),
      members: () => (members ??= { ids, rows: ids.map((_, row) => row) }),
    };
    return this.#peek;
  }

  page(key: number): Page | undefined {
    return pageAt(this.shown, key);
  }

  pageKeys(): number[] {
    return pagesOf(this.shown).map(({ ids }) => pageKeyOf(ids[0]));
  }

  version(): object {
    return this.shown;
  }

  keysChangedSince(version: object): number[] | undefined {
    return 'groups' in version ? unsharedKeys(version as TableData, this.shown) : undefined;
  }
}
