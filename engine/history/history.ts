import { RepriseError } from '../error.ts';
import type { Simulation } from '../simulation.ts';
import { type AfterSystem, type AroundSystem, runTurn, type Turn, tickOf } from '../tick.ts';
import { type Call, type InputValues, isAfter, type Position } from './call.ts';
import { type Keyframe, Keyframes } from './keyframes.ts';
import { Log } from './log.ts';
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
export type PendingInputs = Readonly<Record<number, InputValues>>;

const longestTrail = 30;
const rollbackStride = 4;

function repeat(call: Call, simulation: Simulation): void {
  if (call.kind === 'spawn') {
    simulation.skipToId(call.id);
    simulation.spawn(call.entity);
  } else if (call.kind === 'set') simulation.apply(simulation.prepareSet(call.name ?? call.id, call.changes));
  else if (call.kind === 'remove') simulation.remove(call.name ?? call.id);
  else if (call.kind === 'command') {
    const command = simulation.rules.commands.get(call.name);
    if (command) simulation.perform(command, call.args as never);
  }
}

/** The recording of one simulation: its calls and its keyframes, and stepping and seeking through them. */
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
  /** What the stored keyframes are read from. */
  source: object | undefined;
  pending = new Map<number, InputValues>();
  /** The ticks that the last late input made run again. Only a world that has had one pays for a trail. */
  rollback: { readonly from: number; readonly to: number } | undefined;
  /** How many calls of the present tick the simulation has applied. */
  #applied = 0;
  /** By tick, the calls that are refused part of the way through on this branch, and so are passed over. */
  readonly #refused = new Map<number, Set<number>>();
  /** Where `reload` is going. */
  #stop: Position | undefined;

  constructor(
    readonly simulation: Simulation,
    readonly options: HistoryOptions,
    afterSystem?: AfterSystem,
  ) {
    if (afterSystem) this.watchers.add({ afterSystem });
    this.keyframes = new Keyframes(options.memoryBudget);
    this.keyframes.add(this.present());
  }

  get firstTick(): number {
    return this.keyframes.all[0].tick;
  }

  get position(): Position {
    return { tick: this.simulation.tick, calls: this.#applied };
  }

  present(): Keyframe {
    return { ...this.position, state: this.simulation.captureState() };
  }

  takeUp({ state, calls }: Keyframe): void {
    this.simulation.restoreState(state);
    this.#applied = calls;
  }

  /** Records a call that has just been applied. Made in the past, it starts a new branch. */
  record(call: Call): void {
    const { tick } = this.simulation;
    if (tick < this.lastTick || this.log.inputsAt(tick)) this.dropFuture();
    this.log.append({ ...call, tick });
    this.#applied++;
    this.changed(tick);
  }

  /** Ends the branch where the simulation stands. Keyframes stay if they are no later than `parting`. */
  dropFuture(parting = this.position): void {
    this.log.cut(this.position);
    this.lastTick = this.simulation.tick;
    this.keyframes.keep((frame) => !isAfter(frame, parting));
    this.forgetRefusals(parting.tick);
  }

  forgetRefusals(from: number): void {
    for (const tick of this.#refused.keys()) if (tick >= from) this.#refused.delete(tick);
  }

  changed(tick: number): void {
    for (const watcher of this.watchers) watcher.changed?.(tick);
  }

  departing(): void {
    for (const watcher of this.watchers) watcher.departing?.();
  }

  /** The systems of the next tick, for the caller to run; then the calls recorded at that tick are applied. */
  *nextTick(skipsKeyframe = false): Generator<Turn> {
    const { simulation, options, keyframes } = this;
    const inputs = this.#takeInputs();
    for (const watcher of this.watchers) watcher.leaving?.();
    yield* tickOf(simulation, inputs, (system) => {
      for (const watcher of this.watchers) watcher.afterSystem?.(system);
    });
    const { tick } = simulation;
    this.#applied = 0;
    this.lastTick = Math.max(this.lastTick, tick);
    if (this.inexactness && keyframes.stored.some((frame) => frame.tick === tick)) this.#takeUpNearest(tick);
    else if (!skipsKeyframe && tick % options.keyframeInterval === 0 && keyframes.held(tick).tick < tick) {
      keyframes.add(this.present());
      if (options.window !== undefined) this.#forgetBefore(tick - options.window * simulation.rules.tickRate);
    }
    if (this.isTrailDue(tick)) this.leaveTrail(tick);
    this.#replayCalls();
  }

  runTo(tick: number, around?: AroundSystem): void {
    while (this.simulation.tick < tick) {
      for (const turn of this.nextTick()) {
        if (around) around(turn.system.name, () => runTurn(turn));
        else runTurn(turn);
      }
    }
  }

  /** Gives a function that comes back to the present, with the recording kept. */
  hold(): () => void {
    const present = this.present();
    return () => this.takeUp(present);
  }

  /** Goes as near to a tick, from before it, as it can without simulating. The rest of the recording stays. */
  seekNear(tick: number): void {
    const now = this.simulation.tick;
    if (tick >= now && this.keyframes.nearest(tick).tick <= now) return;
    this.departing();
    this.#takeUpNearest(tick);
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
    this.visit(tick, () => undefined);
    return tick;
  }

  /**
   * A late input rewinds to the trail, and so runs few more ticks than it must. Every new tick joins it. Of those run
   * again, few do: the first, where the next late input is likeliest to fall, and some for those that fall elsewhere.
   */
  isTrailDue(tick: number): boolean {
    const { rollback } = this;
    if (!rollback || tick <= rollback.from) return false;
    return tick > rollback.to ? tick === this.lastTick : (tick - rollback.from) % rollbackStride === 1;
  }

  /** Keeps the present for a while, if it is a little before `goal`. */
  leaveTrail(goal: number): void {
    const { tick } = this.simulation;
    if (goal - tick >= longestTrail) return;
    const earlier = this.keyframes.trail.filter((frame) => frame.tick < tick && frame.tick > goal - longestTrail);
    this.keyframes.trail = [...earlier, this.present()];
  }

  /** The hash at the end of an earlier tick. */
  hashAt(tick: number): string {
    const { simulation } = this;
    return tick === simulation.tick ? simulation.hash() : this.visit(tick, () => simulation.hash());
  }

  /** Looks at the end of an earlier tick. The simulation ends up where it was, without running back there. */
  visit<Result>(tick: number, look: () => Result): Result {
    const comeBack = this.hold();
    try {
      this.reload(tick);
      return look();
    } finally {
      comeBack();
    }
  }

  /** Undoes work that was cut short, by replaying to the end of `tick`, or as near to it as the systems now get. */
  recover(tick: number): void {
    for (let goal = tick; goal >= this.firstTick; goal = Math.min(goal, this.simulation.tick) - 1) {
      try {
        this.reload(goal);
        break;
      } catch {
        // The caller is about to throw the first failure, of which this is a repeat.
      }
    }
    // The inputs of a step that never finished wait again, or the next call would cut them off.
    const { lastTick } = this;
    const unused = this.simulation.tick === lastTick && this.log.inputsAt(lastTick);
    if (!unused) return;
    this.pending.set(lastTick, Object.freeze({ ...unused, ...this.pending.get(lastTick) }));
    this.log.cut(this.position);
    this.changed(lastTick);
  }

  /** Goes to the end of a tick, or only through some of its calls, and trusts nothing of the live state. */
  reload(tick: number, calls = Infinity): void {
    const usual = this.#stop;
    this.#stop = { tick, calls };
    try {
      // A keyframe that already includes more of the tick's calls is of no use.
      const isTooLate = this.keyframes.nearest(tick).tick === tick && this.keyframes.nearest(tick).calls > calls;
      this.#takeUpNearest(isTooLate && tick > this.firstTick ? tick - 1 : tick);
      this.#replayCalls();
      this.runTo(tick);
    } finally {
      this.#stop = usual;
    }
  }

  #takeUpNearest(tick: number): void {
    const frame = this.keyframes.nearest(tick);
    const loaded = 'state' in frame ? frame : { tick: frame.tick, calls: frame.calls, state: frame.load() };
    this.takeUp(loaded);
    if (loaded !== frame) this.keyframes.add(loaded);
  }

  #forgetBefore(tick: number): void {
    if (tick <= this.firstTick) return;
    const first = this.keyframes.held(tick).tick;
    this.keyframes.keep((frame) => frame.tick >= first);
    this.log.forgetBefore(first);
    for (const earlier of this.#refused.keys()) if (earlier < first) this.#refused.delete(earlier);
  }

  #takeInputs(): InputValues | undefined {
    const { tick } = this.simulation;
    const [recorded, fresh] = [this.log.inputsAt(tick), this.pending.get(tick)];
    if (!fresh) return recorded;
    const values = { ...recorded, ...fresh };
    this.pending.delete(tick);
    if (recorded || tick < this.lastTick) this.log.rewriteInputs(tick, values);
    else this.log.append({ kind: 'inputs', tick, values });
    this.forgetRefusals(tick + 1);
    this.changed(tick);
    return values;
  }

  #replayCalls(): void {
    const { simulation } = this;
    const { tick } = simulation;
    const calls = this.log.between(tick);
    const end = Math.min(calls.length, this.#stop?.tick === tick ? this.#stop.calls : Infinity);
    while (this.#applied < end && calls[this.#applied].kind !== 'inputs') {
      const index = this.#applied++;
      const call = calls[index];
      const { changeCount } = simulation;
      try {
        if (!this.#refused.get(tick)?.has(index)) simulation.asStoredInput(() => repeat(call, simulation));
      } catch (error) {
        // A late input can take away what a call acted on. It is then refused, as it would have been the first time.
        if (!(error instanceof RepriseError)) throw error;
        if (simulation.changeCount !== changeCount) {
          this.#refused.set(tick, (this.#refused.get(tick) ?? new Set<number>()).add(index));
          this.reload(tick, end);
          return;
        }
      }
      // A refused spawn uses up its id too, so that later spawns keep theirs.
      if (call.kind === 'spawn') simulation.skipToId(call.id + 1);
    }
  }
}
