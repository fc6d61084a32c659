import { ChangeTracker } from '../engine/changes.ts';
import type { Component } from '../engine/component.ts';
import type { Reader } from '../engine/context.ts';

/**
 * Makes a query for the entities that pass a test, in rising order of id. It tests an entity again only when one of
 * `components` has changed on it, so the test must read nothing else. The list is the same object until one does.
 */
export function entitiesWhere(
  components: readonly Component[],
  test: (reader: Reader<Component>, id: number) => boolean,
): (reader: Reader<Component>) => readonly number[] {
  const createCache = () => ({ tracker: new ChangeTracker(components), found: new Set<number>(), ids: [] as number[] });
  return (reader) => {
    const cache = reader.cached(createCache);
    let hasChanged = false;
    for (const id of cache.tracker.since(reader)) {
      if (cache.found.delete(id)) hasChanged = true;
      if (!test(reader, id)) continue;
      cache.found.add(id);
      hasChanged = true;
    }
    if (hasChanged) cache.ids = [...cache.found].sort((a, b) => a - b);
    return cache.ids;
  };
}
