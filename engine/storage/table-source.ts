import type { Component } from '../component.ts';
import type { Peek } from '../context.ts';
import type { Cells, Layout } from '../fields/layout.ts';
import type { Page } from './page.ts';

/** One component of a live world or of a snapshot, for reading. */
export interface TableSource {
  readonly layout: Layout;
  /** Differs whenever any of it may. */
  readonly revision: number;
  /** Differs whenever an entity may have gained or lost the component. */
  readonly memberRevision: number;
  /** How many entities have the component. */
  readonly count: number;
  /** The entity's row in `cellsOf(id)`; −1 if it lacks the component. */
  rowOf(id: number): number;
  /** Where an entity that has the component is kept. */
  cellsOf(id: number): Cells & { readonly previous: Float64Array | undefined };
  peek(): Peek<Component>;
  page(key: number): Page | undefined;
  pageKeys(): Iterable<number>;
  /** Stands for the table as it is now, for `keysChangedSince`. */
  version(): object;
  /** At least the keys of all pages that differ from a version; `undefined` if it cannot tell. */
  keysChangedSince(version: object): Iterable<number> | undefined;
}
