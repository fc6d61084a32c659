import { addComponent, addEntity, createWorld, query, removeComponent, removeEntity } from 'bitecs';
import type { Asset } from './assets/asset.ts';
import type { Component } from './component.ts';
import { Directory, identity } from './identity.ts';
import { type Members, Table, type TableData } from './table.ts';
import { type ComponentKey, TableReader } from './table-reader.ts';

export type Tables = Readonly<Record<string, TableData>>;

/**
 * Entities and their components, unchecked. bitecs reuses its ids and orders queries by history, so its ids serve
 * only as rows: everything outside sees our own serial ids, in rising order.
 */
export class Store extends TableReader<Table> {
  readonly tables: ReadonlyMap<string, Table>;
  directory = new Directory();
  readonly #ecs = createWorld();
  readonly #rows = new Map<number, number>();
  readonly #ids: number[] = [];

  constructor(
    components: readonly Component[],
    protected readonly assetOf: (hash: string) => Asset,
  ) {
    super();
    this.tables = new Map([identity, ...components].map((component) => [component.name, new Table(component)]));
  }

  rowIn(table: Table, id: number): number {
    const row = this.#rows.get(id);
    return row !== undefined && table.joined[row] ? row : -1;
  }

  query(...components: ComponentKey[]): number[] {
    if (components.length > 1) return Array.from(this.#sortedIds(components.map((component) => this.table(component))));
    return Array.from(this.members(this.table(components[0] ?? identity)).ids);
  }

  members(table: Table): Members {
    table.members ??= this.#withRows(this.#sortedIds([table]));
    return table.members;
  }

  /** Adds an entity to a table if it is not there, making the entity if it is new, and gives its row. */
  join(table: Table, id: number): number {
    let row = this.#rows.get(id);
    if (row === undefined) {
      row = addEntity(this.#ecs);
      this.#rows.set(id, row);
      this.#ids[row] = id;
    }
    if (!table.joined[row] && addComponent(this.#ecs, row, table)) table.join(row);
    return row;
  }

  leave(table: Table, id: number): void {
    const row = this.rowIn(table, id);
    if (row < 0) return;
    removeComponent(this.#ecs, row, table);
    table.leave(row);
  }

  destroy(id: number): void {
    const row = this.#rows.get(id) as number;
    for (const table of this.tables.values()) if (table.joined[row]) table.leave(row);
    removeEntity(this.#ecs, row);
    this.#rows.delete(id);
  }

  capture(): Tables {
    return Object.fromEntries([...this.tables].map(([name, table]) => [name, table.capture(this.members(table))]));
  }

  /** Costs what differs: a table that has not changed since `saved` was captured is passed over. */
  restore(saved: Tables): void {
    const identitiesChange = !this.table(identity).holds(saved.identity);
    for (const [name, table] of this.tables) {
      const data = saved[name];
      if (table.holds(data)) continue;
      if (table.members?.ids !== data.ids) {
        const kept = new Set(data.ids);
        for (const id of this.members(table).ids) {
          if (kept.has(id)) continue;
          if (table.definition === identity) this.destroy(id);
          else this.leave(table, id);
        }
        for (const id of data.ids) this.join(table, id);
        table.members = this.#withRows(data.ids);
      }
      table.restore(data, table.members);
    }
    if (identitiesChange) this.directory = this.buildDirectory();
  }

  #sortedIds(tables: Table[]): Uint32Array {
    const rows = query(this.#ecs, tables);
    const ids = new Uint32Array(rows.length);
    for (let index = 0; index < rows.length; index++) ids[index] = this.#ids[rows[index]];
    return ids.sort();
  }

  #withRows(ids: Uint32Array): Members {
    return { ids, rows: ids.map((id) => this.#rows.get(id) as number) };
  }
}
