import { RepriseError } from '../error.ts';
import { hashOf } from '../hash.ts';
import { hasEntryAt } from '../scene/timeline.ts';
import type { Simulation } from '../simulation.ts';
import type { State } from '../state.ts';
import type { System } from '../system.ts';
import { type AfterSystem, type AroundSystem, tickOf } from '../tick.ts';
import { type Keyframe, Keyframes, type Place, type StoredRecording } from './keyframes.ts';
import { type Call, type Entry, Log } from './log.ts';
import type { Watcher } from './watcher.ts';

export interface HistoryOptions {
  /** Bytes that keyframes may hold. */
  readonly memoryBudget: number;
  /** Ticks between keyframes, before any are thinned out. */
  readonly keyframeInterval: number;
  /** Seconds of the past to keep; all of it if left out. */
  readonly window?: number;
}

/** Inputs that have been given for ticks not yet left: tick, then player. */
export type PendingInputs = Readonly<Record<number, Readonly<Record<string, unknown>>>>;

export interface Input {
  readonly player: string;
  readonly value: unknown;
  readonly tick: number;
}

/** A place in one world's history. */
export interface Mark {
  readonly log: Log;
  readonly after: Entry | undefined;
}

const longestTrail = 30;
const rollbackStride = 4;

function repeat(call: Call, simulation: Simulation): void {
  if (call.kind === 'spawn') {
    simulation.skipToId(call.id);
    simulation.spawn(call.entity);
  } else if (call.kind === 'set') simulation.set(call.id, call.changes);
  else if (call.kind === 'remove') simulation.remove(call.id);
  else if (call.kind === 'command') simulation.rules.commands.get(call.name)?.run(simulation, call.args as never);
}

/** The recording of one simulation, and every way of moving through it. */
export class History {
  log = new Log();
  readonly keyframes: Keyframes;
  /** The furthest tick that this branch has reached. */
  lastTick = 0;
  /** Rises when the past is rewritten, which ends every `hold`. */
  revision = 0;
  readonly watchers = new Set<Watcher>();
  /** If there is a reason here, the simulation drifts from the stored keyframes, and takes up each as it comes to it. */
  inexactness: string | undefined;
  /** The last entry that the simulation has applied. */
  #cursor: Entry | undefined;
  /** The ticks that the last late input made run again. Only a world that has had one pays for a trail. */
  #rollback: { readonly from: number; readonly to: number } | undefined;
  #pending = new Map<number, PendingInputs[number]>();
  /** Calls that are refused part of the way through on their branch, and so are passed over. */
  readonly #refused = new WeakSet<Entry>();

  constructor(
    private readonly simulation: Simulation,
    private readonly options: HistoryOptions,
    afterSystem?: AfterSystem,
  ) {
    if (afterSystem) this.watchers.add({ afterSystem });
    this.keyframes = new Keyframes(options.memoryBudget);
    this.#addKeyframe();
  }

  get firstTick(): number {
    return this.keyframes.all[0].tick;
  }

