import type { Component } from '../component.ts';
import { field } from '../fields/field.ts';
import { layoutOf } from '../fields/layout.ts';
import type { Page } from './page.ts';

const fields = { name: field.optional(field.string()), parent: field.entity(), cause: field.number({ default: 0 }) };

/** Every entity's name, parent and cause, stored like a component so that they are saved and hashed like one. */
export const identity: Component<'identity', typeof fields> = { name: 'identity', fields };

export const identityLayout = layoutOf(fields);

/** The name and the parent in a row of the identity table. */
export const nameIn = (cells: Pick<Page, 'boxes'>, row: number): string | undefined =>
  cells.boxes[row]?.value as string | undefined;
export const parentIn = (cells: { readonly numbers: ArrayLike<number> }, row: number): number | undefined =>
  cells.numbers[row * identityLayout.stride] || undefined;

/** Lookups that follow from every entity's identity. */
export class Directory {
  readonly #names = new Map<string, number>();
  readonly #children = new Map<number, Set<number>>();

  add(id: number, name: string | undefined, parent: number | undefined): void {
    if (name !== undefined) this.#names.set(name, id);
    if (parent) this.#children.set(parent, (this.#children.get(parent) ?? new Set<number>()).add(id));
  }

  delete(id: number, name: string | undefined, parent: number | undefined): void {
    // Pages are replaced in any order, so the name may already be another entity's.
    if (name !== undefined && this.#names.get(name) === id) this.#names.delete(name);
    const siblings = parent ? this.#children.get(parent) : undefined;
    if (siblings?.delete(id) && siblings.size === 0) this.#children.delete(parent as number);
  }

  /** Follows a change to one page of the identity table. */
  replace(before: Page | undefined, after: Page | undefined): void {
    if (before === after) return;
    before?.ids.forEach((id, row) => void this.delete(id, nameIn(before, row), parentIn(before, row)));
    after?.ids.forEach((id, row) => void this.add(id, nameIn(after, row), parentIn(after, row)));
  }

  /** Editors save an accented letter as one character or as two. Names are kept with one, and found by either. */
  find(name: string): number | undefined {
    return this.#names.get(name) ?? this.#names.get(String(name).normalize());
  }

  names(): string[] {
    return [...this.#names.keys()].sort();
  }

  childrenOf(id: number): number[] {
    const children = this.#children.get(id);
    return children ? [...children].sort((a, b) => a - b) : [];
  }
}
