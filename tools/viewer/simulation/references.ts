import { builtInCommands, type FieldSpec, type RecordedCall, type World } from 'reprise';
import type { Plain } from '../json-text.ts';

type Components = World['components'];
type Replace = (value: never) => unknown;

function inField(spec: FieldSpec | undefined, value: unknown, kind: FieldSpec['kind'], replace: Replace): unknown {
  if (!spec || !value) return value;
  if (spec.kind === 'asset' && spec.names?.includes(value as string)) return value;
  if (spec.kind === kind) return replace(value as never);
  if (spec.kind === 'list') return (value as unknown[]).map((item) => inField(spec.item, item, kind, replace));
  if (spec.kind !== 'object') return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, part]) => [key, inField(spec.fields[key], part, kind, replace)]),
  );
}

/** Copies an entity, or changes to one, with the value of every field of one kind replaced. A parent is an `entity`. */
export function replaceFields(patch: Plain, components: Components, kind: FieldSpec['kind'], replace: Replace): Plain {
  const fields = Object.fromEntries(components.map(({ name, fields }) => [name, { kind: 'object', fields } as const]));
  return inField({ kind: 'object', fields: { ...fields, parent: { kind: 'entity' } } }, patch, kind, replace) as Plain;
}

/**
 * Copies a call, with each id of an entity that it acts on or refers to replaced. Inputs, and the arguments of a
 * game's own commands, are untyped data in which an id cannot be told from any other number.
 */
export function replaceIds(call: RecordedCall, components: Components, replace: (id: number) => unknown): RecordedCall {
  const replaced = (value: unknown): number => (typeof value === 'number' ? replace(value) : value) as number;
  const inPatch = (patch: Plain): Plain => replaceFields(patch, components, 'entity', replaced);
  if (call.kind === 'spawn') return { ...call, entity: inPatch(call.entity) };
  if (call.kind === 'set') return { ...call, id: replaced(call.id), changes: inPatch(call.changes) };
  if (call.kind === 'remove') return { ...call, id: replaced(call.id) };
  if (call.kind !== 'command' || !builtInCommands.some(({ name }) => name === call.name)) return call;
  if (call.name === 'resetFlow') return { ...call, args: replaced(call.args) };
  const { id } = (call.args ?? {}) as Plain;
  return id === undefined ? call : { ...call, args: { ...(call.args as Plain), id: replaced(id) } };
}

export function idsIn(call: RecordedCall, components: Components): number[] {
  const ids: number[] = [];
  replaceIds(call, components, (id) => ids.push(id));
  return ids;
}
