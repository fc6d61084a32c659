import type { Accelerator } from './accelerator.ts';
import type { AssetLibrary } from './assets/library.ts';
import { causeNumber, describeBirth } from './cause.ts';
import type { Command } from './command.ts';
import type { Component } from './component.ts';
import type { Columns, EntityRef } from './context.ts';
import { DirectWriter } from './direct-writer.ts';
import { type Edit, Edits } from './edits.ts';
import { RepriseError, refuseValue, within } from './error.ts';
import { type EventInput, makeEvent, type WorldEvent } from './events.ts';
import type { Plain } from './fields/parse.ts';
import { parseData } from './fields/parse.ts';
import { type HashFunction, hashOf } from './hash.ts';
import { LeasedContext } from './leased-context.ts';
import type { ReadonlyVec3 } from './math/vec3.ts';
import { refusePromise } from './misuse.ts';
import type { Patch } from './patch.ts';
import { mergeInputs, playersIn } from './players.ts';
import { RandomStreams } from './random.ts';
import type { Resource, ResourceType } from './resource.ts';
import type { Rules, Setup } from './setup.ts';
import { type Digest, firstSystemId, type Globals, lastId, type State, StateHasher } from './state.ts';
import { identityLayout } from './storage/identity.ts';
import { Store } from './storage/store.ts';
import type { Table } from './storage/table.ts';
import type { ComponentKey } from './storage/table-reader.ts';

const mostAdjustments = 1000;

/** The live state and every change to it. It knows nothing of recording, and a game's code sees it only as a context. */
export class Simulation extends Store {
  readonly dt: number;
  readonly edits: Edits;
  readonly direct: DirectWriter = new DirectWriter(this);
  readonly resources = new Map<string, Resource>();
  accelerator: Accelerator | undefined;
  /** The system that is running; none for calls and the timeline, which come between ticks. */
  running: string | undefined;
  /** True between a world's calls, when a change would be in no recording. */
  isIdle = false;
  /** Rises with all that may change the state, so that a refusal can tell whether it has anything to undo. */
  changeCount = 0;
  /** True while a scene, its timeline or a recorded call is applied. */
  isStoredInput = false;
  /** What stored input has had changed so that it opens. It is not state. */
  readonly adjustments = new Set<string>();
  #globals: Globals = { tick: 0, nextCalledId: 1, nextSystemId: firstSystemId, inputs: {}, events: [], causes: {} };
  #events: WorldEvent[] = [];
  /** The edits that are being settled; those that `settle` makes join them. */
  #settling: Edit[] | undefined;
  /** The tables whose `columns` have been handed out. */
  readonly #lent = new Set<Table>();
  readonly #random = new RandomStreams();
  readonly #hasher: StateHasher;

  constructor(
    readonly rules: Rules,
    public setup: Setup,
    readonly assets: AssetLibrary,
    digest: HashFunction = hashOf,
  ) {
    super([...rules.components.values()], assets.get);
    this.dt = 1 / rules.tickRate;
    this.#hasher = new StateHasher(rules.tickRate, digest);
    this.edits = new Edits(this, rules.components, assets, (hook) => LeasedContext.during(this, hook));
  }

  get tick(): number {
    return this.#globals.tick;
  }

  get inSystems(): boolean {
    return this.running !== undefined;
  }

  get time(): number {
    return this.tick / this.rules.tickRate;
  }

  get gravity(): ReadonlyVec3 {
    return this.setup.gravity;
  }

