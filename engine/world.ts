import { type Accelerator, checkAccelerator } from './accelerator.ts';
import type { Asset } from './assets/asset.ts';
import { type AssetOptions, readAsset, reportWarnings } from './assets/read.ts';
import { type Checkpoint, makeCheckpoint, restoreCheckpoint, takeCheckpoint } from './checkpoint.ts';
import type { Command } from './command.ts';
import type { Changes, Component, Entity } from './component.ts';
import type { Editor, EntityRef, InputValue } from './context.ts';
import { onlyKeys, RepriseError, refuseValue } from './error.ts';
import type { WorldEvent } from './events.ts';
import { field } from './fields/field.ts';
import { isPlain, parseData, parseField } from './fields/parse.ts';
import { advanceTo } from './history/advance.ts';
import type { Call } from './history/call.ts';
import type { History } from './history/history.ts';
import { giveInputs, type Input } from './history/inputs.ts';
import { describeRecording, type Recording } from './history/recording.ts';
import { unloadFile } from './history/unloading.ts';
import type { ReadonlyVec3 } from './math/vec3.ts';
import { limitArguments, refuseExtraArguments } from './misuse.ts';
import type { Simulation } from './simulation.ts';
import { type Snapshot, type SnapshotOptions, snapshotAt, takeSnapshot } from './snapshot.ts';
import type { State } from './state.ts';
import type { AroundSystem } from './tick.ts';

/** What a world was made from. */
export interface Origin {
  readonly files: AssetOptions;
  /** The game's own definitions, such as `system damage`. */
  readonly needs: readonly string[];
  /** What its resources held before there was any entity. */
  readonly blankResources: State['resources'];
  scene(): object;
  /** What feeds its recording, if it was made from a replay. */
  playback?: object;
}

/** The inside of a world, for the engine's own tools. */
export interface WorldParts {
  readonly simulation: Simulation;
  readonly history: History;
  readonly origin: Origin;
  /** Runs work that changes the simulation, and refuses the world's own calls meanwhile. */
  exclusively<Result>(work: () => Result): Result;
}

const refusals = {
  stepping:
    'the world is in the middle of a tick or a call; a system or a command makes its changes through its context',
  advancing: 'the world is advancing; await world.advance() first',
};

