import type { Accelerator } from './accelerator.ts';
import type { Command } from './command.ts';
import type { Changes, Component, Entity, ValuesOf, ViewOf } from './component.ts';
import { type RepriseError, refuseValue } from './error.ts';
import type { EventInput, EventType, WorldEvent } from './events.ts';
import type { Box } from './fields/layout.ts';
import type { ReadonlyVec3 } from './math/vec3.ts';
import type { Resource, ResourceType } from './resource.ts';

/** A game types its players' inputs here: `declare module 'reprise' { interface GameTypes { input: Controls } }`. */
// biome-ignore lint/suspicious/noEmptyInterface: games merge their declarations into it
export interface GameTypes {}

export type InputValue = GameTypes extends { input: infer Value } ? Value : unknown;

/** An entity's id, or its name. */
export type EntityRef = number | string;

/** What a world, a system's context and `readSnapshot` have in common. */
export interface Reader<C extends Component> {
  readonly tick: number;
  /** Seconds. */
  readonly time: number;
  /** For a snapshot, the seconds that its effects run ahead of `time`. */
  readonly timeOffset?: number;
  readonly gravity: ReadonlyVec3;
  readonly events: readonly WorldEvent[];
  /** A copy of a component's fields; `undefined` if the entity lacks it or is gone. */
  get<Name extends C['name']>(entity: EntityRef, component: Name): ValuesOf<C, Name> | undefined;
  get<Own extends Component>(entity: EntityRef, component: Own): ValuesOf<Own> | undefined;
  /** Like `get`, but lists are shared and read-only, and files and grids are given as their assets. */
  view<Name extends C['name']>(entity: EntityRef, component: Name): ViewOf<C, Name> | undefined;
  view<Own extends Component>(entity: EntityRef, component: Own): ViewOf<Own> | undefined;
  /** Whether the entity exists, and has the component if one is named. */
  has(entity: EntityRef, component?: C['name'] | Component): boolean;
  find(name: string): number | undefined;
  /** The entities that have all of these components, in rising order of id. */
  query(...components: (C['name'] | Component)[]): number[];
  /** The names of an entity's components. */
  componentsOf(entity: EntityRef): string[];
  nameOf(entity: EntityRef): string | undefined;
  parentOf(entity: EntityRef): number | undefined;
  childrenOf(entity: EntityRef): number[];
  /** What a resource shows to snapshots; `undefined` if the world has no such resource. */
  viewResource<View>(type: ResourceType<Resource<unknown, View>>): View | undefined;
  /** A component's storage, for reading only. */
  peek<Own extends Component>(component: Own | C['name']): Peek<Own>;
  /** What `create` made the first time that it was given. It is not state, so nothing may depend on its past. */
  cached<Cache>(create: (reader: Reader<Component>) => Cache): Cache;
}

/** Like `Columns`, but it marks nothing as changed and lists no entities unless asked. */
export interface Peek<Own extends Component> extends Pick<Columns<Own>, 'stride' | 'offsets'> {
  /** Differs whenever anything here may differ. */
  readonly revision: number;
  /** How many entities have the component. */
  readonly count: number;
  readonly numbers: Float64Array;
  /** `numbers` at the tick before, if the component has an interpolated field. */
  readonly previous: Float64Array | undefined;
  readonly boxes: readonly (Box | undefined)[];
  readonly boxStride: number;
  /** −1 if the entity lacks the component. */
  rowOf(id: number): number;
  members(): Pick<Columns<Own>, 'ids' | 'rows'>;
}

/** What a world and a system's context have in common. */
export interface Editor<C extends Component> extends Reader<C> {
  /** Seconds per tick. */
  readonly dt: number;
  /** In order of name: those who are present in a session, or else all who have given an input. It is state. */
  readonly players: string[];
  spawn(entity: Entity<C>): number;
  set(entity: EntityRef, changes: Changes<C>): void;
  /** Removes an entity and its descendants. */
  remove(entity: EntityRef): void;
  /** Runs a command; between ticks, it is recorded. */
  perform<Args>(command: Command<Args>, args: Args): void;
  /** The live resource; `undefined` if the world has none. Change it only from a system or a command. */
  resource<Live extends Resource>(type: ResourceType<Live>): Live | undefined;
}

