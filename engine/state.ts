import type { WorldEvent } from './events.ts';
import type { HashFunction } from './hash.ts';
import type { RandomState } from './random.ts';
import type { Setup } from './setup.ts';
import type { Page } from './storage/page.ts';
import type { PageGroup, TableData, Tables } from './storage/table-data.ts';
import { pendingHash } from './timeline.ts';

/** The small part of the state that belongs to no entity and no resource. */
export interface Globals {
  tick: number;
  /** The next id for a spawn made by a call or the timeline, and for one made by a system. */
  nextCalledId: number;
  nextSystemId: number;
  /** What each player last gave. */
  inputs: Readonly<Record<string, unknown>>;
  events: readonly WorldEvent[];
  /** How often each cause has spawned, emitted or asked for a seed in this tick. */
  causes: Record<string, number>;
}

/** Everything that affects a later tick, as immutable plain data. */
export interface State {
  readonly setup: Setup;
  readonly globals: Readonly<Globals>;
  readonly random: RandomState;
  readonly tables: Tables;
  readonly resources: Readonly<Record<string, unknown>>;
}

/** Systems number their entities apart, so that an id given to a caller still holds after a rollback changes what they spawn. */
export const firstSystemId = 1_000_000_001;
export const lastId = 0xffffffff;

/** A state's hash, and the start of that of each component and resource in use: enough to tell where two part. */
export interface Digest {
  readonly hash: string;
  readonly parts: Readonly<Record<string, string>>;
}

const partDigits = 4;

const boxHashes = ({ boxes }: Page): string => boxes.map((box) => box?.hash ?? '').join();

/** Hashes states. It remembers the hash of each page, group and table for as long as any capture has it. */
export class StateHasher {
  readonly #known = new WeakMap<object, string>();

  constructor(
    private readonly tickRate: number,
    readonly hash: HashFunction,
  ) {}

  digest(
    { setup, globals, random, tables }: Omit<State, 'resources'>,
    resourceHashes: readonly [string, string][],
  ): Digest {
    // What is empty is left out, so that a component that a world never uses does not change its hash.
    const parts: [string, string][] = [];
    for (const name in tables) if (tables[name].count > 0) parts.push([name, this.#hashTable(tables[name])]);
    // A resource's hash may be any text.
    for (const [name, text] of resourceHashes) if (text) parts.push([`resource ${name}`, this.hash(text)]);
    const hash = this.hash(
      this.#once(setup, () => this.hash(this.tickRate, setup.seed, setup.gravity, setup.defaults)),
      pendingHash(setup.timeline, globals.tick),
      globals,
      random,
      parts.toSorted(([a], [b]) => (a < b ? -1 : 1)).join(),
    );
    return { hash, parts: Object.fromEntries(parts.map(([name, whole]) => [name, whole.slice(0, partDigits)])) };
  }

  #hashTable(table: TableData): string {
    const ofPage = (page: Page | undefined): string =>
      page ? this.#once(page, () => this.hash(page.ids, page.numbers, page.previous, boxHashes(page))) : '';
    const ofGroup = (group: PageGroup): string => this.#once(group, () => this.hash(group.pages.map(ofPage).join('')));
    return this.#once(table, () => this.hash(table.groups.map(ofGroup).join('')));
  }

  #once(data: object, hash: () => string): string {
    let known = this.#known.get(data);
    if (known === undefined) {
      known = hash();
      this.#known.set(data, known);
    }
    return known;
  }
}
