import type { GridAsset } from '../assets/asset.ts';
import type { Checkpoint } from '../checkpoint.ts';
import type { Component } from '../component.ts';
import { entityLabel } from '../edits.ts';
import { type Path, showPath, showValue } from '../error.ts';
import { type Column, readNumbers } from '../fields/layout.ts';
import { rowOfId, type TableData } from '../table.ts';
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

function cellOf(
  { grids }: Checkpoint,
  table: TableData,
  row: number,
  column: Column | undefined,
  past: boolean,
): unknown {
  const { layout, numbers, previous = numbers, boxes } = table;
  if (!column) return undefined;
  if (column.width) return readNumbers(column, past ? previous : numbers, row * layout.stride);
  const box = boxes[row * layout.boxStride + column.offset];
  if (box && column.spec.kind === 'asset') return `${box.value} (${box.hash.slice(0, 8)})`;
  const grid = box && (grids.find(({ hash }) => hash === box.hash) as GridAsset | undefined);
  if (!grid) return box?.value;
  return Array.from({ length: grid.rows }, (_, at) => [
    ...grid.values.subarray(at * grid.columns, (at + 1) * grid.columns),
  ]);
}

function sameRow([a, b]: Pair<TableData>, [rowA, rowB]: Pair<number>, past: boolean): boolean {
  const { stride, boxStride } = a.layout;
  if (stride !== b.layout.stride || boxStride !== b.layout.boxStride) return false;
  const [first, second] = past ? [a.previous ?? a.numbers, b.previous ?? b.numbers] : [a.numbers, b.numbers];
  for (let cell = 0; cell < stride; cell++)
    if (!Object.is(first[rowA * stride + cell], second[rowB * stride + cell])) return false;
  for (let cell = 0; cell < boxStride && !past; cell++)
    if (a.boxes[rowA * boxStride + cell]?.hash !== b.boxes[rowB * boxStride + cell]?.hash) return false;
  return true;
}

/** With `past`, it compares the values at the tick before, which snapshots blend from. */
function* entityDifferences(states: Pair<Checkpoint>, past: boolean): Generator<Difference> {
  const [a, b] = states.map(({ state }) => state.tables);
  const components = Object.keys({ ...a, ...b }).filter((name) => a[name] !== b[name] && (!past || a[name]?.previous));
  const ids = components.length ? Uint32Array.from(new Set([...a.identity.ids, ...b.identity.ids])).sort() : [];
  for (const entity of ids) {
    const [inA, inB] = [a, b].map(({ identity }) => rowOfId(identity.ids, entity));
    const name = (a.identity.boxes[inA] ?? b.identity.boxes[inB])?.value as string | undefined;
    const found = (text: string, rest: Partial<Difference>): Difference => {
      return { kind: 'entity', entity, name, ...rest, text: `${entityLabel(name, `entity ${entity}`)}${text}` };
    };
    const only = (row: number): string => `only in the ${row < 0 ? 'second' : 'first'}`;
    if (inA < 0 || inB < 0) {
      const tables = inA < 0 ? b : a;
      const held = Object.keys(tables).filter((key) => key !== 'identity' && rowOfId(tables[key].ids, entity) >= 0);
      if (!past) yield found(` (${held.join(', ')}) is ${only(inA)}`, { values: [inA >= 0, inB >= 0] });
      continue;
    }
    for (const component of components) {
      const tables = [a[component], b[component]] as const;
      const [rowA, rowB] = tables.map((table) => (table ? rowOfId(table.ids, entity) : -1));
      if (rowA < 0 !== rowB < 0 && !past)
        yield found(` has ${component} ${only(rowA)}`, { component, values: [rowA >= 0, rowB >= 0] });
      if (rowA < 0 || rowB < 0 || sameRow(tables, [rowA, rowB], past)) continue;
      for (const field of Object.keys({ ...tables[0].layout.offsets, ...tables[1].layout.offsets })) {
        const [first, second] = tables.map(({ layout }) => layout.columns.find((column) => column.name === field));
        if (past && !first?.width) continue;
        const whole = [
          cellOf(states[0], tables[0], rowA, first, past),
          cellOf(states[1], tables[1], rowB, second, past),
        ] as const;
        const inner = firstUnequal(whole, [component, field]);
        if (!inner) continue;
        const when = past ? 'at the tick before was' : 'is';
        const values = first?.width ? whole : inner.values;
        yield found(`: ${showPath(inner.path)} ${when} ${both(inner.values)}`, { component, field, values });
      }
    }
  }
}

function* worldDifferences(states: Pair<Checkpoint>): Generator<Difference> {
  const [a, b] = states.map(({ tick, fingerprint, state: { setup, globals, random } }) => ({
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
    const [first, second] = [a, b].map(({ state }) => state.resources[component]);
    if (first === second || first === undefined || second === undefined) continue;
    for (const place of resource.diff(first, second))
      yield { kind: 'resource', component, text: `${component}: ${place}` };
  }
  if (!hasFound) yield* entityDifferences([a, b], true);
  yield* worldDifferences([a, b]);
}