/** A component's numbers in place, unchecked, for loops over many entities. Valid until the next spawn, set or remove. */
export interface Columns<Own extends Component> {
  /** In rising order. */
  readonly ids: Uint32Array;
  /** Entity `ids[i]` keeps a field from `numbers[rows[i] * stride + offsets.field]` on. Its row is the same in every component. */
  readonly rows: Uint32Array;
  readonly numbers: Float64Array;
  readonly stride: number;
  readonly offsets: Readonly<Record<keyof Own['fields'], number>>;
}

/** The fields of each of some components, as `each` hands them over. */
export type FieldsOfEach<C extends Component, Listed extends readonly unknown[]> = {
  [Place in keyof Listed]: Listed[Place] extends Component ? ValuesOf<Listed[Place]> : ValuesOf<C, Listed[Place]>;
};

/** What a system is given. `tick` and `time` are those that the step is arriving at. */
export interface Context<C extends Component> extends Editor<C> {
  /** What `runAsync` may hand work to. */
  readonly accelerator: Accelerator | undefined;
  emit<Type extends EventType>(event: EventInput<Type> & { readonly type: Type }): WorldEvent<Type>;
  /** The value that this player last gave, or `undefined`. */
  input<Value = InputValue>(player: string | number): Value | undefined;
  /** The next number in [0, 1) of a named stream. */
  random(stream?: string): number;
  /**
   * Stands for who spawned an entity and when: the system, the tick, the entity's name, components and owner, and its
   * order among such spawns. Unlike an id, it stays the same when a late input changes what else happens. It is 0 for
   * an entity that is gone, and in a snapshot with no world.
   */
  causeOf(entity: EntityRef): number;
  /** With a `cause` (plain data), the entity's cause follows from that and not from the system and the tick. */
  spawn(entity: Entity<C>, options?: { readonly cause?: unknown }): number;
  /** A u32 from the world's seed, the tick and `cause` (plain data); asking again in one tick gives another. */
  seedFrom(...cause: unknown[]): number;
  /** For a limit that is newer than some saved files: it throws for new input, and notes an `adjustment` for stored input. */
  refuseUnlessStored(error: RepriseError, adjustment: string): void;
  /** Makes snapshots show this tick's changes to an entity at once, as they do for a `set` between ticks. */
  teleport(entity: EntityRef): void;
  /**
   * Visits the entities that have all of some components, in rising order of id, with the fields of each to read and to
   * assign. An assignment is checked as `set` is. The objects are reused, so they are valid only during one visit.
   */
  each<const Listed extends readonly (C['name'] | Component)[]>(
    components: Listed,
    visit: (id: number, ...fields: FieldsOfEach<C, Listed>) => void,
  ): void;
  /** Marks every entity of the component as changed. `write` costs less where few change. */
  columns<Own extends Component>(component: Own): Columns<Own>;
  /** Marks one entity's component as changed, and gives where its row starts in `peek(component).numbers`, to be written at once. */
  write(component: C['name'] | Component, entity: EntityRef): number;
}

/** The id of an entity that must exist. */
export function requireEntity(reader: Pick<Reader<Component>, 'has' | 'find'>, entity: EntityRef): number {
  requireReader(reader);
  if (!reader.has(entity)) throw refuseValue(['id'], entity, 'the id or the name of an entity that exists');
  return typeof entity === 'string' ? (reader.find(entity) as number) : entity;
}

/** Refuses what is often given in place of a reader: a snapshot itself, or the promise of a world. */
export function requireReader(reader: object): void {
  if (typeof (reader as Partial<Reader<Component>> | undefined)?.has !== 'function')
    throw refuseValue(['world'], reader, "a world, a system's context, or what readSnapshot() returned");
}
