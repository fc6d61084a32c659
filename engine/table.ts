import type { Component } from './component.ts';
import { type Box, type Cells, type Layout, layoutOf } from './fields/layout.ts';
import { hashOf } from './hash.ts';
import { blankRow, type Draft } from './patch.ts';
import { firstWhere } from './search.ts';

/** One component of every entity that has it, in rising order of id. It never changes once made. */
export interface TableData extends Cells {
  readonly ids: Uint32Array;
  /** `numbers` at the tick before, if any field is interpolated. */
  readonly previous?: Float64Array;
  /** Hashes of the assets and grids that its boxes name. */
  readonly assets: readonly string[];
}

export interface Members {
  readonly ids: Uint32Array;
  readonly rows: Uint32Array;
}

/** Where an id is among ids in rising order; −1 if it is not. */
export function rowOfId(ids: Uint32Array, id: number): number {
  const row = firstWhere(ids.length, (index) => ids[index] >= id);
  return row < ids.length && ids[row] === id ? row : -1;
}

export function hashTable({ ids, numbers, previous, boxes }: TableData): string {
  return hashOf(ids, numbers, previous, boxes.map((box) => box?.hash ?? '').join());
}

/** False for a table that has been through JSON, or has lost a buffer to a transfer. */
export function isWhole(table: TableData | undefined): boolean {
  if (!table || !ArrayBuffer.isView(table.ids)) return false;
  const { ids, numbers, previous = numbers, boxes, layout } = table;
  const size = ids.length * layout.stride;
  return numbers.length === size && previous.length === size && boxes.length === ids.length * layout.boxStride;
}

function copyRow(from: Float64Array, fromRow: number, to: Float64Array, toRow: number, stride: number): void {
  for (let cell = 0; cell < stride; cell++) to[toRow * stride + cell] = from[fromRow * stride + cell];
}

function grown(numbers: Float64Array, size: number): Float64Array {
  const larger = new Float64Array(Math.max(size, numbers.length * 2));
  larger.set(numbers);
  return larger;
}

/** One world's storage for one component, and that component's identity in bitecs. Rows are bitecs entity ids. */
export class Table implements Cells {
  readonly layout: Layout;
  /** A row of every field's default. */
  readonly blank: Cells;
  numbers: Float64Array = new Float64Array(0);
  previous: Float64Array = new Float64Array(0);
  readonly boxes: (Box | undefined)[] = [];
  /** Whether each row has joined. bitecs knows too, but this is asked at every read. */
  readonly joined: boolean[] = [];
  /** Cached until an entity joins or leaves. */
  members: Members | undefined;
  /** Rises with every change. */
  revision = 0;
  #captured: TableData | undefined;
  #changedThisTick = false;

  /** bitecs takes any object with a `component` property for a setter, hence this name. */
  constructor(readonly definition: Component) {
    this.layout = layoutOf(definition.fields);
    this.blank = blankRow(this.layout);
  }

  /** Must come with every write. */
  touch(): void {
    this.revision++;
    this.#captured = undefined;
    this.#changedThisTick = true;
  }

  join(row: number): void {
    const { stride, boxStride, interpolates } = this.layout;
    const size = (row + 1) * stride;
    if (this.numbers.length < size) {
      this.numbers = grown(this.numbers, size);
      if (interpolates) this.previous = grown(this.previous, size);
    }
    while (this.boxes.length < (row + 1) * boxStride) this.boxes.push(undefined);
    while (this.joined.length < row) this.joined.push(false);
    this.joined[row] = true;
    this.members = undefined;
    this.touch();
  }

  leave(row: number): void {
    const { boxStride } = this.layout;
    this.boxes.fill(undefined, row * boxStride, (row + 1) * boxStride);
    this.joined[row] = false;
    this.members = undefined;
    this.touch();
  }

  write(row: number, cells: Draft): void {
    const { stride, boxStride } = this.layout;
    for (let cell = 0; cell < stride; cell++) this.numbers[row * stride + cell] = cells.numbers[cell];
    for (let cell = 0; cell < boxStride; cell++) this.boxes[row * boxStride + cell] = cells.boxes[cell];
    this.touch();
  }

  /** A copy of one row, or of the blank one for −1, to be changed and written back. */
  draft(row: number): Draft {
    const { layout } = this;
    const [{ numbers, boxes }, at] = row < 0 ? [this.blank, 0] : [this, row];
    const cells = new Array<number>(layout.stride);
    for (let cell = 0; cell < layout.stride; cell++) cells[cell] = numbers[at * layout.stride + cell];
    return { layout, numbers: cells, boxes: boxes.slice(at * layout.boxStride, (at + 1) * layout.boxStride) };
  }

  /** Forgets where a row was at the tick before. */
  teleport(row: number): void {
    if (!this.layout.interpolates) return;
    copyRow(this.numbers, row, this.previous, row, this.layout.stride);
    this.touch();
  }

  beginTick(): void {
    if (!this.layout.interpolates || !this.#changedThisTick) return;
    this.previous.set(this.numbers);
    this.revision++;
    this.#captured = undefined;
    this.#changedThisTick = false;
  }

  /** Whether the table is exactly `data`, known without comparing. */
  holds(data: TableData): boolean {
    return this.#captured === data;
  }

  capture({ ids, rows }: Members): TableData {
    if (this.#captured) return this.#captured;
    const { layout } = this;
    const gather = (from: Float64Array): Float64Array => {
      const packed = new Float64Array(rows.length * layout.stride);
      for (let index = 0; index < rows.length; index++) copyRow(from, rows[index], packed, index, layout.stride);
      return packed;
    };
    const boxes: (Box | undefined)[] = [];
    const assets = new Set<string>();
    const boxed = layout.columns.filter(({ width }) => width === 0);
    for (const row of rows) {
      for (const { spec, offset } of boxed) {
        const box = this.boxes[row * layout.boxStride + offset];
        boxes.push(box);
        if (box && (spec.kind === 'asset' || spec.kind === 'grid')) assets.add(box.hash);
      }
    }
    const previous = layout.interpolates ? gather(this.previous) : undefined;
    this.#captured = Object.freeze({
      layout,
      ids,
      numbers: gather(this.numbers),
      previous,
      boxes: Object.freeze(boxes),
      assets: Object.freeze([...assets]),
    });
    return this.#captured;
  }

  /** Fills the rows of `members`, which must already have joined. */
  restore(data: TableData, members: Members): void {
    const { stride, boxStride } = this.layout;
    for (let index = 0; index < members.rows.length; index++) {
      const row = members.rows[index];
      copyRow(data.numbers, index, this.numbers, row, stride);
      if (data.previous) copyRow(data.previous, index, this.previous, row, stride);
      for (let cell = 0; cell < boxStride; cell++)
        this.boxes[row * boxStride + cell] = data.boxes[index * boxStride + cell];
    }
    this.members = members;
    this.revision++;
    this.#captured = data;
    this.#changedThisTick = true;
  }
}