  get events(): readonly WorldEvent[] {
    return [...this.#events];
  }

  spawn(entity: unknown, cause?: unknown): number {
    const edit = this.prepareSpawn(entity);
    this.apply(edit, cause === undefined ? undefined : JSON.stringify(parseData(cause, ['cause'])));
    return edit.id;
  }

  readonly noteAdjustment = (message: string): void => {
    if (this.adjustments.size < mostAdjustments) this.adjustments.add(message);
  };

  asStoredInput(apply: () => void): void {
    const before = this.isStoredInput;
    this.isStoredInput = true;
    try {
      apply();
    } finally {
      this.isStoredInput = before;
    }
  }

  refuseUnlessStored(error: RepriseError, adjustment: string): void {
    if (!this.isStoredInput) throw error;
    this.noteAdjustment(`${error.message}; ${adjustment}`);
  }

  /** Passes over the ids for calls that come before `id`. */
  skipToId(id: number): void {
    this.#globals.nextCalledId = Math.max(this.#globals.nextCalledId, id);
  }

  set(entity: EntityRef, changes: unknown): void {
    if (!this.direct.trySet(this.idOf(entity), changes)) this.apply(this.prepareSet(entity, changes));
  }

  remove(entity: EntityRef): void {
    this.edits.remove(this.edits.requireLive(entity), (member) => {
      this.changeCount++;
      for (const resource of this.resources.values()) resource.removing?.(member);
    });
  }

  prepareSpawn(entity: unknown): Edit {
    return this.edits.prepare(this.#nextId(), entity, this.setup.defaults);
  }

  prepareSet(entity: EntityRef, changes: unknown): Edit {
    return this.edits.prepare(this.edits.requireLive(entity), changes, this.setup.defaults);
  }

  apply(edit: Edit, cause?: string): void {
    const isBirth = !this.has(edit.id);
    this.#commit(edit);
    if (isBirth) this.#giveCause(edit, cause);
    if (this.#settling) this.#settling.push(edit);
    else this.#settle([edit]);
  }

  /** Spawns a scene's entities as one, so that each may name any other, and `settle` sees them all. */
  populate(entities: readonly Patch[]): void {
    const commit = (index: number, prepare: () => Edit): Edit => {
      const edit = within(entities[index].name ? '' : `entities[${index}]`, ['entities', index], prepare);
      this.#commit(edit);
      return edit;
    };
    const ids = entities.map(({ name }, index) => commit(index, () => this.prepareSpawn({ name })).id);
    const edits = entities.map((entity, index) => commit(index, () => this.prepareSet(ids[index], entity)));
    for (const edit of edits) this.#giveCause(edit);
    this.#settle(edits);
  }

  perform<Args>(command: Command<Args>, args: Args): void {
    const run = (context: LeasedContext): unknown => command.run(context, args);
    refusePromise(
      'command',
      command.name,
      within(command.name, [], () => LeasedContext.during(this, run)),
    );
  }

  resource<Live extends Resource>(type: ResourceType<Live>): Live | undefined {
    this.changeCount++;
    return this.resources.get(type.name) as Live | undefined;
  }

  viewResource<View>(type: ResourceType<Resource<unknown, View>>): View | undefined {
    return this.resources.get(type.name)?.view?.() as View | undefined;
  }

  emit(input: EventInput): WorldEvent {
    const event = makeEvent(input, this.tick, this.edits.findNamed, (type, source, target) =>
      this.#nextCause(`event ${type} ${this.running} ${this.causeOf(source)} ${this.causeOf(target)}`),
    );
    this.changeCount++;
    this.#events.push(event);
    return event;
  }

  get players(): string[] {
    return playersIn(this.#globals.inputs);
  }

  input<Value>(player: string | number): Value | undefined {
    const { inputs } = this.#globals;
    return Object.hasOwn(inputs, player) ? (inputs[player] as Value) : undefined;
  }

  random(stream = 'default'): number {
    this.changeCount++;
    return this.#random.next(this.setup.seed, String(stream));
  }

  causeOf(entity: EntityRef): number {
    const id = this.idOf(entity);
    const row = this.identities.rowOf(id);
    // An entity from a release that kept no causes has only its id.
    return row < 0 ? 0 : this.identities.numbers[row * identityLayout.stride + identityLayout.offsets.cause] || id;
  }

  seedFrom(...cause: unknown[]): number {
    const { causes } = this.#globals;
    const hash = hashOf([this.setup.seed, this.tick, cause]);
    const repeats = causes[hash] ?? 0;
    this.changeCount++;
    causes[hash] = repeats + 1;
    return Number.parseInt((repeats ? hashOf(hash, repeats) : hash).slice(0, 8), 16);
  }

  teleport(entity: EntityRef): void {
    const id = this.edits.requireLive(entity);
    this.changeCount++;
    this.forgetPrevious(id);
  }

  columns<Own extends Component>(component: Own): Columns<Own> {
    const table = this.table(component);
    const { ids, rows } = table.members();
    const { stride, offsets } = table.layout;
    this.changeCount++;
    table.lend();
    this.#lent.add(table);
    return { ids, rows, numbers: table.numbers, stride, offsets: offsets as Columns<Own>['offsets'] };
  }

  /** Must follow each piece of code that may have written to `columns`. They stay in use to the end of a system. */
  markColumns(isEndOfUse: boolean): void {
    if (this.#lent.size === 0) return;
    for (const table of this.#lent)
      if (isEndOfUse) table.endLoan();
      else table.markLoan();
    if (isEndOfUse) this.#lent.clear();
  }

  write(component: ComponentKey, entity: EntityRef): number {
    const [table, id] = [this.table(component), this.idOf(entity)];
    const row = table.rowOf(id);
    if (row < 0) throw refuseValue(['id'], entity, `an entity that has "${table.definition.name}"`);
    this.changeCount++;
    table.touch(id);
    return row * table.layout.stride;
  }

  beginTick(inputs: Globals['inputs'] | undefined): void {
    const globals = this.#globals;
    this.assets.now = ++globals.tick;
    globals.causes = {};
    if (inputs) globals.inputs = mergeInputs(globals.inputs, inputs);
    this.#events = [];
    for (const table of this.tables.values()) table.beginTick();
  }

  captureState(): State {
    const resources = [...this.resources].map(([name, resource]) => [name, resource.capture()]);
    return { ...this.#captureOwn(), resources: Object.fromEntries(resources) };
  }

  restoreState({ setup, globals, random, tables, resources }: State): void {
    this.setup = setup;
    this.#globals = { ...globals, events: [], causes: { ...globals.causes } };
    this.#events = [...globals.events];
    this.#random.restore(random);
    this.restore(tables);
    this.assets.now = globals.tick;
    for (const [name, resource] of this.resources) resource.restore(resources[name]);
  }

  hash(): string {
    return this.digest().hash;
  }

  digest(): Digest {
    return this.#hasher.digest(
      this.#captureOwn(),
      [...this.resources].map(([name, resource]) => [name, resource.hash(this.#hasher.hash)]),
    );
  }

  #captureOwn(): Omit<State, 'resources'> {
    const globals = { ...this.#globals, events: this.events, causes: { ...this.#globals.causes } };
    return { setup: this.setup, globals, random: this.#random.capture(), tables: this.capture() };
  }

  /** Asking again with the same text in one tick gives another. */
  #nextCause(text: string): number {
    const { causes } = this.#globals;
    const first = causeNumber(text);
    const key = first.toString(36);
    const repeats = causes[key] ?? 0;
    causes[key] = repeats + 1;
    return repeats ? causeNumber(`${text} ${repeats}`) : first;
  }

  /** A scene, its timeline and calls count as one spawner, so that saving calls as a scene changes nothing. */
  #giveCause({ id, rows }: Edit, given?: string): void {
    const name = this.nameOf(id);
    const parent = this.inSystems ? this.causeOf(this.parentOf(id) ?? 0) : 0;
    const birth = describeBirth(rows, (other) => (given ? 0 : this.causeOf(other)));
    const text = given ? `${given} ${birth}` : `${this.tick} ${this.running} ${parent} ${birth}`;
    const cause = name === undefined ? this.#nextCause(text) : causeNumber(`${text} "${name}`);
    this.identities.numbers[this.write('identity', id) + identityLayout.offsets.cause] = cause;
  }

  #nextId(): number {
    const id = this.inSystems ? this.#globals.nextSystemId : this.#globals.nextCalledId;
    if (id > (this.inSystems ? lastId : firstSystemId - 1))
      throw new RepriseError('this history has used up its entity ids');
    return id;
  }

  #commit(edit: Edit): void {
    this.changeCount++;
    if (!this.has(edit.id)) this.#globals[this.inSystems ? 'nextSystemId' : 'nextCalledId']++;
    this.edits.commit(edit, !this.inSystems);
  }

  /** Each component settles once, so that its own `set` does not start it again. */
  #settle(edits: Edit[]): void {
    const touched = new Map<number, string[]>();
    this.#settling = edits;
    try {
      for (const { id, patch, rows } of edits) {
        const [before, names] = [touched.get(id), Object.keys(patch)];
        touched.set(id, before ? [...new Set([...before, ...names])] : names);
        for (const { definition } of rows.keys())
          if (definition.settle && !before?.includes(definition.name) && this.has(id, definition))
            LeasedContext.during(this, (context) =>
              definition.settle?.(context, id, (patch[definition.name] ?? {}) as Plain),
            );
      }
    } finally {
      this.#settling = undefined;
    }
    for (const [id, names] of touched) {
      names.sort();
      if (!this.has(id)) continue;
      for (const resource of this.resources.values())
        if (resource.watches?.some(({ name }) => names.includes(name)) ?? true) resource.edited?.(id, names);
    }
  }
}