const inputKeys = ['player', 'value', 'tick'];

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
  /** `undefined` once it is disposed, so that a world that is still referred to holds no memory. */
  #parts: WorldParts | undefined;
  #busy: keyof typeof refusals | undefined;
  #confirmed = 0;

  static {
    limitArguments(World, 'world', {
      load: 2,
      unload: 1,
      spawn: 1,
      set: 2,
      remove: 1,
      perform: 2,
      input: 3,
      inputs: 1,
      confirm: 1,
      step: 2,
      advance: 1,
      seek: 1,
      seekNear: 1,
      hash: 0,
      hashAt: 1,
      checkpoint: 1,
      restore: 1,
      branch: 0,
      snapshot: 2,
    });
  }

  constructor(
    history: History,
    origin: Origin,
    /** Seconds that tools play the scene for. */
    readonly duration: number,
  ) {
    const { simulation } = history;
    this.#parts = { simulation, history, origin, exclusively: this.#exclusively.bind(this) };
    this.#setBusy(undefined);
    this.tickRate = simulation.rules.tickRate;
    this.dt = simulation.dt;
    this.get = this.#reader('get', 2);
    this.view = this.#reader('view', 2);
    this.has = this.#reader('has', 2);
    this.find = this.#reader('find', 1);
    this.query = this.#reader('query', Infinity);
    this.componentsOf = this.#reader('componentsOf', 1);
    this.peek = this.#reader('peek', 1);
    this.cached = this.#reader('cached', 1);
    this.nameOf = this.#reader('nameOf', 1);
    this.parentOf = this.#reader('parentOf', 1);
    this.childrenOf = this.#reader('childrenOf', 1);
    this.resource = this.#reader('resource', 1);
    this.viewResource = this.#reader('viewResource', 1);
  }

  static partsOf<C extends Component>(world: World<C>): WorldParts {
    if (!(world instanceof World)) throw refuseValue(['world'], world, 'what createWorld or loadScene gave');
    return world.#idle;
  }

  get tick(): number {
    return this.#live.simulation.tick;
  }

  /** What had to be changed in a stored scene or replay for it to open, because a limit is newer than the file. */
  get adjustments(): string[] {
    return [...World.partsOf(this).simulation.adjustments];
  }

  get time(): number {
    return this.#live.simulation.time;
  }

  get gravity(): ReadonlyVec3 {
    return this.#live.simulation.gravity;
  }

  get players(): string[] {
    return this.#live.simulation.players;
  }

  get events(): readonly WorldEvent[] {
    return this.#live.simulation.events;
  }

  /** The earliest tick that an input may be given for. All up to it is final, wherever the world is sought to. */
  get confirmedTick(): number {
    return Math.max(this.#confirmed, this.#live.history.firstTick);
  }

  /** What `advance` steps flowing water on. It may be changed between ticks, and changes no result. */
  get accelerator(): Accelerator | undefined {
    return this.#live.simulation.accelerator;
  }

  set accelerator(accelerator: Accelerator | undefined) {
    this.#idle.simulation.accelerator = checkAccelerator(accelerator);
  }

  /** Every component that this world knows. */
  get components(): C[] {
    return [...this.#live.simulation.rules.components.values()] as C[];
  }

  /** The names of the systems, in the order that they run. */
  get systems(): string[] {
    return this.#live.simulation.rules.systems.map(({ name }) => name);
  }

  get recording(): Recording {
    return describeRecording(this.#live.history);
  }

  /** Reads a file, or takes its `bytes`, so that entities can name it by `src`. A path is read once. */
  async load(src: string, bytes?: Uint8Array | ArrayBuffer): Promise<Asset> {
    const { simulation, origin } = this.#live;
    const known = !bytes && simulation.assets.loaded(src);
    if (known) return known;
    const file = await readAsset(simulation.rules.assetTypes, src, origin.files, bytes);
    const { assets } = this.#live.simulation;
    if (!assets.has(file.asset.hash)) reportWarnings(file, origin.files);
    return assets.add(file);
  }

  /** Lets go of a file. It is refused while an entity, the timeline or any tick of the recording uses it. */
  unload(src: string): void {
    unloadFile(this.#idle.history, src);
  }

  spawn(entity: Entity<C>): number {
    const edit = this.#idle.simulation.prepareSpawn(entity);
    this.#call({ kind: 'spawn', id: edit.id, entity: edit.patch }, (simulation) => simulation.apply(edit));
    return edit.id;
  }

  /** Merges fields, replaces arrays, adds a missing component and removes one given as `null`. */
  set(entity: EntityRef, changes: Changes<C>): void {
    const edit = this.#idle.simulation.prepareSet(entity, changes);
    this.#call({ kind: 'set', ...this.#target(entity), changes: edit.patch }, (simulation) => simulation.apply(edit));
  }

  remove(entity: EntityRef): void {
    this.#call({ kind: 'remove', ...this.#target(entity) }, (simulation) => simulation.remove(entity));
  }

  perform<Args>(command: Command<Args>, args: Args): void {
    const { commands } = this.#idle.simulation.rules;
    if (typeof command?.name !== 'string') throw refuseValue(['command'], command, 'what defineCommand returned');
    if (commands.get(command.name) !== command)
      throw new RepriseError(`this world lacks the command "${command.name}": list it in the option "commands"`);
    const data = args === undefined ? args : parseData(args, [command.name]);
    const call = { kind: 'command', name: command.name, args: data } as const;
    this.#call(call, (simulation) => simulation.perform(command, data as Args));
  }

  /** Gives a player's input, which holds from the step that leaves `tick`. One for the past rewinds and catches up. */
  input(player: string | number, value: InputValue, tick = this.tick): void {
    this.inputs([{ player, value, tick }]);
  }

  /** Gives several inputs with one rewind, to the earliest of them. If one is refused, all are. */
  inputs(
    given: readonly { readonly player: string | number; readonly value: InputValue; readonly tick?: number }[],
  ): void {
    const { history } = this.#idle;
    if (!Array.isArray(given) || !given.every(isPlain))
      throw refuseValue(['inputs'], given, 'a list of { player, value, tick }');
    const earliest = this.confirmedTick;
    const checked = given.map((input): Input => {
      const { player, value, tick = this.tick } = input;
      // A packet may carry more, but then a misspelt `tick` would silently mean now.
      if (input.tick === undefined) onlyKeys('input field', input, inputKeys);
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
    this.#exclusively(() => giveInputs(history, checked));
  }

  /** Declares everything up to `tick` final: an input for an earlier tick is refused from now on. */
  confirm(tick: number): void {
    wholeNumber('tick', tick, 0, Math.max(this.#idle.simulation.tick, this.#confirmed));
    this.#confirmed = Math.max(this.#confirmed, tick);
  }

  /** If a system throws, the world is left at the end of the last whole tick. */
  step(ticks = 1, around?: AroundSystem): void {
    const { history } = this.#idle;
    wholeNumber('ticks', ticks, 0);
    if (around !== undefined && typeof around !== 'function') throw refuseValue(['around'], around, 'a function');
    this.#recovering(() => history.runTo(this.tick + ticks, around));
  }

  /** Like `step`, but lets systems wait on other hardware. Other calls are refused until it resolves. */
  async advance(ticks = 1): Promise<void> {
    const { history } = this.#idle;
    wholeNumber('ticks', ticks, 0);
    this.#setBusy('advancing');
    try {
      await advanceTo(history, this.tick + ticks);
    } catch (error) {
      history.recover(this.tick - 1);
      throw error;
    } finally {
      this.#setBusy(undefined);
    }
  }

  /** Goes to any tick since the recording began, or beyond its end. Stepping on replays it; a new call starts a branch. */
  seek(tick: number): void {
    this.seekNear(tick);
    this.step(tick - this.tick);
  }

  /** The first half of `seek`: it goes to the nearest keyframe at or before `tick`, unless the world is nearer. */
  seekNear(tick: number): void {
    const { history } = this.#idle;
    wholeNumber('tick', tick, history.firstTick);
    const now = this.tick;
    this.#recovering(
      () => history.seekNear(tick),
      () => now,
    );
  }

  hash(): string {
    return this.#live.simulation.hash();
  }

  /** The hash at the end of an earlier tick. */
  hashAt(tick: number): string {
    const { history } = this.#idle;
    wholeNumber('tick', tick, history.firstTick, this.tick);
    return this.#exclusively(() => history.hashAt(tick));
  }

  /** The present, or the end of an earlier tick. The world stays where it is. */
  checkpoint(tick = this.tick): Checkpoint {
    const { history } = this.#idle;
    wholeNumber('tick', tick, history.firstTick, this.tick);
    return this.#exclusively(() => takeCheckpoint(history, tick));
  }

  /** Returns to a checkpoint, and cuts the recording there. */
  restore(checkpoint: Checkpoint): void {
    const { history } = this.#idle;
    this.#exclusively(() => restoreCheckpoint(checkpoint, history));
    this.#confirmed = Math.min(this.#confirmed, this.tick);
  }

  /** Forgets the recording after this tick, so that stepping on from a seek does not repeat its calls and inputs. */
  branch(): void {
    this.restore(makeCheckpoint(this.#idle.history));
  }

  /** `alpha` places it between the tick before (0) and this one (1). */
  snapshot(alpha = 1, options?: SnapshotOptions): Snapshot<C> {
    return snapshotAt<C>(takeSnapshot(this.#idle.simulation), alpha, options);
  }

  /** Finishes its recorders and frees its memory. Every later use is refused. */
  dispose(): void {
    if (!this.#parts) return;
    const { simulation, history } = this.#idle;
    for (const watcher of history.watchers) watcher.disposing?.();
    for (const resource of simulation.resources.values()) resource.dispose?.();
    simulation.resources.clear();
    this.#parts = undefined;
  }

  get #live(): WorldParts {
    if (!this.#parts) throw new RepriseError('the world has been disposed');
    return this.#parts;
  }

  get #idle(): WorldParts {
    if (this.#busy) throw new RepriseError(refusals[this.#busy]);
    return this.#live;
  }

  #setBusy(reason: keyof typeof refusals | undefined): void {
    this.#busy = reason;
    this.#live.simulation.isIdle = !reason;
  }

  /** One of the simulation's lookups, as a function that works apart from its world. */
  #reader<Name extends keyof Editor<C> & keyof Simulation>(name: Name, most: number): Editor<C>[Name] {
    const read = (...given: unknown[]): unknown => {
      if (given.length > most) refuseExtraArguments(`world.${name}`, most, given);
      const { simulation } = this.#live;
      return Reflect.apply(simulation[name] as () => unknown, simulation, given);
    };
    return read as Editor<C>[Name];
  }

  #target(entity: EntityRef): { id: number; name?: string } {
    const id = this.#idle.simulation.edits.requireLive(entity);
    return typeof entity === 'string' ? { id, name: entity.normalize() } : { id };
  }

  /** Applies a call and records it. One that fails part of the way through is undone. */
  #call(call: Call, apply: (simulation: Simulation) => void): void {
    const { simulation, history } = this.#idle;
    if (simulation.tick < this.#confirmed)
      throw new RepriseError(
        `a ${call.kind} at tick ${simulation.tick} would change what is confirmed up to tick ${this.#confirmed}; if that is meant, call world.branch() first`,
      );
    const { changeCount } = simulation;
    this.#recovering(
      () => apply(simulation),
      (error) => (error instanceof RepriseError && simulation.changeCount === changeCount ? undefined : this.tick),
    );
    history.record(call);
  }

  #exclusively<Result>(work: () => Result): Result {
    if (this.#busy) throw new RepriseError(refusals[this.#busy]);
    this.#setBusy('stepping');
    try {
      return work();
    } finally {
      this.#setBusy(undefined);
    }
  }

  /** If `work` throws, the world is replayed to `lastGoodTick`, if that gives one. */
  #recovering(work: () => void, lastGoodTick: (error: unknown) => number | undefined = () => this.tick - 1): void {
    this.#exclusively(() => {
      try {
        work();
      } catch (error) {
        const tick = lastGoodTick(error);
        if (tick !== undefined) this.#live.history.recover(tick);
        throw error;
      }
    });
  }
}
