import type { Component, FieldSpec, Reader } from 'reprise';
import { commonComponents, type Item, isEntity, kindOf, type Level } from '../editing/level.ts';
import type { Plain } from '../json-text.ts';
import { rounded } from '../json-values.ts';
import type { ComponentSpec } from '../protocol.ts';

type AnyReader = Reader<Component>;

/** A solver leaves a little noise in these, even in what is at rest. They are shown to this many decimals. */
const simulatedUnits = ['m/s', 'rad/s', 'N', 'N·m'];
const simulatedDecimals = 3;

/** A file's path, which a field's view does not give. */
function pathIn(reader: AnyReader, id: number, name: string, key: string): unknown {
  const { boxes, boxStride, offsets, rowOf } = reader.peek(name);
  return boxes[rowOf(id) * boxStride + offsets[key]]?.value;
}

/** An entity's name, or else what it is with its time or its id. For an entry of the timeline, what it does. */
export function labelOfItem({ key, action, time, patch }: Item): string {
  const when = `at ${time.toFixed(2)} s`;
  if (action === 'set' || action === 'remove') return `${action === 'set' ? 'Change' : 'Remove'} ${patch.name} ${when}`;
  return (patch.name as string | undefined) ?? `${kindOf(patch)} ${action === 'spawn' ? when : key}`;
}

export function labelOf(reader: AnyReader, id: number, level?: Level): string {
  const item = level?.item(id);
  if (item) return labelOfItem(item);
  const name = reader.nameOf(id);
  if (name) return name;
  const component = reader.componentsOf(id).find((other) => !commonComponents.includes(other));
  const fields: Plain = (component && reader.view(id, component)) || {};
  const kind = component
    ? kindOf({ [component]: { ...fields, src: fields.src && pathIn(reader, id, component, 'src') } })
    : 'entity';
  return typeof fields.startTime === 'number' ? `${kind} at ${fields.startTime.toFixed(2)} s` : `${kind} ${id}`;
}

/** The ids of the entities that there are now, and of those that the scene has at other times. */
export function allEntities(reader: AnyReader, level?: Level): number[] {
  const authored = level?.items.filter(isEntity).map(({ key }) => key) ?? [];
  return [...new Set([...authored, ...reader.query()])].sort((a, b) => a - b);
}

/** Lists up to `most` entities as labels and ids, with children under their parents. `words` filters the list. */
export function listEntities(
  reader: AnyReader,
  level: Level | undefined,
  words: string,
  most: number,
): [string, number][] {
  const children = new Map<number, number[]>();
  for (const id of allEntities(reader, level)) {
    const parent = (reader.has(id) ? reader.parentOf(id) : level?.parentOf(level.item(id) as Item)?.key) ?? 0;
    (children.get(parent) ?? children.set(parent, []).get(parent))?.push(id);
  }
  const rows: [string, number][] = [];
  const open = (children.get(0) ?? []).map((id) => [id, 0]).reverse();
  while (open.length && rows.length < most) {
    const [id, depth] = open.pop() as number[];
    const label = labelOf(reader, id, level);
    const componentsOf = (): string[] =>
      reader.has(id) ? reader.componentsOf(id) : Object.keys(level?.item(id)?.patch ?? {});
    if (!words) rows.push(['\u2003'.repeat(depth) + label, id]);
    else if (`${label} ${componentsOf().join(' ')}`.toLowerCase().includes(words)) rows.push([label, id]);
    for (const child of children.get(id)?.toReversed() ?? []) open.push([child, depth + 1]);
  }
  return rows;
}

const isSimulated = ({ kind, interpolate, unit = '' }: FieldSpec): boolean =>
  kind !== 'quaternion' && (interpolate === true || simulatedUnits.includes(unit));

/** A component's fields as they are now, with the name of each file and the size of each grid in place of their contents. */
export function liveValues(reader: AnyReader, id: number, { name, fields }: ComponentSpec): Plain {
  const values: Plain = { ...reader.view(id, name) };
  for (const [key, spec] of Object.entries(fields)) {
    const grid = values[key] as { rows: number; columns: number } | undefined;
    if (spec.kind === 'grid') values[key] = grid && `${grid.rows} × ${grid.columns}`;
    else if (spec.kind === 'asset') values[key] = pathIn(reader, id, name, key);
    else if (isSimulated(spec)) values[key] = rounded(values[key], simulatedDecimals);
  }
  return values;
}

/** A component's fields as the scene gives them, or else as they are by default. */
export function givenValues(level: Level, { patch }: Item, { name, fields }: ComponentSpec): Plain {
  const given = { ...((level.scene.defaults as Plain | undefined)?.[name] as Plain), ...(patch[name] as Plain) };
  const shown = (key: string, spec: FieldSpec): unknown => {
    const value = given[key] ?? spec.default;
    if (spec.kind === 'grid' && Array.isArray(value)) return `${value.length} × ${value[0].length}`;
    return value;
  };
  return Object.fromEntries(Object.entries(fields).map(([key, spec]) => [key, shown(key, spec)]));
}
