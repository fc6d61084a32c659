// The bounded past of each effect and fire: where it has been, the parameters that it has had, and the wind.
import { effect } from '../../components/effects/effect.ts';
import { fire } from '../../components/fire.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import type { HashFunction } from '../../engine/hash.ts';
import { defineResource, type Resource } from '../../engine/resource.ts';

/** A span of an effect's life in which its parameters stay the same. Times are ages, in seconds. */
export interface Epoch {
  readonly since: number;
  readonly parameters: Readonly<Record<string, unknown>>;
  /** The age at which it stops emitting, if that was given. */
  readonly duration?: number;
  /** Those of its `EffectPlan`. */
  readonly tail: number;
  readonly end: number;
}

export interface History {
  /** Oldest first. The last is the present one. */
  readonly epochs: readonly Epoch[];
  /** As paths.ts describes. */
  readonly path?: Float64Array;
}

type Page = Readonly<Record<string, History>>;

export interface Histories {
  /** By component and entity, as `keyOf` gives. They are kept in pages, so that a change to one copies and hashes few. */
  readonly pages: Readonly<Record<number, Page>>;
  /** Each change of the wind, oldest first, as its time and the new wind. It is empty while there is nothing to blow. */
  readonly gusts: Float64Array;
}

const pageOf = (id: number): number => id >>> 5;
const keyOf = ({ name }: { readonly name: string }, id: number): string => `${id} ${name}`;

export function historyIn(
  all: Histories | undefined,
  component: { readonly name: string },
  id: number,
): History | undefined {
  return all?.pages[pageOf(id)]?.[keyOf(component, id)];
}

/** The entities whose histories may differ between two captures. */
export function changedHistories(before: Histories | undefined, now: Histories | undefined): number[] {
  if (before?.pages === now?.pages) return [];
  return Object.entries(now?.pages ?? {}).flatMap(([number, page]) => {
    const old = before?.pages[Number(number)];
    return page === old
      ? []
      : Object.keys(page).flatMap((key) => (page[key] === old?.[key] ? [] : Number.parseInt(key, 10)));
  });
}

export class EffectHistories implements Resource<Histories, Histories> {
  readonly watches = [effect, fire];
  #pages = new Map<number, Page>();
  #gusts: Float64Array = new Float64Array(0);
  #captured: Histories | undefined;
  readonly #hashes = new WeakMap<object, string>();

  constructor(private readonly reader: Pick<Reader<Component>, 'has'>) {}

  get gusts(): Float64Array {
    return this.#gusts;
  }

  set gusts(gusts: Float64Array) {
    this.#gusts = gusts;
    this.#captured &&= { pages: this.#captured.pages, gusts };
  }

  get isEmpty(): boolean {
    return this.#pages.size === 0;
  }

  get(component: { readonly name: string }, id: number): History | undefined {
    return this.#pages.get(pageOf(id))?.[keyOf(component, id)];
  }

  /** `undefined` forgets it. */
  set(component: { readonly name: string }, id: number, history: History | undefined): void {
    if (history === this.get(component, id)) return;
    const { [keyOf(component, id)]: _, ...page }: Record<string, History> = this.#pages.get(pageOf(id)) ?? {};
    if (history) page[keyOf(component, id)] = history;
    if (history || Object.keys(page).length > 0) this.#pages.set(pageOf(id), page);
    else this.#pages.delete(pageOf(id));
    if (this.#pages.size === 0) this.#gusts = new Float64Array(0);
    this.#captured = undefined;
  }

  capture(): Histories {
    this.#captured ??= { pages: Object.fromEntries(this.#pages), gusts: this.#gusts };
    return this.#captured;
  }

  view(): Histories {
    return this.capture();
  }

  restore(saved: Histories): void {
    if (saved === this.#captured) return;
    this.#pages = new Map(Object.entries(saved.pages).map(([number, page]) => [Number(number), page]));
    this.#gusts = saved.gusts;
    this.#captured = saved;
  }

  hash(digest: HashFunction): string {
    if (this.#pages.size === 0) return '';
    const known = (part: object, make: () => string): string => {
      if (!this.#hashes.has(part)) this.#hashes.set(part, make());
      return this.#hashes.get(part) as string;
    };
    const ofHistory = (history: History): string =>
      known(history, () =>
        digest(
          known(history.epochs, () => digest(history.epochs)),
          history.path,
        ),
      );
    const ofPage = (page: Page): string =>
      known(page, () =>
        digest(
          Object.keys(page)
            .sort()
            .map((key) => key + ofHistory(page[key])),
        ),
      );
    const { pages, gusts } = this.capture();
    return digest(
      known(pages, () => digest(Object.values(pages).map(ofPage))),
      known(gusts, () => digest(gusts)),
    );
  }

  diff(a: Histories, b: Histories): string[] {
    const [first, second] = [a, b].map(({ pages, gusts }) => Object.assign({ wind: gusts }, ...Object.values(pages)));
    return Object.keys({ ...first, ...second }).flatMap((key) =>
      JSON.stringify(first[key]) === JSON.stringify(second[key])
        ? []
        : `the past of ${key === 'wind' ? 'the wind' : `entity ${key}`} differs`,
    );
  }

  exportNeutral(saved: Histories): Histories {
    return saved;
  }

  importNeutral(neutral: unknown): void {
    this.restore(neutral as Histories);
  }

  edited(id: number): void {
    for (const component of this.watches) if (!this.reader.has(id, component)) this.set(component, id, undefined);
  }

  removing(id: number): void {
    if (this.#pages.has(pageOf(id))) for (const component of this.watches) this.set(component, id, undefined);
  }
}

export const effectHistories = defineResource({
  name: 'effectHistories',
  create: (context) => new EffectHistories(context),
});
