import { type Accelerator, checkAccelerator } from './accelerator.ts';
import type { Asset } from './assets/asset.ts';
import { type AssetOptions, readAsset } from './assets/read.ts';
import { type Checkpoint, makeCheckpoint, restoreCheckpoint } from './checkpoint.ts';
import type { Command } from './command.ts';
import type { Changes, Component, Entity } from './component.ts';
import type { Editor } from './context.ts';
import { RepriseError, refuseValue } from './error.ts';
import type { WorldEvent } from './events.ts';
import { field } from './fields/field.ts';
import { isPlain, parseData, parseField } from './fields/parse.ts';
import type { History, Input } from './history/history.ts';
import type { Call, RecordedCall } from './history/log.ts';
import type { ReadonlyVec3 } from './math/vec3.ts';
import type { Simulation } from './simulation.ts';
import { type Snapshot, type SnapshotOptions, snapshotAt, takeSnapshot } from './snapshot.ts';
import type { State } from './state.ts';
import type { AroundSystem } from './tick.ts';

/** What a world can seek within, and what that costs. */
export interface Recording {
  readonly firstTick: number;
  readonly lastTick: number;
  readonly keyframeTicks: readonly number[];
  readonly keyframeBytes: number;
  readonly calls: readonly RecordedCall[];
  /** For a replay from other rules: why it is played only approximately. */
  readonly approximate: string | undefined;
}

/** What a world was made from. */
export interface Origin {
  readonly files: AssetOptions;
  /** The game's own definitions, such as `system damage`. */
  readonly needs: readonly string[];
  /** What its resources held before there was any entity. */
  readonly blankResources: State['resources'];
  scene(): object;
}

/** The inside of a world, for the engine's own tools. */
export interface WorldParts {
  readonly simulation: Simulation;
  readonly history: History;
  readonly origin: Origin;
}

const refusals = {
  stepping:
    'the world is in the middle of a tick or a call; a system or a command makes its changes through its context',
  advancing: 'the world is advancing; await world.advance() first',
  disposed: 'the world has been disposed',
};

function wholeNumber(name: string, value: unknown, min: number, max?: number): number {
  return parseField(field.integer({ min, max }), value, [name]) as number;
}

/** A simulation with its history. Calls made here come between ticks: they apply at once and are recorded. */
export class World<C extends Component = Component> implements Editor<C> {
  readonly get: Editor<C>['get'];
  readonly view: Editor<C>['view'];
  readonly has: Editor<C>['has'];
  readonly find: Editor<C>['find'];
  readonly query: Editor<C>['query'];
  readonly componentsOf: Editor<C>['componentsOf'];
  readonly peek: Editor<C>['peek'];
  readonly cached: Editor<C>['cached'];
  readonly nameOf: Editor<C>['nameOf'];
  readonly parentOf: Editor<C>['parentOf'];
  readonly childrenOf: Editor<C>['childrenOf'];
  readonly resource: Editor<C>['resource'];
  readonly viewResource: Editor<C>['viewResource'];
  readonly tickRate: number;
  readonly dt: number;
  readonly #simulation: Simulation;
  readonly #history: History;
  readonly #origin: Origin;
  #busy: keyof typeof refusals | undefined;
  #confirmed = 0;

  constructor(
    simulation: Simulation,
    history: History,
    origin: Origin,
    /** Seconds that tools play the scene for. */
    readonly duration: number,
  ) {
    this.#simulation = simulation;
    this.#history = history;
    this.#origin = origin;
    this.tickRate = simulation.rules.tickRate;
    this.dt = simulation.dt;
    this.get = simulation.get.bind(simulation);
    this.view = simulation.view.bind(simulation);
    this.has = simulation.has.bind(simulation);
    this.find = simulation.find.bind(simulation);
    this.query = simulation.query.bind(simulation);
    this.componentsOf = simulation.componentsOf.bind(simulation);
    this.peek = simulation.peek.bind(simulation) as Editor<C>['peek'];
    this.cached = simulation.cached.bind(simulation);
    this.nameOf = simulation.nameOf.bind(simulation);
    this.parentOf = simulation.parentOf.bind(simulation);
    this.childrenOf = simulation.childrenOf.bind(simulation);
    this.resource = simulation.resource.bind(simulation);
    this.viewResource = simulation.viewResource.bind(simulation);
  }

