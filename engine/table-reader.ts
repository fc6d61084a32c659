import type { Asset } from './assets/asset.ts';
import type { Component } from './component.ts';
import type { Peek, Reader } from './context.ts';
import { unknownName } from './error.ts';
import { type Cells, readRow } from './fields/layout.ts';
import { Directory } from './identity.ts';
import type { Members } from './table.ts';

export type ComponentKey = string | Component;

/** Reading entities, over live tables or over a snapshot's. */
export abstract class TableReader<
  Source extends Cells & { readonly previous?: Float64Array; readonly revision?: number },
> {
  readonly #caches = new Map<unknown, unknown>();
  protected abstract readonly tables: ReadonlyMap<string, Source>;
  protected abstract readonly directory: Directory;
  protected abstract readonly assetOf: (hash: string) => Asset;
  /** −1 if the entity is not in the table. */
  protected abstract rowIn(table: Source, id: number): number;
  protected abstract members(table: Source): Members;
  abstract query(...components: ComponentKey[]): number[];

  table(component: ComponentKey): Source {
    const name = typeof component === 'object' ? component?.name : component;
    const table = this.tables.get(name);
    if (table) return table;
    throw unknownName('component', String(name), [...this.tables.keys()].slice(1), [name]);
  }

  // These two are typed by `Reader`, which knows the components.
  get(id: number, component: ComponentKey): never {
    return this.#read(id, component, true) as never;
  }

  view(id: number, component: ComponentKey): never {
    return this.#read(id, component, false) as never;
  }

  has(id: number, component: ComponentKey = 'identity'): boolean {
    return this.rowIn(this.table(component), id) >= 0;
  }

  componentsOf(id: number): string[] {
    const names: string[] = [];
    for (const [name, table] of this.tables) if (name !== 'identity' && this.rowIn(table, id) >= 0) names.push(name);
    return names;
  }

  peek<Own extends Component>(component: Own | string): Peek<Own> {
    const table = this.table(component);
    const { layout, numbers, boxes, revision = 0 } = table;
    return {
      revision,
      numbers,
      previous: layout.interpolates ? table.previous : undefined,
      boxes,
      stride: layout.stride,
      boxStride: layout.boxStride,
      offsets: layout.offsets as Peek<Own>['offsets'],
      rowOf: (id) => this.rowIn(table, id),
      members: () => this.members(table),
    };
  }

  cached<Cache>(create: (reader: Reader<Component>) => Cache): Cache {
    if (!this.#caches.has(create)) this.#caches.set(create, create(this as unknown as Reader<Component>));
    return this.#caches.get(create) as Cache;
  }

  find(name: string): number | undefined {
    return this.directory.find(name);
  }

  nameOf(id: number): string | undefined {
    const table = this.table('identity');
    return table.boxes[this.rowIn(table, id)]?.value as string | undefined;
  }

  parentOf(id: number): number | undefined {
    const table = this.table('identity');
    return table.numbers[this.rowIn(table, id)] || undefined;
  }

  childrenOf(id: number): number[] {
    return this.directory.childrenOf(id);
  }

  protected buildDirectory(): Directory {
    const directory = new Directory();
    for (const id of this.query()) directory.add(id, this.nameOf(id), this.parentOf(id));
    return directory;
  }

  #read(id: number, component: ComponentKey, copy: boolean): unknown {
    const table = this.table(component);
    const row = this.rowIn(table, id);
    return row < 0 ? undefined : readRow(table, row, this.assetOf, copy);
  }
}