  get mark(): Mark {
    return { log: this.log, after: this.#cursor };
  }

  get pending(): PendingInputs {
    return Object.freeze(Object.fromEntries(this.#pending));
  }

  /** Records a call that has just been applied. Made in the past, it starts a new branch. */
  record(call: Call): void {
    this.#dropFuture();
    this.#cursor = this.log.append({ ...call, tick: this.simulation.tick });
  }

  /** The systems of the next tick, for the caller to run; then the calls recorded at that tick are applied. */
  *nextTick(skipsKeyframe = false): Generator<System> {
    const { simulation, options } = this;
    const inputs = this.#takeInputs();
    for (const watcher of this.watchers) watcher.leaving?.();
    yield* tickOf(simulation, inputs, (system) => {
      for (const watcher of this.watchers) watcher.afterSystem?.(system);
    });
    this.lastTick = Math.max(this.lastTick, simulation.tick);
    if (this.inexactness && this.keyframes.stored.some(({ tick }) => tick === simulation.tick))
      this.#takeUp(simulation.tick);
    else if (
      !skipsKeyframe &&
      simulation.tick % options.keyframeInterval === 0 &&
      this.#heldFor(simulation.tick).tick < simulation.tick
    ) {
      this.#addKeyframe();
      if (options.window !== undefined)
        this.#forgetBefore(simulation.tick - options.window * simulation.rules.tickRate);
    }
    if (this.#isTrailDue(simulation.tick)) this.leaveTrail(simulation.tick);
    this.#replayCalls();
  }

  runTo(tick: number, around: AroundSystem = (_, run) => run()): void {
    const { simulation } = this;
    while (simulation.tick < tick)
      for (const system of this.nextTick()) around(system.name, () => system.run(simulation));
  }

  /** `runTo`, where systems may wait on other hardware. */
  async advanceTo(goal: number): Promise<void> {
    const { simulation } = this;
    const last = simulation.rules.systems.at(-1);
    const start = simulation.tick;
    for (let next = start + 1; next <= goal; next++) {
      const isKept = this.#keepsKeyframe(start, next, goal);
      for (const system of this.nextTick(!isKept)) {
        await (system.runAsync ?? system.run).call(system, simulation);
        if (system === last && (isKept || next === goal || this.#isLookedAt(next)))
          for (const resource of simulation.resources.values()) await resource.gather?.();
      }
    }
  }

  /** A long advance spreads out its keyframes, and makes few that the budget would drop before it ends. */
  #keepsKeyframe(start: number, tick: number, goal: number): boolean {
    const { keyframeInterval: interval } = this.options;
    const { room } = this.keyframes;
    const left = Math.floor((goal - tick) / interval);
    const stride = Math.ceil(Math.floor((goal - start) / interval) / room);
    return tick % interval === 0 && (left < room / 4 || left % stride === 0);
  }

  /** Whether anything but a keyframe may read any part of the state once the systems of this tick have run. */
  #isLookedAt(tick: number): boolean {
    const next = this.log.next(this.#cursor)?.call;
    return (
      this.#isTrailDue(tick) ||
      [...this.watchers].some(({ leaving }) => leaving) ||
      (next?.tick === tick && next.kind !== 'inputs') ||
      hasEntryAt(this.simulation.setup.timeline, tick)
    );
  }

  /** Gives a function that comes back to the present, with the recording kept. */
  hold(): () => void {
    const { state, after } = this.#present();
    return () => {
      this.simulation.restoreState(state);
      this.#cursor = after;
    };
  }

  /** Goes as near to a tick, from before it, as it can without simulating. The rest of the recording stays. */
  seekNear(tick: number): void {
    const now = this.simulation.tick;
    if (tick >= now && this.keyframes.nearest(tick).tick <= now) return;
    this.#takeUp(tick);
    this.#replayCalls();
  }

  /** Makes the earliest keyframe that is missing in the last `span` ticks, after `after`, and gives its tick. */
  fillBehind(span: number, after: number): number | undefined {
    const { keyframeInterval: interval } = this.options;
    const now = this.simulation.tick;
    const above = (tick: number): number => (Math.floor(tick / interval) + 1) * interval;
    let missing = above(Math.max(now - span, after, this.firstTick));
    while (missing < now && this.keyframes.nearest(missing).tick === missing) missing += interval;
    if (missing >= now) return undefined;
    const tick = above(Math.max(this.keyframes.nearest(missing).tick, after));
    this.#visit(tick, () => undefined);
    return tick;
  }

  /** Keeps the present for a while, if it is a little before `goal`. */
  leaveTrail(goal: number): void {
    const { tick } = this.simulation;
    if (goal - tick >= longestTrail) return;
    const earlier = this.keyframes.trail.filter((frame) => frame.tick < tick && frame.tick > goal - longestTrail);
    this.keyframes.trail = [...earlier, this.#present()];
  }

  /** Takes up a recording from a file, and goes to its start. */
  adopt({ calls, keyframes, lastTick, inexactness }: StoredRecording): void {
    this.restore(keyframes[0].load(), {}, undefined);
    for (const call of calls) this.log.append(call);
    const stored = keyframes.map((frame) => ({ ...frame, after: this.log.lastAppliedAt(frame.tick) }));
    this.#cursor = stored[0].after;
    this.keyframes.keep(() => false);
    this.#addKeyframe();
    this.keyframes.stored = stored.slice(1);
    this.lastTick = lastTick;
    this.inexactness = inexactness;
  }

  /** The hash at the end of an earlier tick. The simulation ends up where it was, without running back there. */
  hashAt(tick: number): string {
    const { simulation } = this;
    return tick === simulation.tick ? simulation.hash() : this.#visit(tick, () => simulation.hash());
  }

  #visit<Result>(tick: number, look: () => Result): Result {
    const comeBack = this.hold();
    try {
      this.#reload(tick);
      return look();
    } finally {
      comeBack();
    }
  }

  /** Undoes work that was cut short, by replaying to the end of `tick`, or as near to it as the systems now get. */
  recover(tick: number): void {
    for (let goal = tick; goal >= this.firstTick; goal = Math.min(goal, this.simulation.tick) - 1) {
      try {
        this.#reload(goal);
        break;
      } catch {
        // The caller is about to throw the first failure, of which this is a repeat.
      }
    }
    // The inputs of a step that never finished wait again, or the next call would cut them off.
    const unused = this.log.next(this.#cursor)?.call;
    if (unused?.kind !== 'inputs' || unused.tick !== this.lastTick) return;
    this.#pending.set(unused.tick, Object.freeze({ ...unused.values, ...this.#pending.get(unused.tick) }));
    this.log.cutAfter(this.#cursor);
    this.#changed(unused.tick);
  }

  /** Goes to the end of a tick, and trusts nothing of the live state. */
  #reload(tick: number): void {
    this.#takeUp(tick);
    this.#replayCalls();
    this.runTo(tick);
  }

  /** Restores the keyframe for a tick. */
  #takeUp(tick: number): void {
    const frame = this.keyframes.nearest(tick);
    const state = 'state' in frame ? frame.state : frame.load();
    this.simulation.restoreState(state);
    this.#cursor = frame.after;
    if ('load' in frame) this.keyframes.add({ tick: frame.tick, state, after: frame.after });
  }

  /**
   * A late input rewinds to the trail, and so runs few more ticks than it must. Every new tick joins it. Of those run
   * again, few do: the first, where the next late input is likeliest to fall, and some for those that fall elsewhere.
   */
  #isTrailDue(tick: number): boolean {
    if (!this.#rollback || tick <= this.#rollback.from) return false;
    return tick > this.#rollback.to ? tick === this.lastTick : (tick - this.#rollback.from) % rollbackStride === 1;
  }

  #changed(tick: number, isNewRecording = false): void {
    for (const watcher of this.watchers) watcher.changed?.(tick, isNewRecording);
  }

  inputs(given: readonly Input[]): void {
    const now = this.simulation.tick;
    let earliest = Infinity;
    for (const { player, value, tick } of given) {
      if (tick >= now) this.#pending.set(tick, Object.freeze({ ...this.#pending.get(tick), [player]: value }));
      else if (!this.#addLateInput(player, value, tick)) continue;
      earliest = Math.min(earliest, tick);
    }
    if (earliest < this.lastTick) this.keyframes.keep((frame) => frame.tick <= earliest);
    if (earliest >= now) return;
    this.#changed(earliest);
    this.#rollback = { from: earliest, to: now };
    this.#reload(now);
  }

  /** Puts an input in the log, and says whether it differs from what the step that left its tick was given. */
  #addLateInput(player: string, value: unknown, tick: number): boolean {
    const { log } = this;
    const { state, after } = this.#heldFor(tick);
    const [given, held] = [log.lastInput(player, after, tick), state.globals.inputs];
    const used = given === undefined && Object.hasOwn(held, player) ? held[player] : given;
    const differs = used === undefined || hashOf(used) !== hashOf(value);
    const before = log.inputsAt(tick) ?? {};
    if (!differs && Object.hasOwn(before, player)) return false;
    const moved = log.rewriteInputs(tick, { ...before, [player]: value });
    this.keyframes.follow(tick, moved);
    this.#cursor = moved(this.#cursor);
    this.revision++;
    return differs;
  }

  /** Takes up `state`, and cuts the recording there. One from elsewhere starts a recording of its own. */
  restore(state: State, pending: PendingInputs, mark: Mark | undefined): void {
    const now = this.simulation.tick;
    try {
      this.simulation.restoreState(state);
    } catch (error) {
      this.recover(now);
      throw error;
    }
    this.revision++;
    this.#pending = new Map(Object.entries(pending).map(([tick, values]) => [Number(tick), values]));
    const parting = mark?.log === this.log ? Math.min(this.log.partingTick(mark.after), this.lastTick) : Infinity;
    const isOurs = mark?.log === this.log && state.globals.tick >= this.firstTick && this.log.switchTo(mark.after);
    this.#cursor = isOurs ? mark.after : undefined;
    if (isOurs) this.#dropFuture(parting);
    if (!isOurs || this.keyframes.all.length === 0) {
      this.log = new Log();
      this.#cursor = undefined;
      this.lastTick = state.globals.tick;
      this.keyframes.keep(() => false);
      this.keyframes.add({ tick: state.globals.tick, state, after: undefined });
      this.inexactness = undefined;
      this.#changed(state.globals.tick, true);
    }
  }

  #forgetBefore(tick: number): void {
    if (tick <= this.firstTick) return;
    const first = this.#heldFor(tick);
    this.keyframes.keep((frame) => frame.tick >= first.tick);
    this.log.forgetThrough(first.after);
  }

  /** Of those in memory. */
  #heldFor(tick: number): Keyframe {
    return this.keyframes.all.findLast((frame) => frame.tick <= tick) as Keyframe;
  }

  #addKeyframe(): void {
    this.keyframes.add(this.#present());
  }

  #present(): Keyframe {
    return { tick: this.simulation.tick, state: this.simulation.captureState(), after: this.#cursor };
  }

  /** Ends the branch where the simulation stands. A keyframe stays if it holds every entry before its tick. */
  #dropFuture(changedFrom = Infinity): void {
    const { log, simulation, keyframes } = this;
    log.cutAfter(this.#cursor);
    this.lastTick = simulation.tick;
    const holds = ({ tick, after }: Place): boolean =>
      tick <= simulation.tick && log.includes(after) && (log.next(after)?.call.tick ?? tick) >= tick;
    const lists = [keyframes.all, keyframes.stored, keyframes.trail];
    if (lists.some((frames) => frames.length > 0 && !holds(frames[frames.length - 1]))) keyframes.keep(holds);
    this.#changed(Math.min(changedFrom, simulation.tick));
  }

  #takeInputs(): Readonly<Record<string, unknown>> | undefined {
    const { tick } = this.simulation;
    const fresh = this.#pending.get(tick);
    if (fresh) {
      this.#pending.delete(tick);
      this.log.rewriteInputs(tick, { ...this.log.inputsAt(tick), ...fresh });
      this.#changed(tick);
    }
    const entry = this.log.next(this.#cursor);
    if (entry?.call.kind !== 'inputs' || entry.call.tick !== tick) return undefined;
    this.#cursor = entry;
    return entry.call.values;
  }

  #replayCalls(): void {
    const { simulation, log } = this;
    for (let entry = log.next(this.#cursor); entry?.call.tick === simulation.tick; entry = log.next(entry)) {
      const { call } = entry;
      if (call.kind === 'inputs') return;
      this.#cursor = entry;
      const { changeCount } = simulation;
      try {
        if (!this.#refused.has(entry)) repeat(call, simulation);
      } catch (error) {
        // A late input can take away what a call acted on. It is then refused, as it would have been the first time.
        if (!(error instanceof RepriseError)) throw error;
        if (simulation.changeCount !== changeCount) {
          this.#refused.add(entry);
          this.#reload(call.tick);
          return;
        }
      }
      // A refused spawn uses up its id too, so that later spawns keep theirs.
      if (call.kind === 'spawn') simulation.skipToId(call.id + 1);
    }
  }
}
