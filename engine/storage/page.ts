import { type Box, type Cells, type Layout, namesFile } from '../fields/layout.ts';
import { firstWhere } from '../search.ts';

// Entities are paged by id, so which page holds one follows from the state and not from its history.
const pageBits = 7;
export const pageSize = 1 << pageBits;

export const pageKeyOf = (id: number): number => id >>> pageBits;

/** One component of some entities, in rising order of id. It never changes once made. */
export interface Rows extends Cells {
  readonly ids: Uint32Array;
  /** `numbers` at the tick before. It is left out where it would be the same. */
  readonly previous: Float64Array | undefined;
}

/** The rows of the entities whose ids share a page key. Captures share every page that has not changed. */
export interface Page extends Rows {
  /** The boxes that name a file or hold a grid, one for each hash. */
  readonly assets: readonly Box[];
}

/** Where an id is among ids in rising order; −1 if it is not. */
export function rowOfId(ids: Uint32Array, id: number): number {
  // Most pages have no gaps.
  if (ids[id - ids[0]] === id) return id - ids[0];
  const row = firstWhere(ids.length, (index) => ids[index] >= id);
  return row < ids.length && ids[row] === id ? row : -1;
}

export function distinctAssets(boxes: readonly Box[]): readonly Box[] {
  return boxes.length < 2 ? boxes : [...new Map(boxes.map((box) => [box.hash, box])).values()];
}

/** Unlike `===`, this tells −0 from 0, as a hash of the bytes does. */
export function sameNumbers(a: Float64Array, aFrom: number, b: Float64Array, bFrom: number, count: number): boolean {
  for (let cell = 0; cell < count; cell++) if (!Object.is(a[aFrom + cell], b[bFrom + cell])) return false;
  return true;
}

export function makePage(layout: Layout, { ids, numbers, previous, boxes }: Rows): Page {
  const assets: Box[] = [];
  for (const { spec, offset } of layout.columns) {
    if (spec.kind !== 'asset' && spec.kind !== 'grid') continue;
    for (let at = offset; at < boxes.length; at += layout.boxStride) {
      const box = boxes[at];
      if (box && (spec.kind === 'grid' || namesFile(spec, box.value))) assets.push(box);
    }
  }
  return Object.freeze({
    ids,
    numbers,
    previous: previous && !sameNumbers(previous, 0, numbers, 0, numbers.length) ? previous : undefined,
    boxes: Object.freeze(boxes),
    assets: distinctAssets(assets),
  });
}

/** False for rows that have been through JSON, or have lost a buffer to a transfer. */
export function areWhole({ stride, boxStride }: Pick<Layout, 'stride' | 'boxStride'>, rows: Rows): boolean {
  const { ids, numbers, previous = numbers, boxes } = rows;
  if (!ArrayBuffer.isView(ids)) return false;
  const size = ids.length * stride;
  return numbers.length === size && previous.length === size && boxes.length === ids.length * boxStride;
}

export function splitIntoPages(layout: Layout, { ids, numbers, previous, boxes }: Rows): Page[] {
  const { stride, boxStride } = layout;
  const pages: Page[] = [];
  for (let from = 0, to = 0; from < ids.length; from = to) {
    while (to < ids.length && pageKeyOf(ids[to]) === pageKeyOf(ids[from])) to++;
    pages.push(
      makePage(layout, {
        ids: ids.slice(from, to),
        numbers: numbers.slice(from * stride, to * stride),
        previous: previous?.slice(from * stride, to * stride),
        boxes: boxes.slice(from * boxStride, to * boxStride),
      }),
    );
  }
  return pages;
}

export function joinPages({ stride }: Layout, pages: readonly Page[]): Rows {
  if (pages.length === 1) return pages[0];
  const count = pages.reduce((sum, { ids }) => sum + ids.length, 0);
  const ids = new Uint32Array(count);
  const numbers = new Float64Array(count * stride);
  const previous = pages.some((page) => page.previous) ? new Float64Array(count * stride) : undefined;
  const boxes: (Box | undefined)[] = [];
  let row = 0;
  for (const page of pages) {
    ids.set(page.ids, row);
    numbers.set(page.numbers, row * stride);
    previous?.set(page.previous ?? page.numbers, row * stride);
    boxes.push(...page.boxes);
    row += page.ids.length;
  }
  return { ids, numbers, previous, boxes };
}

function sameRow(layout: Layout, a: Page, rowA: number, b: Page, rowB: number, withPrevious: boolean): boolean {
  const { stride, boxStride } = layout;
  if (!sameNumbers(a.numbers, rowA * stride, b.numbers, rowB * stride, stride)) return false;
  for (let cell = 0; cell < boxStride; cell++) {
    const [first, second] = [a.boxes[rowA * boxStride + cell], b.boxes[rowB * boxStride + cell]];
    if (first !== second && first?.hash !== second?.hash) return false;
  }
  if (!withPrevious || !(a.previous || b.previous)) return true;
  return sameNumbers(a.previous ?? a.numbers, rowA * stride, b.previous ?? b.numbers, rowB * stride, stride);
}

/** Adds the entities that are in only one of two pages, or differ between them. */
export function addDiffering(
  layout: Layout,
  a: Page | undefined,
  b: Page | undefined,
  withPrevious: boolean,
  found: Set<number>,
): void {
  if (a === b) return;
  // A page from a world whose component has other fields has nothing in common with this one.
  if (!a || !b || !areWhole(layout, a)) {
    for (const page of [a, b]) for (const id of page?.ids ?? []) found.add(id);
    return;
  }
  let rowA = 0;
  for (let rowB = 0; rowB < b.ids.length; rowB++) {
    const id = b.ids[rowB];
    while (a.ids[rowA] < id) found.add(a.ids[rowA++]);
    if (a.ids[rowA] !== id || !sameRow(layout, a, rowA++, b, rowB, withPrevious)) found.add(id);
  }
  while (rowA < a.ids.length) found.add(a.ids[rowA++]);
}
