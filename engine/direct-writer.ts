import type { Path } from './error.ts';
import { type Column, writeNumbers } from './fields/layout.ts';
import { accept, isPlain } from './fields/parse.ts';
import type { Simulation } from './simulation.ts';
import type { Table } from './storage/table.ts';

/** Which changes to one component need nothing but a check of the new value. */
export interface DirectPlan {
  readonly table: Table;
  /** The fields that are kept as numbers, and that no hook of the component and no resource watches. */
  readonly columns: ReadonlyMap<string, Column>;
  /** Other components whose `checkEntity` looks at this one. An entity that has any of them takes the full path. */
  readonly guards: readonly Table[];
}

const noPath: Path = [];

/** The value as the column keeps it; `undefined` if it is refused, or is a name that must be looked up. */
export function directValue({ spec }: Column, value: unknown): unknown {
  return spec.kind === 'entity' && typeof value !== 'number' ? undefined : accept(spec, value, noPath);
}

/** The only key of an object; `undefined` if it has none or several. */
function soleKey(object: object): string | undefined {
  let sole: string | undefined;
  for (const key in object) {
    if (sole !== undefined || !Object.hasOwn(object, key)) return undefined;
    sole = key;
  }
  return sole;
}

/**
 * The fast path of `set` and `each`: most of what a game's systems change is a few numbers of one component. Whatever it
 * cannot take, a bad value included, goes through `Edits`, which has the same result and all of the messages.
 */
export class DirectWriter {
  readonly #plans = new Map<string, DirectPlan>();
  readonly #columns: Column[] = [];
  readonly #values: unknown[] = [];

  constructor(private readonly simulation: Simulation) {}

  planFor(name: string): DirectPlan | undefined {
    const known = this.#plans.get(name);
    if (known) return known;
    const { tables, resources, rules } = this.simulation;
    const table = rules.components.has(name) ? tables.get(name) : undefined;
    if (!table) return undefined;
    const { check, checkEntity, revise, settle, watches } = table.definition;
    const isAmong = (list: readonly { readonly name: string }[] | undefined): boolean =>
      list?.some((other) => other.name === name) ?? true;
    const isTold = [...resources.values()].some((resource) => resource.edited && isAmong(resource.watches));
    const isWatched = (field: string): boolean =>
      isTold || (Boolean(check ?? checkEntity ?? revise ?? settle) && (watches?.fields.includes(field) ?? true));
    const columns = table.layout.columns.filter((column) => column.width > 0 && !isWatched(column.name));
    const guards = [...tables.values()].filter(
      ({ definition: other }) =>
        other.name !== name && (other.checkEntity ?? other.revise) && isAmong(other.watches?.components),
    );
    const plan = { table, columns: new Map(columns.map((column) => [column.name, column])), guards };
    // While resources are still being made, a later one may yet watch this component.
    if (resources.size === rules.resources.length) this.#plans.set(name, plan);
    return plan;
  }

  isGuarded({ guards }: DirectPlan, id: number): boolean {
    for (let index = 0; index < guards.length; index++)
      if (guards[index].count > 0 && guards[index].rowOf(id) >= 0) return true;
    return false;
  }

  /** Follows a write to an entity's row. */
  wrote(table: Table, id: number, row: number): void {
    const { simulation } = this;
    simulation.changeCount++;
    table.touch(id);
    if (!simulation.inSystems) table.teleport(id, row);
  }

  /** Makes the changes and returns true, or else changes nothing. */
  trySet(id: number, changes: unknown): boolean {
    if (!isPlain(changes)) return false;
    const name = soleKey(changes);
    const plan = name === undefined ? undefined : this.planFor(name);
    const given = plan && changes[name as string];
    const row = plan ? plan.table.rowOf(id) : -1;
    if (!plan || row < 0 || !isPlain(given) || this.isGuarded(plan, id)) return false;
    const [columns, values] = [this.#columns, this.#values];
    let count = 0;
    for (const field in given) {
      const column = Object.hasOwn(given, field) ? plan.columns.get(field) : undefined;
      const value = column && directValue(column, given[field]);
      if (!column || value === undefined) return false;
      columns[count] = column;
      values[count++] = value;
    }
    if (count === 0) return false;
    const { table } = plan;
    for (let index = 0; index < count; index++)
      writeNumbers(columns[index], values[index], table.numbers, row * table.layout.stride);
    this.wrote(table, id, row);
    return true;
  }
}
