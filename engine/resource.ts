import type { Component } from './component.ts';
import type { Context } from './context.ts';
import type { HashFunction } from './hash.ts';

/** State that is not columns. `Saved`, `View` and the neutral form are immutable, structured-cloneable data. */
export interface Resource<Saved = unknown, View = unknown> {
  /** Should share with earlier captures whatever has not changed. */
  capture(): Saved;
  /** Runs after the entities have been restored. */
  restore(saved: Saved): void;
  /** Must not depend on how the state was reached. Empty for a resource that holds nothing. `digest` is a fast hash to build it with. */
  hash(digest: HashFunction): string;
  /** Names each place where two captures differ, with both values. */
  diff(a: Saved, b: Saved): string[];
  /** The state free of any library's own bytes, so that a later release can open it. */
  exportNeutral(saved: Saved): unknown;
  /** Like `restore`, from the neutral form. */
  importNeutral(neutral: unknown): void;
  /** Awaited by `advance` before anything may read all of it: brings back what an accelerator holds. */
  gather?(): Promise<void>;
  /** The part that snapshots carry. */
  view?(): View;
  /** Told after a spawn or a set, with the components that it touched, and `'parent'` if that changed. */
  edited?(id: number, components: readonly string[]): void;
  /** The components that `edited` needs to be told of. It is slower to be told of all, which is the default. */
  readonly watches?: readonly { readonly name: string }[];
  /** Told before an entity goes; children come before their parents. */
  removing?(id: number): void;
  dispose?(): void;
}

export interface ResourceType<Live extends Resource = Resource> {
  readonly name: string;
  create(context: Context<Component>): Live | Promise<Live>;
}

export function defineResource<Live extends Resource>(definition: ResourceType<Live>): ResourceType<Live> {
  return Object.freeze({ ...definition });
}
