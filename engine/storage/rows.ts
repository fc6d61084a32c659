import {
  addComponent,
  addEntity,
  createWorld,
  hasComponent,
  query,
  registerComponent,
  removeComponent,
  removeEntity,
} from 'bitecs';
import { pageKeyOf, pageSize } from './page.ts';

/** Entities in rising order of id, and the row of each. */
export interface Members {
  readonly ids: Uint32Array;
  readonly rows: Uint32Array;
}

/**
 * Which entity has which component, as bitecs records it. bitecs reuses its ids and orders queries by history, so its
 * ids serve only as rows of the live tables: everything outside sees our own serial ids, in rising order.
 */
export class RowIndex {
  readonly #ecs = createWorld();
  /** For each page key, the row of each id; 0 where there is no entity, since bitecs counts from 1. */
  readonly #pages = new Map<number, Uint32Array>();
  readonly #ids: number[] = [0];
  /** Told whenever an entity gains or loses a component. */
  readonly listeners = new Set<() => void>();
  #lastKey = -1;
  #lastPage: Uint32Array | undefined;

  register(component: object): void {
    registerComponent(this.#ecs, component);
  }

  /** 0 if there is no such entity. */
  rowOf(id: number): number {
    const key = pageKeyOf(id);
    if (key !== this.#lastKey) {
      this.#lastKey = key;
      this.#lastPage = this.#pages.get(key);
    }
    const row = this.#lastPage ? this.#lastPage[id & (pageSize - 1)] : 0;
    return this.#ids[row] === id ? row : 0;
  }

  has(row: number, component: object): boolean {
    return hasComponent(this.#ecs, row, component);
  }

  create(id: number): number {
    const row = addEntity(this.#ecs);
    const key = pageKeyOf(id);
    const page = this.#pages.get(key) ?? new Uint32Array(pageSize);
    this.#pages.set(key, page);
    this.#lastKey = -1;
    page[id & (pageSize - 1)] = row;
    this.#ids[row] = id;
    return row;
  }

  destroy(id: number): void {
    const page = this.#pages.get(pageKeyOf(id)) as Uint32Array;
    removeEntity(this.#ecs, page[id & (pageSize - 1)]);
    page[id & (pageSize - 1)] = 0;
    if (!page.some(Boolean)) this.#pages.delete(pageKeyOf(id));
    this.#lastKey = -1;
  }

  /** Says whether the entity lacked it. */
  add(row: number, component: object): boolean {
    return addComponent(this.#ecs, row, component);
  }

  remove(row: number, component: object): void {
    removeComponent(this.#ecs, row, component);
  }

  countWith(components: object[]): number {
    return query(this.#ecs, components).length;
  }

  membersWith(components: object[]): Members {
    const found = query(this.#ecs, components);
    const ids = new Uint32Array(found.length);
    let isSorted = true;
    for (let index = 0; index < ids.length; index++) {
      ids[index] = this.#ids[found[index]];
      isSorted &&= index === 0 || ids[index - 1] < ids[index];
    }
    if (isSorted) return { ids, rows: new Uint32Array(found) };
    const rows = new Uint32Array(ids.sort().length);
    for (let index = 0; index < ids.length; index++) rows[index] = this.rowOf(ids[index]);
    return { ids, rows };
  }

  membersOfPage(key: number, component: object): Members {
    const page = this.#pages.get(key);
    const [ids, rows]: number[][] = [[], []];
    for (let slot = 0; page && slot < pageSize; slot++) {
      if (!page[slot] || !this.has(page[slot], component)) continue;
      ids.push(key * pageSize + slot);
      rows.push(page[slot]);
    }
    return { ids: new Uint32Array(ids), rows: new Uint32Array(rows) };
  }
}
