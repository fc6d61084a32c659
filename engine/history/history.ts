import { RepriseError } from '../error.ts';
import { hashOf } from '../hash.ts';
import type { Simulation } from '../simulation.ts';
import type { State } from '../state.ts';
import type { System } from '../system.ts';
import { type AfterSystem, tickOf } from '../tick.ts';
import { type Keyframe, Keyframes } from './keyframes.ts';
import { type Call, type Entry, Log } from './log.ts';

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

/** A place in one world's history. */
export interface Mark {
  readonly log: Log;
  readonly after: Entry | undefined;
}

/** The recording of one simulation, and every way of moving through it. */
export class History {
  log = new Log();
  readonly keyframes: Keyframes;
  /** The furthest tick that this branch has reached. */
  lastTick = 0;
  /** The last entry that the simulation has applied. */
  #cursor: Entry | undefined;
  #pending = new Map<number, PendingInputs[number]>();

  constructor(
    private readonly simulation: Simulation,
    private readonly options: HistoryOptions,
    private readonly afterSystem?: AfterSystem,
  ) {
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
  *nextTick(): Generator<System> {
    const { simulation, options } = this;
    yield* tickOf(simulation, this.#takeInputs(), this.afterSystem);
    this.lastTick = Math.max(this.lastTick, simulation.tick);
    if (simulation.tick % options.keyframeInterval === 0 && this.#keyframeFor(simulation.tick).tick < simulation.tick) {
      this.#addKeyframe();
      if (options.window !== undefined)
        this.#forgetBefore(simulation.tick - options.window * simulation.rules.tickRate);
    }
    this.#replayCalls();
  }

  runTo(tick: number): void {
    while (this.simulation.tick < tick) for (const system of this.nextTick()) system.run(this.simulation);
  }

  /** Goes to the end of a tick, its calls included. The rest of the recording stays. */
  seek(tick: number): void {
    const now = this.simulation.tick;
    if (tick < now || this.#keyframeFor(tick).tick > now) this.#reload(tick);
    else this.runTo(tick);
  }

  /** The hash at the end of an earlier tick. The simulation ends up where it was, without running back there. */
  hashAt(tick: number): string {
    const { simulation } = this;
    if (tick === simulation.tick) return simulation.hash();
    const [state, cursor] = [simulation.captureState(), this.#cursor];
    try {
      this.#reload(tick);
      return simulation.hash();
    } finally {
      simulation.restoreState(state);
      this.#cursor = cursor;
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
  }

  /** Like `seek`, but trusts nothing of the live state. */
  #reload(tick: number): void {
    const { state, after } = this.#keyframeFor(tick);
    this.simulation.restoreState(state);
    this.#cursor = after;
    this.#replayCalls();
    this.runTo(tick);
  }

  input(player: string, value: unknown, tick: number): void {
    const now = this.simulation.tick;
    if (tick >= now) {
      this.#pending.set(tick, Object.freeze({ ...this.#pending.get(tick), [player]: value }));
      if (tick < this.lastTick) this.keyframes.keep((frame) => frame.tick <= tick);
      return;
    }
    const before = this.log.inputsAt(tick) ?? {};
    if (Object.hasOwn(before, player) && hashOf(before[player]) === hashOf(value)) return;
    this.log.rewriteInputs(tick, { ...before, [player]: value });
    this.keyframes.keep((frame) => frame.tick <= tick);
    this.#reload(now);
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
    this.#pending = new Map(Object.entries(pending).map(([tick, values]) => [Number(tick), values]));
    const isOurs = mark?.log === this.log && state.globals.tick >= this.firstTick && this.log.switchTo(mark.after);
    this.#cursor = isOurs ? mark.after : undefined;
    if (isOurs) this.#dropFuture();
    if (!isOurs || this.keyframes.all.length === 0) {
      this.log = new Log();
      this.#cursor = undefined;
      this.lastTick = state.globals.tick;
      this.keyframes.keep(() => false);
      this.keyframes.add({ tick: state.globals.tick, state, after: undefined });
    }
  }

  #forgetBefore(tick: number): void {
    if (tick <= this.firstTick) return;
    const first = this.#keyframeFor(tick);
    this.keyframes.keep((frame) => frame.tick >= first.tick);
    this.log.forgetThrough(first.after);
  }

  #keyframeFor(tick: number): Keyframe {
    return this.keyframes.all.findLast((frame) => frame.tick <= tick) as Keyframe;
  }

  #addKeyframe(): void {
    this.keyframes.add({ tick: this.simulation.tick, state: this.simulation.captureState(), after: this.#cursor });
  }

  /** Ends the branch where the simulation stands. A keyframe stays if it holds every entry before its tick. */
  #dropFuture(): void {
    const { log, simulation } = this;
    log.cutAfter(this.#cursor);
    this.lastTick = simulation.tick;
    const holds = ({ tick, after }: Keyframe): boolean =>
      tick <= simulation.tick && log.includes(after) && (log.next(after)?.call.tick ?? tick) >= tick;
    if (!holds(this.keyframes.all.at(-1) as Keyframe)) this.keyframes.keep(holds);
  }

  #takeInputs(): Readonly<Record<string, unknown>> | undefined {
    const { tick } = this.simulation;
    const fresh = this.#pending.get(tick);
    if (fresh) {
      this.#pending.delete(tick);
      this.log.rewriteInputs(tick, { ...this.log.inputsAt(tick), ...fresh });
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
      try {
        if (call.kind === 'spawn') simulation.spawn(call.entity);
        else if (call.kind === 'set') simulation.set(call.id, call.changes);
        else if (call.kind === 'remove') simulation.remove(call.id);
        else simulation.rules.commands.get(call.name)?.run(simulation, call.args as never);
      } catch (error) {
        // A late input can take away what a call acted on. It is then refused, as it would have been the first time.
        if (!(error instanceof RepriseError)) throw error;
      }
    }
  }
}
