import type { Component } from '../component.ts';
import type { Peek } from '../context.ts';
import { type Box, type Cells, type Draft, type Layout, layoutOf } from '../fields/layout.ts';
import { blankRow } from '../patch.ts';
import { Journal } from './journal.ts';
import { makePage, type Page, pageKeyOf, sameNumbers } from './page.ts';
import type { Members, RowIndex } from './rows.ts';
import { emptyTable, pageAt, type TableData, unsharedKeys, withPages } from './table-data.ts';
import type { TableSource } from './table-source.ts';

/** What is known of one page of a live table. */
interface PageState {
  readonly key: number;
  /** Cached until an entity joins or leaves the page. */
  members: Members | undefined;
  /** The last capture, which still holds unless the page `isDirty`. */
  captured: Page | undefined;
  isDirty: boolean;
  /** Its `numbers` may differ from its `previous`. */
  isMoving: boolean;
}

function copyRow(from: Float64Array, fromRow: number, to: Float64Array, toRow: number, stride: number): void {
  for (let cell = 0; cell < stride; cell++) to[toRow * stride + cell] = from[fromRow * stride + cell];
}

function gather(from: Float64Array, rows: Uint32Array, stride: number): Float64Array {
  const packed = new Float64Array(rows.length * stride);
  for (let index = 0; index < rows.length; index++) copyRow(from, rows[index], packed, index, stride);
  return packed;
}

function equalsPacked(live: Float64Array, rows: Uint32Array, packed: Float64Array, stride: number): boolean {
  for (let index = 0; index < rows.length; index++)
    if (!sameNumbers(live, rows[index] * stride, packed, index * stride, stride)) return false;
  return true;
}

/**
 * One world's storage for one component, and that component's identity in bitecs. Every write marks the entity's page,
 * and a capture copies only the marked ones.
 */
export class Table implements TableSource, Cells {
  readonly layout: Layout;
  /** A row of every field's default. */
  readonly blank: Cells;
  numbers: Float64Array = new Float64Array(0);
  previous: Float64Array | undefined;
  readonly boxes: (Box | undefined)[] = [];
  revision = 0;
  /** Rises when an entity joins or leaves. */
  memberRevision = 0;
  count = 0;
  readonly #index: RowIndex;
  readonly #pages = new Map<number, PageState>();
  #lastTouched: PageState | undefined;
  #moving: PageState[] = [];
  /** The pages in which the table may differ from `#captured`. */
  readonly #uncaptured = new Set<number>();
  #captured: TableData;
  readonly #journal = new Journal();
  /** The pages that have been captured during a loan; `undefined` while there is no loan. */
  #readOnLoan: Set<PageState> | undefined;
  #members: Members | undefined;
  #peek: Peek<Component> | undefined;

  /** bitecs takes any object with a `component` property for a setter, hence the name `definition`. */
  constructor(
    readonly definition: Component,
    index: RowIndex,
  ) {
    this.layout = layoutOf(definition.fields);
    this.blank = blankRow(this.layout);
    this.previous = this.layout.interpolates ? this.numbers : undefined;
    this.#captured = emptyTable(this.layout);
    this.#index = index;
    index.register(this);
  }

  readonly rowOf = (id: number): number => {
    const row = this.#index.rowOf(id);
    return row && this.#index.has(row, this) ? row : -1;
  };

  readonly members = (): Members => {
    this.#members ??= this.#index.membersWith([this]);
    return this.#members;
  };

  cellsOf(): this {
    return this;
  }

