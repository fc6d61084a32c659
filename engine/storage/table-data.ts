import type { Box, Layout } from '../fields/layout.ts';
import { firstWhere } from '../search.ts';
import { distinctAssets, type Page, pageKeyOf } from './page.ts';

// Pages are gathered in groups, so that one change in a large table makes two short lists anew and not a long one.
const groupBits = 6;
const groupSize = 1 << groupBits;

interface Totals {
  /** How many entities it holds. */
  readonly count: number;
  /** The boxes that name a file or hold a grid, one for each hash. */
  readonly assets: readonly Box[];
}

export interface PageGroup extends Totals {
  readonly key: number;
  readonly pages: readonly (Page | undefined)[];
  /** Whether any page differs from the tick before. */
  readonly isMoving: boolean;
}

/** One component of every entity that has it. It never changes once made, and has no empty page or group. */
export interface TableData extends Totals {
  readonly layout: Layout;
  /** In rising order of key. */
  readonly groups: readonly PageGroup[];
}

export type Tables = Readonly<Record<string, TableData>>;

export function emptyTable(layout: Layout): TableData {
  return Object.freeze({ layout, groups: [], count: 0, assets: [] });
}

function groupAt({ groups }: TableData, key: number): PageGroup | undefined {
  if (groups[key]?.key === key) return groups[key];
  const group = groups[firstWhere(groups.length, (index) => groups[index].key >= key)];
  return group?.key === key ? group : undefined;
}

export function pageAt(table: TableData, key: number): Page | undefined {
  return groupAt(table, key >>> groupBits)?.pages[key % groupSize];
}

export function pagesOf({ groups }: Pick<TableData, 'groups'>): Page[] {
  return groups.flatMap(({ pages }) => pages.filter((page) => page !== undefined));
}

function makeGroup(key: number, pages: readonly (Page | undefined)[]): PageGroup {
  const assets: Box[] = [];
  let [count, isMoving] = [0, false];
  for (const page of pages) {
    if (!page) continue;
    count += page.ids.length;
    isMoving ||= page.previous !== undefined;
    if (page.assets.length) assets.push(...page.assets);
  }
  return Object.freeze({ key, pages, count, isMoving, assets: distinctAssets(assets) });
}

/** A table with other pages under some keys. It is the same object if none of them differs. */
export function withPages(table: TableData, pages: Iterable<readonly [number, Page | undefined]>): TableData {
  const edited = new Map<number, (Page | undefined)[]>();
  for (const [key, page] of pages) {
    if (pageAt(table, key) === page) continue;
    const groupKey = key >>> groupBits;
    const list = edited.get(groupKey) ?? groupAt(table, groupKey)?.pages.slice() ?? Array(groupSize).fill(undefined);
    list[key % groupSize] = page;
    edited.set(groupKey, list);
  }
  if (edited.size === 0) return table;
  const groups = table.groups.filter(({ key }) => !edited.has(key));
  for (const [key, list] of edited) if (list.some(Boolean)) groups.push(makeGroup(key, list));
  groups.sort((a, b) => a.key - b.key);
  const assets: Box[] = [];
  let count = 0;
  for (const group of groups) {
    count += group.count;
    for (const box of group.assets) assets.push(box);
  }
  return Object.freeze({ layout: table.layout, groups, count, assets: distinctAssets(assets) });
}

export function tableOfPages(layout: Layout, pages: readonly Page[]): TableData {
  return withPages(
    emptyTable(layout),
    pages.map((page) => [pageKeyOf(page.ids[0]), page]),
  );
}

/** The keys under which two tables do not share a page. It costs nothing for the groups that they share. */
export function unsharedKeys(a: TableData, b: TableData): number[] {
  const keys: number[] = [];
  const compare = (key: number, first: PageGroup | undefined, second: PageGroup | undefined): void => {
    if (first === second) return;
    for (let index = 0; index < groupSize; index++)
      if (first?.pages[index] !== second?.pages[index]) keys.push(key * groupSize + index);
  };
  if (a === b) return keys;
  for (const group of a.groups) compare(group.key, group, groupAt(b, group.key));
  for (const group of b.groups) if (!groupAt(a, group.key)) compare(group.key, undefined, group);
  return keys;
}
