import { type DirectPlan, directValue } from './direct-writer.ts';
import { refuseValue } from './error.ts';
import { type Column, readNumbers, readRow, writeNumbers } from './fields/layout.ts';
import type { Plain } from './fields/parse.ts';
import type { Simulation } from './simulation.ts';
import type { Table } from './storage/table.ts';
import type { ComponentKey } from './storage/table-reader.ts';

/** An array or an object that a visit was handed, and may have changed in place. */
interface Loan {
  readonly column: Column;
  readonly value: unknown;
  /** The field when it was lent. */
  readonly original: unknown;
}

function isSame(a: unknown, b: unknown): boolean {
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return a === b;
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, index) => isSame(item, b[index]));
  return Object.keys({ ...a, ...b }).every((key) => isSame((a as Plain)[key], (b as Plain)[key]));
}

/** Stands at one entity's row of one component. Its `fields` reads and writes that row through accessors. */
class Cursor {
  id = 0;
  row = 0;
  /** True while no visited entity can have one of the plan's guards, so that none needs to be asked. */
  isUnguarded = false;
  readonly loans: Loan[] = [];
  readonly fields: object;
  readonly table: Table;

  constructor(
    private readonly simulation: Simulation,
    readonly plan: DirectPlan,
  ) {
    this.table = plan.table;
    const prototype = {};
    for (const column of this.table.layout.columns)
      Object.defineProperty(prototype, column.name, { enumerable: true, ...this.#accessors(column) });
    this.fields = Object.preventExtensions(Object.create(prototype));
  }

  /** Writes back what the visit changed in the arrays and objects that it was handed. */
  settleLoans(): void {
    for (const { column, value, original } of this.loans.splice(0))
      if (!isSame(value, original) && this.table.rowOf(this.id) >= 0) this.#assign(column, value);
  }

  #accessors(column: Column): Pick<PropertyDescriptor, 'get' | 'set'> {
    const { table, simulation } = this;
    const { spec, offset } = column;
    const { stride } = table.layout;
    if (spec.kind !== 'number' || spec.integer || spec.optional || spec.derived || !this.plan.columns.has(column.name))
      return { get: () => this.#read(column), set: (value) => this.#assign(column, value) };
    // A plain number is what most loops change, so its accessors are small enough for a compiler to inline.
    const [min, max] = [spec.min ?? -Number.MAX_VALUE, spec.max ?? Number.MAX_VALUE];
    const { direct } = simulation;
    return {
      get: () => table.numbers[this.row * stride + offset],
      set: (value) => {
        if (typeof value === 'number' && value >= min && value <= max && this.isUnguarded) {
          table.numbers[this.row * stride + offset] = value + 0;
          direct.wrote(table, this.id, this.row);
        } else this.#assign(column, value);
      },
    };
  }

  #current(column: Column): unknown {
    const { table } = this;
    if (column.width) return readNumbers(column, table.numbers, this.row * table.layout.stride);
    return readRow({ ...table.layout, columns: [column] }, table, this.row, this.simulation.assetOf, true)[column.name];
  }

  #read(column: Column): unknown {
    if (column.width === 1) return this.#current(column);
    for (const loan of this.loans) if (loan.column === column) return loan.value;
    const value = this.#current(column);
    if (typeof value === 'object') this.loans.push({ column, value, original: this.#current(column) });
    return value;
  }

  #assign(column: Column, value: unknown): void {
    const { table, plan, id, row, loans } = this;
    const { direct } = this.simulation;
    const lent = loans.findIndex((loan) => loan.column === column);
    if (lent >= 0) loans.splice(lent, 1);
    const isDirect =
      plan.columns.has(column.name) && (this.isUnguarded || (table.rowOf(id) === row && !direct.isGuarded(plan, id)));
    const parsed = isDirect ? directValue(column, value) : undefined;
    if (parsed === undefined) this.simulation.set(id, { [table.definition.name]: { [column.name]: value ?? null } });
    else {
      writeNumbers(column, parsed, table.numbers, row * table.layout.stride);
      direct.wrote(table, id, row);
    }
  }
}

/** Cursors that are not in use, by table. Making one is slow, and a loop runs faster on one that it has met before. */
const createPool = (): Map<Table, Cursor[]> => new Map();

function takeCursor(simulation: Simulation, table: Table, spare: Map<Table, Cursor[]>): Cursor {
  const plan = simulation.direct.planFor(table.definition.name);
  if (!plan) throw refuseValue(['components'], table.definition.name, 'a component');
  if (!spare.has(table)) spare.set(table, []);
  return spare.get(table)?.pop() ?? new Cursor(simulation, plan);
}

/** `context.each`. A visit may spawn and remove: new entities are not visited, and nor are those that have gone. */
export function visitEach(
  simulation: Simulation,
  components: readonly ComponentKey[],
  visit: (id: number, ...fields: object[]) => void,
): void {
  if (!Array.isArray(components)) throw refuseValue(['components'], components, 'a list of components');
  if (typeof visit !== 'function') throw refuseValue(['visit'], visit, 'a function');
  const tables = components.map((component) => simulation.table(component));
  const { ids, rows } = simulation.membersOf(tables);
  if (ids.length === 0) return;
  const spare = simulation.cached(createPool);
  const cursors = tables.map((table) => takeCursor(simulation, table, spare));
  const fields = cursors.map((cursor) => cursor.fields);
  const [first, second] = fields;
  for (const cursor of cursors)
    cursor.isUnguarded = cursor.plan.guards.every((guard) => !guard.count || !simulation.countIn([...tables, guard]));
  // After an entity has come or gone, a row may be another's, so each write then looks its entity up.
  let isSteady = true;
  const stopWatching = simulation.onMembersChange(() => {
    isSteady = false;
    for (const cursor of cursors) cursor.isUnguarded = false;
  });
  try {
    for (let index = 0; index < ids.length; index++) {
      const id = ids[index];
      if (!isSteady && tables.some((table) => table.rowOf(id) < 0)) continue;
      for (let place = 0; place < cursors.length; place++) {
        cursors[place].id = id;
        cursors[place].row = rows[index];
      }
      if (cursors.length === 1) visit(id, first);
      else if (cursors.length === 2) visit(id, first, second);
      else visit(id, ...fields);
      for (let place = 0; place < cursors.length; place++)
        if (cursors[place].loans.length) cursors[place].settleLoans();
    }
  } finally {
    stopWatching();
    for (const cursor of cursors) {
      cursor.id = cursor.loans.length = 0;
      cursor.isUnguarded = false;
      spare.get(cursor.table)?.push(cursor);
    }
  }
}
