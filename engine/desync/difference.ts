import { addChanged } from '../changes.ts';
import { type Checkpoint, stateOf } from '../checkpoint.ts';
import type { Component } from '../component.ts';
import { entityLabel } from '../edits.ts';
import { type Path, showPath, showValue } from '../error.ts';
import { type Column, readNumbers } from '../fields/layout.ts';
import { nameIn } from '../storage/identity.ts';
import { type Page, pageKeyOf, rowOfId } from '../storage/page.ts';
import { emptyTable, pageAt, type TableData } from '../storage/table-data.ts';
import { World } from '../world.ts';

/** One place where two states differ. */
export interface Difference {
  /** `world` is all that is in no entity or resource: the tick, inputs, events, random streams and the setup. */
  readonly kind: 'entity' | 'resource' | 'world';
  readonly entity?: number;
  readonly name?: string;
  /** Or the resource's name. */
  readonly component?: string;
  readonly field?: string;
  /** In the first state and in the second. A resource gives them only in `text`. */
  readonly values?: readonly [unknown, unknown];
  readonly text: string;
}

type Pair<Item> = readonly [Item, Item];

function both(values: Pair<unknown>): string {
  return values.map((value) => (Object.is(value, -0) ? '-0' : showValue(value))).join(' and ');
}

/** The first place inside two pieces of plain data where they differ. */
function firstUnequal([a, b]: Pair<unknown>, path: Path = []): { path: Path; values: Pair<unknown> } | undefined {
  if (Object.is(a, b)) return undefined;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return { path, values: [a, b] };
  for (const key of Object.keys({ ...a, ...b })) {
    const inner = [a, b].map((holder) => (holder as Record<string, unknown>)[key]) as [unknown, unknown];
    const found = firstUnequal(inner, [...path, Array.isArray(a) ? Number(key) : key]);
    if (found) return found;
  }
  return undefined;
}

/** Where an entity is in a table. */
interface Place {
  readonly table: TableData;
  readonly page: Page;
  readonly row: number;
}

function placeIn(table: TableData | undefined, id: number): Place | undefined {
  const page = table && pageAt(table, pageKeyOf(id));
  const row = page ? rowOfId(page.ids, id) : -1;
  return table && page && row >= 0 ? { table, page, row } : undefined;
}

function cellOf({ table: { layout }, page, row }: Place, column: Column | undefined, past: boolean): unknown {
  const { numbers, previous = numbers, boxes } = page;
  if (!column) return undefined;
  if (column.width) return readNumbers(column, past ? previous : numbers, row * layout.stride);
  const box = boxes[row * layout.boxStride + column.offset];
  if (box && column.spec.kind === 'asset') return `${box.value} (${box.hash.slice(0, 8)})`;
  const grid = box?.grid;
  if (!grid) return box?.value;
  return Array.from({ length: grid.rows }, (_, at) => [
    ...grid.values.subarray(at * grid.columns, (at + 1) * grid.columns),
  ]);
}

function* fieldDifferences(
  component: string,
  places: Pair<Place>,
  past: boolean,
): Generator<Pick<Difference, 'component' | 'field' | 'values' | 'text'>> {
  const layouts = places.map(({ table }) => table.layout);
  for (const field of Object.keys({ ...layouts[0].offsets, ...layouts[1].offsets })) {
    const [first, second] = layouts.map(({ columns }) => columns.find(({ name }) => name === field));
    if (past && !first?.width) continue;
    const whole = [cellOf(places[0], first, past), cellOf(places[1], second, past)] as const;
    const inner = firstUnequal(whole, [component, field]);
    if (!inner) continue;
    const text = `: ${showPath(inner.path)} ${past ? 'at the tick before was' : 'is'} ${both(inner.values)}`;
    yield { component, field, values: first?.width ? whole : inner.values, text };
  }
}

/** With `past`, it compares the values at the tick before, which snapshots blend from. */
function* entityDifferences(states: Pair<Checkpoint>, past: boolean): Generator<Difference> {
  const [a, b] = states.map((checkpoint) => stateOf(checkpoint).tables);
  const changed = Object.keys({ ...a, ...b }).map((component) => {
    const [none, ids] = [emptyTable((a[component] ?? b[component]).layout), new Set<number>()];
    if (!past || none.layout.interpolates) addChanged(a[component] ?? none, b[component] ?? none, past, ids);
    return { component, ids };
  });
  for (const entity of Uint32Array.from(new Set(changed.flatMap(({ ids }) => [...ids]))).sort()) {
    const [inA, inB] = [a, b].map(({ identity }) => placeIn(identity, entity));
    const name = (inA && nameIn(inA.page, inA.row)) ?? (inB && nameIn(inB.page, inB.row));
    const found = ({ text, ...rest }: Omit<Difference, 'kind'>): Difference => {
      return { kind: 'entity', entity, name, ...rest, text: `${entityLabel(name, `entity ${entity}`)}${text}` };
    };
    const inOnlyOne = (first: unknown, text: string): Omit<Difference, 'kind'> => {
      return { text: `${text} only in the ${first ? 'first' : 'second'}`, values: [Boolean(first), !first] };
    };
    const components = changed.filter(({ ids }) => ids.has(entity)).map(({ component }) => component);
    if (!inA || !inB) {
      if (!past) yield found(inOnlyOne(inA, ` (${components.filter((key) => key !== 'identity').join(', ')}) is`));
      continue;
    }
    for (const component of components) {
      const [first, second] = [a, b].map((tables) => placeIn(tables[component], entity));
      if (first && second) for (const one of fieldDifferences(component, [first, second], past)) yield found(one);
      else if (!past) yield found({ ...inOnlyOne(first, ` has ${component}`), component });
    }
  }
}

function* worldDifferences(states: Pair<Checkpoint>): Generator<Difference> {
  const [a, b] = states
    .map((checkpoint) => ({ ...checkpoint, ...stateOf(checkpoint) }))
    .map(({ tick, fingerprint, setup, globals, random }) => ({
      tickRate: Number(fingerprint.tickRate),
      ...setup,
      timeline: setup.timeline
        .filter((entry) => entry.tick > tick)
        .map((entry) => ({ tick: entry.tick, ...entry.action })),
      random,
      ...globals,
    }));
  for (const key of Object.keys(a) as (keyof typeof a)[]) {
    const found = firstUnequal([a[key], b[key]], [key === 'timeline' ? 'the timeline to come' : key]);
    if (!found) continue;
    const { path, values } = found;
    yield {
      kind: 'world',
      field: showPath([key, ...path.slice(1)]),
      values,
      text: `${showPath(path)} is ${both(values)}`,
    };
  }
}

/** Where two checkpoints differ, entities first. `world` is any that has their resources. */
export function* diffCheckpoints<C extends Component>(
  world: World<C>,
  a: Checkpoint,
  b: Checkpoint,
): Generator<Difference> {
  let hasFound = false;
  for (const difference of entityDifferences([a, b], false)) {
    hasFound = true;
    yield difference;
  }
  for (const [component, resource] of World.partsOf(world).simulation.resources) {
    const [first, second] = [a, b].map((checkpoint) => stateOf(checkpoint).resources[component]);
    if (first === second || first === undefined || second === undefined) continue;
    for (const place of resource.diff(first, second))
      yield { kind: 'resource', component, text: `${component}: ${place}` };
  }
  if (!hasFound) yield* entityDifferences([a, b], true);
  yield* worldDifferences([a, b]);
}