  peek(): Peek<Component> {
    if (this.#peek?.revision === this.revision) return this.#peek;
    const { revision, count, numbers, previous, boxes, rowOf, members } = this;
    const { stride, boxStride, offsets } = this.layout;
    this.#peek = { revision, count, numbers, previous, boxes, stride, boxStride, offsets, rowOf, members };
    return this.#peek;
  }

  /** Must come with every write to an entity's row. */
  touch(id: number): void {
    this.revision++;
    const last = this.#lastTouched;
    const page = last?.key === pageKeyOf(id) ? last : this.#stateOf(pageKeyOf(id));
    if (!page.isDirty || !page.isMoving) this.#markWritten(page);
  }

  /** Marks every page, for `numbers` that are handed out to be written in place until `endLoan`. */
  lend(): void {
    if (this.count === 0) return;
    this.#readOnLoan ??= new Set();
    this.revision++;
    for (const page of this.#pages.values()) this.#markWritten(page);
  }

  /** A query may have captured pages during a loan, and they may have been written since. This marks them again. */
  markLoan(): void {
    if (!this.#readOnLoan?.size) return;
    this.revision++;
    for (const page of this.#readOnLoan) if (this.#pages.get(page.key) === page) this.#markWritten(page);
    this.#readOnLoan.clear();
  }

  endLoan(): void {
    this.markLoan();
    this.#readOnLoan = undefined;
  }

  /** Gives an entity that exists the component, if it lacks it, and says whether it did. */
  join(id: number, row: number): boolean {
    const { stride, boxStride } = this.layout;
    if (this.numbers.length < (row + 1) * stride) {
      this.numbers = this.#grown(this.numbers, row);
      this.previous &&= this.#grown(this.previous, row);
    }
    if (!this.#index.add(row, this)) return false;
    while (this.boxes.length < (row + 1) * boxStride) this.boxes.push(undefined);
    this.#changeMembers(id, 1);
    return true;
  }

  leave(id: number, row: number): void {
    const { boxStride } = this.layout;
    this.#index.remove(row, this);
    if (boxStride) this.boxes.fill(undefined, row * boxStride, (row + 1) * boxStride);
    this.#changeMembers(id, -1);
  }

  write(id: number, row: number, cells: Draft): void {
    const { stride, boxStride } = this.layout;
    for (let cell = 0; cell < stride; cell++) this.numbers[row * stride + cell] = cells.numbers[cell];
    for (let cell = 0; cell < boxStride; cell++) this.boxes[row * boxStride + cell] = cells.boxes[cell];
    this.touch(id);
  }

  /** A copy of one row, or of the blank one for −1, to be changed and written back. */
  draft(row: number): Draft {
    const { stride, boxStride } = this.layout;
    const { numbers, boxes } = row < 0 ? this.blank : this;
    const at = Math.max(row, 0);
    const cells = new Array<number>(stride);
    for (let cell = 0; cell < stride; cell++) cells[cell] = numbers[at * stride + cell];
    return { numbers: cells, boxes: boxes.slice(at * boxStride, (at + 1) * boxStride) };
  }

  /** Forgets where an entity was at the tick before. */
  teleport(id: number, row: number): void {
    if (!this.previous) return;
    copyRow(this.numbers, row, this.previous, row, this.layout.stride);
    this.touch(id);
  }

  beginTick(): void {
    if (this.#moving.length === 0) return;
    const { numbers, previous = numbers } = this;
    const { stride } = this.layout;
    const moving = this.#moving;
    this.#moving = [];
    this.revision++;
    for (const page of moving) {
      page.isMoving = false;
      if (this.#pages.get(page.key) !== page || !(page.isDirty || page.captured?.previous)) continue;
      const { rows } = this.#membersOf(page);
      for (let index = 0; index < rows.length; index++) copyRow(numbers, rows[index], previous, rows[index], stride);
      this.#markDirty(page);
    }
  }

  page(key: number): Page | undefined {
    const page = this.#pages.get(key);
    if (!page?.isDirty) return page?.captured;
    const members = this.#membersOf(page);
    page.isDirty = false;
    this.#readOnLoan?.add(page);
    if (members.ids.length === 0) this.#drop(page);
    else if (!page.captured || !this.#holds(page.captured, members)) page.captured = this.#copy(members);
    return page.captured;
  }

  pageKeys(): number[] {
    return [...this.#pages.keys()];
  }

  version(): object {
    return this.#journal.position();
  }

  keysChangedSince(version: object): number[] | undefined {
    return this.#journal.since(version);
  }

  capture(): TableData {
    if (this.#uncaptured.size === 0) return this.#captured;
    const pages = Array.from(this.#uncaptured, (key) => [key, this.page(key)] as const);
    this.#uncaptured.clear();
    this.#captured = withPages(this.#captured, pages);
    return this.#captured;
  }

  /** The keys of the pages that are not known to be those of `data`. */
  keysDifferingFrom(data: TableData): number[] {
    if (data === this.#captured && this.#uncaptured.size === 0) return [];
    return [...new Set([...this.#uncaptured, ...unsharedKeys(this.#captured, data)])].filter((key) => {
      const page = this.#pages.get(key);
      return page?.isDirty || page?.captured !== pageAt(data, key);
    });
  }

  /** Takes up `data`, whose entities must all exist. It costs only the pages that differ. */
  restore(data: TableData): void {
    for (const key of this.keysDifferingFrom(data)) this.#restorePage(this.#stateOf(key), pageAt(data, key));
    this.#uncaptured.clear();
    this.#captured = data;
  }

  #restorePage(page: PageState, saved: Page | undefined): void {
    const { stride, boxStride } = this.layout;
    const present = this.#membersOf(page);
    if (present.ids !== saved?.ids) {
      const kept = new Set(saved?.ids);
      for (const [index, id] of present.ids.entries()) if (!kept.has(id)) this.leave(id, present.rows[index]);
      for (const id of kept) this.join(id, this.#index.rowOf(id));
    }
    this.revision++;
    this.#markWritten(page);
    page.isDirty = false;
    page.captured = saved;
    if (!saved) {
      this.#drop(page);
      return;
    }
    const { rows } = this.#membersOf(page);
    page.members = { ids: saved.ids, rows };
    for (let index = 0; index < rows.length; index++) {
      copyRow(saved.numbers, index, this.numbers, rows[index], stride);
      if (this.previous) copyRow(saved.previous ?? saved.numbers, index, this.previous, rows[index], stride);
      for (let cell = 0; cell < boxStride; cell++)
        this.boxes[rows[index] * boxStride + cell] = saved.boxes[index * boxStride + cell];
    }
  }

  /** Rows are shared by all components, so most of a rare one's are unused. Left unwritten, they take no real memory. */
  #grown(numbers: Float64Array, row: number): Float64Array {
    const { stride } = this.layout;
    const larger = new Float64Array((row + 16 + (row >> 2)) * stride);
    if (this.count > row / 8) larger.set(numbers);
    else for (const used of this.members().rows) copyRow(numbers, used, larger, used, stride);
    return larger;
  }

  #stateOf(key: number): PageState {
    let page = this.#pages.get(key);
    if (!page) {
      page = { key, members: undefined, captured: undefined, isDirty: false, isMoving: false };
      this.#pages.set(key, page);
    }
    this.#lastTouched = page;
    return page;
  }

  #drop(page: PageState): void {
    page.captured = undefined;
    this.#pages.delete(page.key);
    this.#lastTouched = undefined;
  }

  #membersOf(page: PageState): Members {
    page.members ??= this.#index.membersOfPage(page.key, this);
    return page.members;
  }

  #changeMembers(id: number, change: 1 | -1): void {
    this.count += change;
    this.memberRevision++;
    if (this.#index.listeners.size) for (const listener of this.#index.listeners) listener();
    this.#members = undefined;
    this.touch(id);
    (this.#lastTouched as PageState).members = undefined;
  }

  #markDirty(page: PageState): void {
    if (page.isDirty) return;
    page.isDirty = true;
    this.#uncaptured.add(page.key);
    this.#journal.add(page.key);
  }

  #markWritten(page: PageState): void {
    this.#markDirty(page);
    // Without interpolated fields there is nothing for `beginTick` to do, and the mark is never cleared.
    if (!page.isMoving && this.previous) this.#moving.push(page);
    page.isMoving = true;
  }

  /** A marked page may have been written with what it held, and then its last capture is still good. */
  #holds(saved: Page, { ids, rows }: Members): boolean {
    const { stride, boxStride } = this.layout;
    if (saved.ids !== ids || !equalsPacked(this.numbers, rows, saved.numbers, stride)) return false;
    if (this.previous && !equalsPacked(this.previous, rows, saved.previous ?? saved.numbers, stride)) return false;
    for (let index = 0; index < rows.length; index++)
      for (let cell = 0; cell < boxStride; cell++)
        if (this.boxes[rows[index] * boxStride + cell] !== saved.boxes[index * boxStride + cell]) return false;
    return true;
  }

  #copy({ ids, rows }: Members): Page {
    const { stride, boxStride } = this.layout;
    const boxes = new Array<Box | undefined>(rows.length * boxStride);
    for (let index = 0; index < rows.length; index++)
      for (let cell = 0; cell < boxStride; cell++)
        boxes[index * boxStride + cell] = this.boxes[rows[index] * boxStride + cell];
    const numbers = gather(this.numbers, rows, stride);
    const isStill = !this.previous || equalsPacked(this.previous, rows, numbers, stride);
    const previous = isStill ? undefined : gather(this.previous as Float64Array, rows, stride);
    return makePage(this.layout, { ids, numbers, previous, boxes });
  }
}
