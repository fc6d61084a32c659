import { type BodyProxy, byId } from './proxy.ts';
import type { Region } from './region.ts';

/** The dynamic bodies that are awake or have been edited. */
export class AwakeBodies {
  readonly #members = new Set<BodyProxy>();
  #sorted: readonly BodyProxy[] | undefined;

  /** In rising order of id. It is a new list after any change. */
  get list(): readonly BodyProxy[] {
    this.#sorted ??= [...this.#members].sort(byId);
    return this.#sorted;
  }

  add(proxy: BodyProxy): void {
    if (this.#members.size < this.#members.add(proxy).size) this.#sorted = undefined;
  }

  delete(proxy: BodyProxy): void {
    if (this.#members.delete(proxy)) this.#sorted = undefined;
  }

  byRegion(): Map<Region, BodyProxy[]> {
    const groups = new Map<Region, BodyProxy[]>();
    for (const proxy of this.list)
      if (!groups.get(proxy.region as Region)?.push(proxy)) groups.set(proxy.region as Region, [proxy]);
    return groups;
  }
}