  static partsOf<C extends Component>(world: World<C>): WorldParts {
    if (!(world instanceof World)) throw refuseValue(['world'], world, 'what createWorld or loadScene gave');
    return { simulation: world.#idle(), history: world.#history, origin: world.#origin };
  }

  get tick(): number {
    return this.#simulation.tick;
  }

  get time(): number {
    return this.#simulation.time;
  }

  get gravity(): ReadonlyVec3 {
    return this.#simulation.gravity;
  }

  get events(): readonly WorldEvent[] {
    return this.#simulation.events;
  }

  /** The earliest tick that an input may be given for. All up to it is final. */
  get confirmedTick(): number {
    return Math.max(Math.min(this.#confirmed, this.tick), this.#history.firstTick);
  }

  /** What `advance` steps flowing water on. It may be changed between ticks, and changes no result. */
  get accelerator(): Accelerator | undefined {
    return this.#simulation.accelerator;
  }

  set accelerator(accelerator: Accelerator | undefined) {
    this.#idle().accelerator = checkAccelerator(accelerator);
  }

  /** Every component that this world knows. */
  get components(): C[] {
    return [...this.#simulation.rules.components.values()] as C[];
  }

  /** The names of the systems, in the order that they run. */
  get systems(): string[] {
    return this.#simulation.rules.systems.map(({ name }) => name);
  }

  get recording(): Recording {
    const { firstTick, lastTick, keyframes, log, inexactness } = this.#history;
    const ticks = new Set([...keyframes.all, ...keyframes.stored].map(({ tick }) => tick));
    return {
      firstTick,
      lastTick,
      keyframeTicks: [...ticks].sort((a, b) => a - b),
      keyframeBytes: keyframes.bytes,
      calls: log.calls,
      approximate: inexactness,
    };
  }

  /** Reads a file, or takes its `bytes`, so that entities can name it by `src`. A path is read once. */
  async load(src: string, bytes?: Uint8Array | ArrayBuffer): Promise<Asset> {
    const { assets, rules } = this.#simulation;
    return (
      (!bytes && assets.loaded(src)) ||
      assets.addFile(await readAsset(rules.assetTypes, src, this.#origin.files, bytes))
    );
  }

  spawn(entity: Entity<C>): number {
    const edit = this.#idle().prepareSpawn(entity);
    this.#call({ kind: 'spawn', id: edit.id, entity: edit.patch }, (simulation) => simulation.apply(edit));
    return edit.id;
  }

  /** Merges fields, replaces arrays, adds a missing component and removes one given as `null`. */
  set(id: number, changes: Changes<C>): void {
    const edit = this.#idle().prepareSet(id, changes);
    this.#call({ kind: 'set', id, changes: edit.patch }, (simulation) => simulation.apply(edit));
  }

  remove(id: number): void {
    this.#call({ kind: 'remove', id }, (simulation) => simulation.remove(id));
  }

  perform<Args>(command: Command<Args>, args: Args): void {
    const { commands } = this.#idle().rules;
    if (typeof command?.name !== 'string') throw refuseValue(['command'], command, 'what defineCommand returned');
    if (commands.get(command.name) !== command)
      throw new RepriseError(`this world lacks the command "${command.name}": list it in the option "commands"`);
    const data = args === undefined ? args : parseData(args, [command.name]);
    this.#call({ kind: 'command', name: command.name, args: data }, (simulation) =>
      simulation.perform(command, data as Args),
    );
  }

  /** Gives a player's input, which holds from the step that leaves `tick`. One for the past rewinds and catches up. */
  input(player: string | number, value: unknown, tick = this.tick): void {
    this.inputs([{ player, value, tick }]);
  }

  /** Gives several inputs with one rewind, to the earliest of them. If one is refused, all are. */
  inputs(
    given: readonly { readonly player: string | number; readonly value: unknown; readonly tick?: number }[],
  ): void {
    this.#idle();
    if (!Array.isArray(given) || !given.every(isPlain))
      throw refuseValue(['inputs'], given, 'a list of { player, value, tick }');
    const earliest = this.confirmedTick;
    const checked = given.map(({ player, value, tick = this.tick }): Input => {
      if (typeof player !== 'string' && !Number.isFinite(player))
        throw refuseValue(['player'], player, 'a string or a number');
      if (wholeNumber('tick', tick, 0) < earliest)
        throw refuseValue(
          ['tick'],
          tick,
          `at least ${earliest}, since earlier ticks are confirmed or no longer recorded`,
        );
      return { player: String(player), value: parseData(value, ['input']), tick: tick as number };
    });
    this.#guarded(() => this.#history.inputs(checked));
  }

  /** Declares everything up to `tick` final: an input for an earlier tick is refused from now on. */
  confirm(tick: number): void {
    this.#idle();
    wholeNumber('tick', tick, 0, this.tick);
    this.#confirmed = Math.max(this.#confirmed, tick);
  }

  /** If a system throws, the world is left at the end of the last whole tick. */
  step(ticks = 1, around?: AroundSystem): void {
    wholeNumber('ticks', ticks, 0);
    this.#guarded(() => this.#history.runTo(this.tick + ticks, around));
  }

  /** Like `step`, but lets systems wait on other hardware. Other calls are refused until it resolves. */
  async advance(ticks = 1): Promise<void> {
    this.#idle();
    wholeNumber('ticks', ticks, 0);
    this.#busy = 'advancing';
    try {
      await this.#history.advanceTo(this.tick + ticks);
    } catch (error) {
      this.#history.recover(this.tick - 1);
      throw error;
    } finally {
      this.#busy = undefined;
    }
  }

  /** Goes to any tick since the recording began, or beyond its end. Stepping on replays it; a new call starts a branch. */
  seek(tick: number): void {
    this.seekNear(tick);
    this.step(tick - this.tick);
  }

  /** The first half of `seek`: it goes to the nearest keyframe at or before `tick`, unless the world is nearer. */
  seekNear(tick: number): void {
    wholeNumber('tick', tick, this.#history.firstTick);
    const now = this.tick;
    this.#guarded(
      () => this.#history.seekNear(tick),
      () => now,
    );
  }

  hash(): string {
    if (this.#busy === 'disposed') this.#idle();
    return this.#simulation.hash();
  }

  /** The hash at the end of an earlier tick. */
  hashAt(tick: number): string {
    this.#idle();
    wholeNumber('tick', tick, this.#history.firstTick, this.tick);
    return this.#guarded(
      () => this.#history.hashAt(tick),
      () => undefined,
    );
  }

  checkpoint(): Checkpoint {
    return makeCheckpoint(this.#idle(), this.#history);
  }

  /** Returns to a checkpoint, and cuts the recording there. */
  restore(checkpoint: Checkpoint): void {
    restoreCheckpoint(checkpoint, this.#idle(), this.#history);
    this.#confirmed = Math.min(this.#confirmed, this.tick);
  }

  /** Forgets the recording after this tick, so that stepping on from a seek does not repeat its calls and inputs. */
  branch(): void {
    this.restore(this.checkpoint());
  }

  /** `alpha` places it between the tick before (0) and this one (1). */
  snapshot(alpha = 1, options?: SnapshotOptions): Snapshot<C> {
    return snapshotAt<C>(takeSnapshot(this.#idle()), alpha, options);
  }

  dispose(): void {
    if (this.#busy === 'disposed') return;
    for (const resource of this.#idle().resources.values()) resource.dispose?.();
    this.#simulation.resources.clear();
    this.#busy = 'disposed';
  }

  #idle(): Simulation {
    if (this.#busy) throw new RepriseError(refusals[this.#busy]);
    return this.#simulation;
  }

  /** Applies a call and records it. One that fails part of the way through is undone. */
  #call(call: Call, apply: (simulation: Simulation) => void): void {
    const simulation = this.#simulation;
    const { changeCount } = simulation;
    this.#guarded(
      () => apply(simulation),
      (error) => (error instanceof RepriseError && simulation.changeCount === changeCount ? undefined : this.tick),
    );
    this.#history.record(call);
  }

  /** Refuses other calls during `work`. If it throws, the world is replayed to `lastGoodTick`, if that gives one. */
  #guarded<T>(work: () => T, lastGoodTick: (error: unknown) => number | undefined = () => this.tick - 1): T {
    this.#idle();
    this.#busy = 'stepping';
    try {
      return work();
    } catch (error) {
      const tick = lastGoodTick(error);
      if (tick !== undefined) this.#history.recover(tick);
      throw error;
    } finally {
      this.#busy = undefined;
    }
  }
}
