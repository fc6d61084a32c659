import type { Asset } from '../assets/asset.ts';
import type { Component } from '../component.ts';
import type { EntityRef, Peek, Reader } from '../context.ts';
import { unknownName } from '../error.ts';
import { readRow } from '../fields/layout.ts';
import { type Directory, nameIn, parentIn } from './identity.ts';
import type { TableSource } from './table-source.ts';

export type ComponentKey = string | Component;

/** Reading entities, over live tables or over a snapshot's. */
export abstract class TableReader<Source extends TableSource = TableSource> {
  readonly #caches = new Map<unknown, unknown>();
  abstract readonly tables: ReadonlyMap<string, Source>;
  abstract readonly identities: Source;
  abstract readonly directory: Directory;
  abstract readonly assetOf: (hash: string) => Asset;
  abstract query(...components: ComponentKey[]): number[];

  table(component: ComponentKey): Source {
    const name = typeof component === 'object' ? component?.name : component;
    const table = this.tables.get(name);
    if (table) return table;
    throw unknownName('component', String(name), [...this.tables.keys()].slice(1), [name]);
  }

  /** 0, which no entity has, for a name that none has. */
  idOf(entity: EntityRef): number {
    return typeof entity === 'string' ? (this.directory.find(entity) ?? 0) : entity;
  }

  // These two are typed by `Reader`, which knows the components.
  get(entity: EntityRef, component: ComponentKey): never {
    return this.#read(this.idOf(entity), this.table(component), true) as never;
  }

  view(entity: EntityRef, component: ComponentKey): never {
    return this.#read(this.idOf(entity), this.table(component), false) as never;
  }

  has(entity: EntityRef, component?: ComponentKey): boolean {
    return (component === undefined ? this.identities : this.table(component)).rowOf(this.idOf(entity)) >= 0;
  }

  componentsOf(entity: EntityRef): string[] {
    const id = this.idOf(entity);
    const names: string[] = [];
    for (const [name, table] of this.tables)
      if (table !== this.identities && table.count && table.rowOf(id) >= 0) names.push(name);
    return names;
  }

  peek<Own extends Component>(component: Own | string): Peek<Own> {
    return this.table(component).peek() as Peek<Own>;
  }

  cached<Cache>(create: (reader: Reader<Component>) => Cache): Cache {
    const known = this.#caches.get(create);
    if (known !== undefined || this.#caches.has(create)) return known as Cache;
    const made = create(this as unknown as Reader<Component>);
    this.#caches.set(create, made);
    return made;
  }

  find(name: string): number | undefined {
    return this.directory.find(name);
  }

  nameOf(entity: EntityRef): string | undefined {
    const id = this.idOf(entity);
    const row = this.identities.rowOf(id);
    return row < 0 ? undefined : nameIn(this.identities.cellsOf(id), row);
  }

  parentOf(entity: EntityRef): number | undefined {
    const id = this.idOf(entity);
    const row = this.identities.rowOf(id);
    return row < 0 ? undefined : parentIn(this.identities.cellsOf(id), row);
  }

  childrenOf(entity: EntityRef): number[] {
    return this.directory.childrenOf(this.idOf(entity));
  }

  #read(id: number, table: Source, copy: boolean): unknown {
    const row = table.rowOf(id);
    return row < 0 ? undefined : readRow(table.layout, table.cellsOf(id), row, this.assetOf, copy);
  }
}

const itself = (reader: object): TableReader => reader as TableReader;

/** A component's storage behind any reader, for the engine's own caches. */
export function tableOf(reader: Pick<Reader<Component>, 'cached'>, component: ComponentKey): TableSource {
  return reader.cached(itself).table(component);
}
