import type { Component } from './component.ts';
import type { Reader } from './context.ts';
import { unknownName } from './error.ts';
import { type Snapshot, tablesOf } from './snapshot.ts';
import { addDiffering, type Page, pageKeyOf } from './storage/page.ts';
import { blendTable } from './storage/snapshot-table.ts';
import { emptyTable, pageAt, type TableData, unsharedKeys } from './storage/table-data.ts';
import { type ComponentKey, tableOf } from './storage/table-reader.ts';
import type { TableSource } from './storage/table-source.ts';

type Source = Pick<Reader<Component>, 'cached'>;

/** Adds the entities whose rows differ between two tables. */
export function addChanged(a: TableData, b: TableData, withPrevious: boolean, found: Set<number>): void {
  for (const key of unsharedKeys(a, b)) addDiffering(b.layout, pageAt(a, key), pageAt(b, key), withPrevious, found);
}

/**
 * The entities that have gained, lost or changed any of `components` between two snapshots, in rising order of id. By
 * default every component counts, and so do names and parents. It costs what differs, if one world made both.
 */
export function changes<C extends Component>(
  a: Snapshot<C>,
  b: Snapshot<C>,
  ...components: (C['name'] | Component)[]
): number[] {
  const [before, after] = [tablesOf(a), tablesOf(b)];
  const known = Object.keys({ ...before, ...after });
  const found = new Set<number>();
  for (const component of components.length ? components : known) {
    const name = typeof component === 'object' ? component?.name : component;
    if (!known.includes(name)) throw unknownName('component', String(name), known.slice(1), [name]);
    const none = emptyTable((after[name] ?? before[name]).layout);
    addChanged(blendTable(before[name] ?? none, a.alpha), blendTable(after[name] ?? none, b.alpha), false, found);
  }
  return [...found].sort((first, second) => first - second);
}

/** One table as a tracker last saw it. */
interface Baseline {
  readonly component: ComponentKey;
  readonly pages: Map<number, Page>;
  table?: TableSource;
  revision?: number;
  version?: object;
}

const nothing: ReadonlySet<number> = new Set();

/**
 * `changes` for a cache that follows a world, a system's context or a series of snapshots. An entity also counts as
 * changed when only its interpolated fields at the tick before differ.
 */
export class ChangeTracker {
  protected readonly baselines: readonly Baseline[];

  constructor(components: readonly ComponentKey[]) {
    this.baselines = components.map((component) => ({ component, pages: new Map() }));
  }

  /** The entities that have gained, lost or changed one of the components since the last call, in no order. */
  since(reader: Source): ReadonlySet<number> {
    let found: Set<number> | undefined;
    for (const baseline of this.baselines) {
      const table = tableOf(reader, baseline.component);
      if (table === baseline.table && table.revision === baseline.revision) continue;
      const { pages, version } = baseline;
      found ??= new Set();
      for (const key of (version && table.keysChangedSince(version)) ?? [...pages.keys(), ...table.pageKeys()]) {
        if (!this.follows(key)) continue;
        const page = table.page(key);
        addDiffering(table.layout, pages.get(key), page, true, found);
        if (page) pages.set(key, page);
        else pages.delete(key);
      }
      baseline.table = table;
      baseline.revision = table.revision;
      baseline.version = table.version();
    }
    return found ?? nothing;
  }

  protected follows(_key: number): boolean {
    return true;
  }
}

/** A tracker that pays nothing for entities far in id from those that it is told to watch. It may list their neighbours. */
export class WatchedChanges extends ChangeTracker {
  /** How many times the entities of each page are watched. */
  readonly #watches = new Map<number, number>();

  /** Changes count from now on. */
  watch(reader: Source, id: number): void {
    const key = pageKeyOf(id);
    const count = this.#watches.get(key) ?? 0;
    this.#watches.set(key, count + 1);
    if (count) return;
    for (const { component, pages } of this.baselines) {
      const page = tableOf(reader, component).page(key);
      if (page) pages.set(key, page);
    }
  }

  unwatch(id: number): void {
    const key = pageKeyOf(id);
    const count = (this.#watches.get(key) ?? 0) - 1;
    if (count > 0) this.#watches.set(key, count);
    else {
      this.#watches.delete(key);
      for (const { pages } of this.baselines) pages.delete(key);
    }
  }

  protected override follows(key: number): boolean {
    return this.#watches.has(key);
  }
}
