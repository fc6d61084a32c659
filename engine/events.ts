import { refuseValue } from './error.ts';
import { field } from './fields/field.ts';
import { type FindEntity, isPlain, type Plain, parseData, parseFields } from './fields/parse.ts';
import type { ReadonlyVec3 } from './math/vec3.ts';

export interface WorldEvent {
  /** Follows from the event's cause, never from an id, so it is the same when a tick is run again. */
  readonly key: string;
  readonly tick: number;
  readonly type: string;
  readonly position: ReadonlyVec3;
  /** Entity ids; 0 is none. */
  readonly source: number;
  readonly target: number;
  readonly [detail: string]: unknown;
}

export interface EventInput {
  readonly type: string;
  /** By default from the tick, the type and the position. */
  readonly key?: string;
  readonly position?: readonly number[];
  readonly source?: number;
  readonly target?: number;
  /** Any other plain data. */
  readonly [detail: string]: unknown;
}

const eventFields = {
  type: field.string(),
  key: field.optional(field.string()),
  position: field.vec3({ default: [0, 0, 0] }),
  source: field.entity(),
  target: field.entity(),
};

export function makeEvent(
  input: EventInput,
  tick: number,
  find: FindEntity,
  seedFrom: (...cause: unknown[]) => number,
): WorldEvent {
  if (!isPlain(input as unknown)) throw refuseValue(['event'], input, 'an object with a "type"');
  const { type, key, position, source, target, ...details } = input;
  const checked = parseFields(eventFields, { type, key, position, source, target }, ['event'], find);
  const data = parseData(details, ['event']) as Plain;
  return Object.freeze({
    ...data,
    ...checked,
    key: checked.key ?? `${type}:${tick}:${seedFrom('event', type, checked.position)}`,
    position: Object.freeze(checked.position),
    tick,
  });
}
