import { ChangeTracker } from '../../engine/changes.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { tableOf } from '../../engine/storage/table-reader.ts';

/**
 * Follows a component of which only the few entities with some value in one field matter, such as the planes among the
 * shapes. It passes over every page that has none of them and had none, and so may also list their neighbours.
 */
export class RareChanges<Own extends Component> extends ChangeTracker {
  readonly #pagesWithAny = new Set<number>();

  constructor(
    private readonly reader: Reader<Component>,
    private readonly component: Own,
    private readonly field: keyof Own['fields'] & string,
    private readonly matters: (stored: number) => boolean,
  ) {
    super([component]);
  }

  /** Whether an entity is one of the few now. */
  includes(id: number): boolean {
    const table = tableOf(this.reader, this.component);
    const row = table.rowOf(id);
    const { stride, offsets } = table.layout;
    return row >= 0 && this.matters(table.cellsOf(id).numbers[row * stride + offsets[this.field]]);
  }

  protected override follows(key: number): boolean {
    const table = tableOf(this.reader, this.component);
    const { stride, offsets } = table.layout;
    const numbers = table.page(key)?.numbers ?? [];
    let hasAny = false;
    for (let at = offsets[this.field]; !hasAny && at < numbers.length; at += stride) hasAny = this.matters(numbers[at]);
    if (!hasAny) return this.#pagesWithAny.delete(key);
    this.#pagesWithAny.add(key);
    return true;
  }
}
