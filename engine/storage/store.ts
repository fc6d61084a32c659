import type { Asset } from '../assets/asset.ts';
import type { Component } from '../component.ts';
import { Directory, identity } from './identity.ts';
import { type Members, RowIndex } from './rows.ts';
import { Table } from './table.ts';
import { pageAt, type TableData, type Tables } from './table-data.ts';
import { type ComponentKey, TableReader } from './table-reader.ts';

/** Entities and their components, unchecked. */
export class Store extends TableReader<Table> {
  readonly tables: ReadonlyMap<string, Table>;
  readonly identities: Table;
  readonly directory = new Directory();
  readonly #index = new RowIndex();
  /** The results of queries for several components, each with the sum of their `memberRevision`s. */
  readonly #queries = new Map<string, { readonly revision: number; readonly members: Members }>();

  constructor(
    components: readonly Component[],
    readonly assetOf: (hash: string) => Asset,
  ) {
    super();
    const tables = [identity, ...components].map((component) => new Table(component, this.#index));
    this.tables = new Map(tables.map((table) => [table.definition.name, table]));
    this.identities = tables[0];
  }

  query(...components: ComponentKey[]): number[] {
    const { ids } = this.membersOf(components.map((component) => this.table(component)));
    const list = new Array<number>(ids.length);
    for (let index = 0; index < ids.length; index++) list[index] = ids[index];
    return list;
  }

  /** The entities that are in all of some tables. */
  membersOf(tables: Table[]): Members {
    if (tables.length < 2) return (tables[0] ?? this.identities).members();
    const key = tables.map(({ definition }) => definition.name).join();
    const revision = tables.reduce((sum, table) => sum + table.memberRevision, 0);
    const known = this.#queries.get(key);
    if (known?.revision === revision) return known.members;
    const members = this.#index.membersWith(tables);
    this.#queries.set(key, { revision, members });
    return members;
  }

  countIn(tables: Table[]): number {
    return this.#index.countWith(tables);
  }

  /** Calls `listener` whenever an entity gains or loses a component, until the function that it returns is called. */
  onMembersChange(listener: () => void): () => void {
    this.#index.listeners.add(listener);
    return () => this.#index.listeners.delete(listener);
  }

  /** The row of an entity, which is made if it is new. */
  ensureRow(id: number): number {
    return this.#index.rowOf(id) || this.#index.create(id);
  }

  /** Makes an entity's interpolated fields at the tick before what they are now. */
  forgetPrevious(id: number): void {
    for (const table of this.tables.values())
      if (table.previous && table.rowOf(id) >= 0) table.teleport(id, table.rowOf(id));
  }

  destroy(id: number): void {
    const row = this.#index.rowOf(id);
    for (const table of this.tables.values()) if (table.count && this.#index.has(row, table)) table.leave(id, row);
    this.#index.destroy(id);
  }

  capture(): Tables {
    const tables: Record<string, TableData> = {};
    for (const [name, table] of this.tables) tables[name] = table.capture();
    return tables;
  }

  /** Costs what differs: a page that has not changed since `saved` was captured is passed over. */
  restore(saved: Tables): void {
    const { identities } = this;
    for (const key of identities.keysDifferingFrom(saved.identity)) {
      const [present, wanted] = [identities.page(key), pageAt(saved.identity, key)];
      const kept = new Set(wanted?.ids);
      this.directory.replace(present, wanted);
      for (const id of present?.ids ?? []) if (!kept.has(id)) this.destroy(id);
      for (const id of kept) this.ensureRow(id);
    }
    for (const [name, table] of this.tables) table.restore(saved[name]);
  }
}
