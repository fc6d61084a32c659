import type { Accelerator } from './accelerator.ts';
import type { Command } from './command.ts';
import type { Component } from './component.ts';
import type { Columns, Context, EntityRef, Peek, Reader } from './context.ts';
import { visitEach } from './each.ts';
import { onlyKeys, RepriseError } from './error.ts';
import type { EventInput, WorldEvent } from './events.ts';
import type { ReadonlyVec3 } from './math/vec3.ts';
import { refuseExtraArguments } from './misuse.ts';
import type { Resource, ResourceType } from './resource.ts';
import type { Simulation } from './simulation.ts';
import type { ComponentKey } from './storage/table-reader.ts';

/**
 * What a game's code is given in place of the simulation. A change made through one after its tick or its call would be
 * in no recording, so it then stops working.
 */
export class LeasedContext implements Context<Component> {
  #simulation: Simulation | undefined;

  constructor(simulation: Simulation) {
    this.#simulation = simulation;
  }

  static during<Result>(simulation: Simulation, work: (context: LeasedContext) => Result): Result {
    const context = new LeasedContext(simulation);
    try {
      return work(context);
    } finally {
      simulation.markColumns(false);
      LeasedContext.end(context);
    }
  }

  /** A resource keeps its context. It may read at any time, and change things only during a tick or a call. */
  static forResource(simulation: Simulation): LeasedContext {
    return new LeasedContext(simulation);
  }

  static end(context: LeasedContext): void {
    context.#simulation = undefined;
  }

  get #reading(): Simulation {
    if (this.#simulation) return this.#simulation;
    throw new RepriseError(
      'this context was kept past the tick or the call that it was given for; between ticks, use the world',
    );
  }

  get #changing(): Simulation {
    const simulation = this.#reading;
    if (!simulation.isIdle) return simulation;
    throw new RepriseError("a resource's context changes things only during a tick or a command; use world.perform");
  }

  get tick(): number {
    return this.#reading.tick;
  }

  get time(): number {
    return this.#reading.time;
  }

  get dt(): number {
    return this.#reading.dt;
  }

  get gravity(): ReadonlyVec3 {
    return this.#reading.gravity;
  }

  get events(): readonly WorldEvent[] {
    return this.#reading.events;
  }

  get accelerator(): Accelerator | undefined {
    return this.#reading.accelerator;
  }

  get(entity: EntityRef, component: ComponentKey): never {
    if (arguments.length > 2) refuseExtraArguments('context.get', 2, arguments);
    return this.#reading.get(entity, component);
  }

  view(entity: EntityRef, component: ComponentKey): never {
    return this.#reading.view(entity, component);
  }

  has(entity: EntityRef, component?: ComponentKey): boolean {
    if (arguments.length > 2) refuseExtraArguments('context.has', 2, arguments);
    return this.#reading.has(entity, component);
  }

  find(name: string): number | undefined {
    return this.#reading.find(name);
  }

  query(...components: ComponentKey[]): number[] {
    return this.#reading.query(...components);
  }

  componentsOf(entity: EntityRef): string[] {
    return this.#reading.componentsOf(entity);
  }

  nameOf(entity: EntityRef): string | undefined {
    return this.#reading.nameOf(entity);
  }

  parentOf(entity: EntityRef): number | undefined {
    return this.#reading.parentOf(entity);
  }

  childrenOf(entity: EntityRef): number[] {
    return this.#reading.childrenOf(entity);
  }

  peek<Own extends Component>(component: Own | string): Peek<Own> {
    return this.#reading.peek(component);
  }

  cached<Cache>(create: (reader: Reader<Component>) => Cache): Cache {
    return this.#reading.cached(create);
  }

  resource<Live extends Resource>(type: ResourceType<Live>): Live | undefined {
    return this.#reading.resource(type);
  }

  viewResource<View>(type: ResourceType<Resource<unknown, View>>): View | undefined {
    return this.#reading.viewResource(type);
  }

  get players(): string[] {
    return this.#reading.players;
  }

  input<Value>(player: string | number): Value | undefined {
    if (arguments.length > 1) refuseExtraArguments('context.input', 1, arguments);
    return this.#reading.input(player);
  }

  causeOf(entity: EntityRef): number {
    return this.#reading.causeOf(entity);
  }

  spawn(entity: unknown, options?: { readonly cause?: unknown }): number {
    if (arguments.length > 2) refuseExtraArguments('context.spawn', 2, arguments);
    if (options) onlyKeys('spawn option', options, ['cause']);
    return this.#changing.spawn(entity, options?.cause);
  }

  set(entity: EntityRef, changes: unknown): void {
    if (arguments.length > 2) refuseExtraArguments('context.set', 2, arguments);
    this.#changing.set(entity, changes);
  }

  remove(entity: EntityRef): void {
    if (arguments.length > 1) refuseExtraArguments('context.remove', 1, arguments);
    this.#changing.remove(entity);
  }

  perform<Args>(command: Command<Args>, args: Args): void {
    this.#changing.perform(command, args);
  }

  emit(event: object): never {
    if (arguments.length > 1) refuseExtraArguments('context.emit', 1, arguments);
    return this.#changing.emit(event as EventInput) as never;
  }

  random(stream?: string): number {
    if (arguments.length > 1) refuseExtraArguments('context.random', 1, arguments);
    return this.#changing.random(stream);
  }

  seedFrom(...cause: unknown[]): number {
    return this.#changing.seedFrom(...cause);
  }

  refuseUnlessStored(error: RepriseError, adjustment: string): void {
    this.#reading.refuseUnlessStored(error, adjustment);
  }

  teleport(entity: EntityRef): void {
    if (arguments.length > 1) refuseExtraArguments('context.teleport', 1, arguments);
    this.#changing.teleport(entity);
  }

  each(components: readonly ComponentKey[], visit: (id: number, ...fields: never) => void): void {
    visitEach(this.#changing, components, visit as (id: number, ...fields: object[]) => void);
  }

  columns<Own extends Component>(component: Own): Columns<Own> {
    return this.#changing.columns(component);
  }

  write(component: ComponentKey, entity: EntityRef): number {
    return this.#changing.write(component, entity);
  }
}
