import type { WorldEvent } from './events.ts';
import { hashOf } from './hash.ts';
import type { RandomState } from './random.ts';
import type { Setup } from './setup.ts';
import { joinPages } from './storage/page.ts';
import { pagesOf, type TableData, type Tables } from './storage/table-data.ts';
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
  /** How often each cause has asked for a seed in this tick. */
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

function hashTable(table: TableData): string {
  const { ids, numbers, previous = numbers, boxes } = joinPages(table.layout, pagesOf(table));
  return hashOf(
    ids,
    numbers,
    table.layout.interpolates ? previous : undefined,
    boxes.map((box) => box?.hash ?? '').join(),
  );
}

/** Hashes states, remembering each table for as long as it is unchanged. */
export class StateHasher {
  readonly #tables = new WeakMap<TableData, string>();

  constructor(private readonly tickRate: number) {}

  digest(
    { setup, globals, random, tables }: Omit<State, 'resources'>,
    resourceHashes: readonly [string, string][],
  ): Digest {
    // What is empty is left out, so that a component that a world never uses does not change its hash.
    const used = Object.entries(tables).filter(([, table]) => table.count > 0);
    const ofTables = used.map(([name, table]) => [name, this.#hashTable(table)]);
    const ofResources = resourceHashes.filter(([, hash]) => hash);
    const hash = hashOf(
      [this.tickRate, setup.seed, setup.gravity, setup.defaults, pendingHash(setup.timeline, globals.tick)],
      globals,
      random,
      Object.fromEntries(ofTables),
      Object.fromEntries(ofResources),
    );
    // A resource's hash may be any text.
    const parts = [...ofTables, ...ofResources.map(([name, text]) => [`resource ${name}`, hashOf(text)])];
    return { hash, parts: Object.fromEntries(parts.map(([name, whole]) => [name, whole.slice(0, partDigits)])) };
  }

  #hashTable(table: TableData): string {
    const hash = this.#tables.get(table) ?? hashTable(table);
    this.#tables.set(table, hash);
    return hash;
  }
}
