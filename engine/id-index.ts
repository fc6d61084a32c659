const none: ReadonlySet<number> = new Set();

/** Sets of ids, by another id. An empty set is not kept, and 0, which stands for no entity, has none. */
export class IdIndex {
  readonly #sets = new Map<number, Set<number>>();

  get(key: number): ReadonlySet<number> {
    return this.#sets.get(key) ?? none;
  }

  has(key: number): boolean {
    return this.#sets.has(key);
  }

  keys(): Iterable<number> {
    return this.#sets.keys();
  }

  add(key: number, id: number): void {
    if (key) this.#sets.set(key, (this.#sets.get(key) ?? new Set<number>()).add(id));
  }

  delete(key: number, id: number): void {
    const ids = this.#sets.get(key);
    if (ids?.delete(id) && ids.size === 0) this.#sets.delete(key);
  }
}
