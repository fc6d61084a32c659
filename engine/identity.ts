import type { Component } from './component.ts';
import { field } from './fields/field.ts';

const fields = { name: field.optional(field.string()), parent: field.entity() };

/** Every entity's name and parent, stored like a component so that they are saved and hashed like one. */
export const identity: Component<'identity', typeof fields> = { name: 'identity', fields };

/** Lookups that follow from every entity's identity. */
export class Directory {
  readonly #names = new Map<string, number>();
  readonly #children = new Map<number, Set<number>>();

  add(id: number, name: string | undefined, parent: number | undefined): void {
    if (name !== undefined) this.#names.set(name, id);
    if (parent) this.#children.set(parent, (this.#children.get(parent) ?? new Set<number>()).add(id));
  }

  delete(id: number, name: string | undefined, parent: number | undefined): void {
    if (name !== undefined) this.#names.delete(name);
    const siblings = parent ? this.#children.get(parent) : undefined;
    if (siblings?.delete(id) && siblings.size === 0) this.#children.delete(parent as number);
  }

  /** Editors save an accented letter as one character or as two. Names are kept with one, and found by either. */
  find(name: string): number | undefined {
    return this.#names.get(name) ?? this.#names.get(String(name).normalize());
  }

  names(): string[] {
    return [...this.#names.keys()].sort();
  }

  childrenOf(id: number): number[] {
    return [...(this.#children.get(id) ?? [])].sort((a, b) => a - b);
  }
}
