import type { Component, Reader } from 'reprise';

type AnyReader = Reader<Component>;

/** A label passes over these components, since they say least about what an entity is. */
const commonComponents = ['transform', 'material', 'body'];

/** An entity's name, or else what it is, with its id or for an effect its time. */
export function labelOf(reader: AnyReader, id: number): string {
  const name = reader.nameOf(id);
  if (name) return name;
  const component = reader.componentsOf(id).find((other) => !commonComponents.includes(other));
  const { startTime, kind } = (component && reader.view(id, component)) || {};
  if (typeof startTime === 'number') return `${component} at ${startTime.toFixed(2)} s`;
  return `${component === 'shape' ? kind : (component ?? 'entity')} ${id}`;
}

/** Lists up to `most` entities as labels and ids, with children under their parents. `words` filters the list. */
export function listEntities(reader: AnyReader, words: string, most: number): [string, number][] {
  const rows: [string, number][] = [];
  const open = reader.query().flatMap((id): [number, number][] => (reader.parentOf(id) ? [] : [[id, 0]]));
  open.reverse();
  while (open.length && rows.length < most) {
    const [id, depth] = open.pop() as [number, number];
    const label = labelOf(reader, id);
    if (!words) rows.push(['\u2003'.repeat(depth) + label, id]);
    else if (`${label} ${reader.componentsOf(id).join(' ')}`.toLowerCase().includes(words)) rows.push([label, id]);
    for (const child of reader.childrenOf(id).toReversed()) open.push([child, depth + 1]);
  }
  return rows;
}

/** A component's fields, with the name of each file and the size of each grid in place of their contents. */
export function fieldValues(
  reader: AnyReader,
  id: number,
  name: string,
  fields: Component['fields'],
): Record<string, unknown> {
  const values: Record<string, unknown> = { ...reader.view(id, name) };
  const { boxes, boxStride, offsets, rowOf } = reader.peek(name);
  for (const [key, { kind }] of Object.entries(fields)) {
    const grid = values[key] as { rows: number; columns: number } | undefined;
    if (kind === 'grid') values[key] = grid && `${grid.rows} × ${grid.columns}`;
    if (kind === 'asset') values[key] = boxes[rowOf(id) * boxStride + offsets[key]]?.value;
  }
  return values;
}
