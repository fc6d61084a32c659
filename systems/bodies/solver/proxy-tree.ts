import type { Bounds } from '../../../engine/geometry/bounds.ts';
import { DynamicTree } from '../../../engine/geometry/dynamic-tree.ts';
import { ascending, type BodyProxy } from './proxy.ts';

/** Some bodies, found by id or by their fat bounds. */
export class ProxyTree {
  readonly #proxies = new Map<number, BodyProxy>();
  readonly #leaves = new Map<number, number>();
  readonly #tree = new DynamicTree();

  get(id: number): BodyProxy | undefined {
    return this.#proxies.get(id);
  }

  all(): Iterable<BodyProxy> {
    return this.#proxies.values();
  }

  /** Adds a body, or takes note of its new fat bounds. */
  put(proxy: BodyProxy): void {
    const leaf = this.#leaves.get(proxy.id);
    if (leaf) this.#tree.move(leaf, proxy.fatBounds);
    else this.#leaves.set(proxy.id, this.#tree.insert(proxy.id, proxy.fatBounds));
    this.#proxies.set(proxy.id, proxy);
  }

  delete(id: number): void {
    const leaf = this.#leaves.get(id);
    if (leaf) this.#tree.remove(leaf);
    this.#leaves.delete(id);
    this.#proxies.delete(id);
  }

  /** In rising order of id. */
  within(box: Bounds): BodyProxy[] {
    const found: number[] = [];
    this.#tree.collect(box, found);
    return ascending(found).map((id) => this.#proxies.get(id) as BodyProxy);
  }
}
