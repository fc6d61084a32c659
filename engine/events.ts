import { refuseValue } from './error.ts';
import { field } from './fields/field.ts';
import { type FindEntity, isPlain, type Plain, parseData, parseFields } from './fields/parse.ts';
import type { ReadonlyVec3 } from './math/vec3.ts';

/**
 * The details of each type of event. A game adds its own:
 * `declare module 'reprise' { interface EventDetails { death: { killer: number } } }`.
 */
// biome-ignore lint/suspicious/noEmptyInterface: features and games merge their declarations into it
export interface EventDetails {}

export type EventType = keyof EventDetails;

interface EventHeader<Type> {
  /** Follows from the event's cause, never from an id or a place, so it is the same when a tick is run again. */
  readonly key: string;
  readonly tick: number;
  readonly type: Type;
  readonly position: ReadonlyVec3;
  /** Entity ids; 0 is none. */
  readonly source: number;
  readonly target: number;
}

interface GivenHeader<Type> {
  readonly type: Type;
  /** By default from the tick, the type, the system, the source and the target. */
  readonly key?: string;
  readonly position?: readonly number[];
  readonly source?: number | string;
  readonly target?: number | string;
}

type DetailName = { [Type in EventType]: keyof EventDetails[Type] }[EventType];

/** Lets a detail be read before the type is known, as `undefined` where an event lacks it. */
type OtherDetails<Type extends EventType> = {
  readonly [Name in Exclude<DetailName, keyof EventDetails[Type]>]?: undefined;
};

/** An event of any type, or of some. Comparing its `type` tells which details it has. */
export type WorldEvent<Types extends EventType = EventType> = {
  [Type in Types]: EventHeader<Type> & Readonly<EventDetails[Type]> & OtherDetails<Type>;
}[Types];

/** What `emit` takes. The details are plain data. */
export type EventInput<Types extends EventType = EventType> = {
  [Type in Types]: GivenHeader<Type> & Readonly<EventDetails[Type]>;
}[Types];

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
  nextCause: (type: string, source: number, target: number) => number,
): WorldEvent {
  if (!isPlain(input as unknown)) throw refuseValue(['event'], input, 'an object with a "type"');
  const { type, key, position, source, target, ...details } = input;
  const checked = parseFields(eventFields, { type, key, position, source, target }, ['event'], find);
  const data = parseData(details, ['event']) as Plain;
  return Object.freeze({
    ...data,
    ...checked,
    key: checked.key ?? `${type}:${tick}:${nextCause(checked.type, checked.source, checked.target)}`,
    position: Object.freeze(checked.position),
    tick,
  }) as unknown as WorldEvent;
}
