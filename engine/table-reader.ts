import type { Asset } from './assets/asset.ts';
import type { Component } from './component.ts';
import { unknownName } from './error.ts';
import { type Cells, readRow } from './fields/layout.ts';
import { Directory } from './identity.ts';

export type ComponentKey = string | Component;

/** Reading entities, over live tables or over a snapshot's. */
export abstract class TableReader<Source extends Cells> {
  protected abstract readonly tables: ReadonlyMap<string, Source>;
  protected abstract readonly directory: Directory;
  protected abstract readonly assetOf: (hash: string) => Asset;
  /** −1 if the entity is not in the table. */
  protected abstract rowIn(table: Source, id: number): number;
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
