import type { Checkpoint } from '../../engine/checkpoint.ts';
import { RepriseError } from '../../engine/error.ts';
import { type Change, type Frame, InputLog } from '../inputs/input-log.ts';
import { LocalPlayers } from '../inputs/local-players.ts';
import { predictedFrames } from '../inputs/prediction.ts';
import { sessionLimits } from '../limits.ts';
import type { Link } from '../link/link.ts';
import { guestMessages, type HostMessage, longestReport } from '../protocol/messages.ts';
import type { Match } from '../protocol/role.ts';
import { GuestClock } from './clock.ts';
import { SyncCheck } from './sync-check.ts';

/** A world that is behind runs twice as fast as time, and this many ticks more, in each update. */
const extraSteps = 8;
/** Seconds. A guest that is further behind the host than this starts again from a fresh state. */
const longestBacklog = 120;
/** Seconds. An update after a longer stall steps as if it had lasted this long. */
const longestUpdate = 1;
const ticksPerMessage = 16;

/** Plays a guest's world by the host's log of inputs, from one welcome until the connection ends. */
export class Follower {
  readonly clock: GuestClock;
  /** Whether the world has taken up a state of the host's. */
  hasState = false;
  readonly #log: InputLog;
  /** The guest's own inputs, which it uses before the host has had them. */
  readonly #own: InputLog;
  readonly #local: LocalPlayers;
  readonly #sync: SyncCheck;
  #isOver = false;
  /** What a system threw in a confirmed tick, and the tick that the world had settled, until it gets past that. */
  #stuck: { readonly tick: number; readonly error: unknown } | undefined;

  constructor(
    private readonly match: Match,
    private readonly link: Link,
    { tick, maxPrediction, changes }: HostMessage & { type: 'welcome' },
  ) {
    const { world, settings } = match;
    this.clock = new GuestClock(tick, world.tickRate, maxPrediction, settings.players.length ? maxPrediction : 0);
    this.#log = new InputLog(tick);
    this.#own = new InputLog(tick);
    this.#local = new LocalPlayers(settings.players, settings.readInput);
    this.#sync = new SyncCheck(world, (wanted) => link.send(guestMessages.write({ type: 'request', tick: wanted })));
    this.#addChanges(changes);
  }

  /** Whether the match is over, and the world stands at its end in the host's state. */
  get isFinished(): boolean {
    return this.#isOver && this.hasState && this.match.rollback.settled === this.#log.confirmed && !this.#sync.suspect;
  }

  get isTooFarBehind(): boolean {
    const { world, rollback } = this.match;
    const needed = this.#sync.suspect?.tick ?? rollback.settled;
    const most = longestBacklog * world.tickRate;
    return (
      (this.hasState && this.#log.confirmed - needed > most) || Math.max(this.#log.size, this.#sync.size) > 2 * most
    );
  }

  /** Throws for a message that would change what is confirmed. */
  handle(message: HostMessage & { type: 'progress' | 'hash' | 'end' }): void {
    const log = this.#log;
    if (message.type === 'end') this.#isOver = true;
    else if (message.type === 'hash') this.#sync.expect(message.tick, message.hash);
    else {
      const { confirmed, known, changes } = message;
      this.#requireOpen(confirmed);
      this.#addChanges(changes);
      log.confirmed = confirmed;
      for (const [index, player] of log.players.entries()) log.knownUntil.set(player, confirmed + (known[index] ?? 0));
    }
  }

  /** Takes up a state from the host, and says whether it could: the inputs that lead to it must have come. */
  takeUp(state: Checkpoint): boolean {
    const { world, rollback, settings, notify, replaceState } = this.match;
    if (state.tick > (this.hasState && !this.#stuck ? rollback.settled : this.#log.confirmed)) return false;
    const resumeAt = this.hasState ? world.tick : state.tick;
    if (this.hasState) {
      const desync = this.#sync.compare(state, this.#stuck?.error);
      notify({ type: 'desync', peer: settings.players[0] ?? '@spectator', ...desync });
      this.link.send(
        guestMessages.write({ type: 'report', tick: desync.tick, text: desync.text.slice(0, longestReport) }),
      );
      this.#sync.isOff = !settings.mend;
      if (!settings.mend) return true;
    }
    replaceState(() => {
      world.restore(state);
      rollback.restart();
    }, this.hasState);
    this.hasState = true;
    this.#run(Math.max(resumeAt, state.tick));
    return true;
  }

  /** Throws if the host sends a state that was not asked for, or one that the log no longer reaches back to. */
  requireWanted({ tick }: Checkpoint): void {
    if ((this.hasState && !this.#sync.suspect) || tick < this.#log.first)
      throw new RepriseError(`it sent a state of tick ${tick}, which was not asked for`);
  }

  update(elapsed: number): void {
    const { world, rollback } = this.match;
    const { clock } = this;
    const log = this.#log;
    clock.update(this.link, elapsed);
    if (!this.hasState) return;
    const wanted = this.#isOver ? log.confirmed : Math.min(Math.floor(clock.tick), log.confirmed + clock.prediction);
    const reach = world.tick + 2 * Math.ceil(Math.min(elapsed, longestUpdate) * world.tickRate) + extraSteps;
    // A player enters the match only once their world has caught up with it.
    if (!this.#isOver && (wanted <= reach || this.#local.until !== undefined)) this.#sendInputs();
    this.#run(Math.min(wanted, reach));
    this.#sync.check(rollback.settled);
    log.forgetBefore(this.#sync.suspect?.tick ?? rollback.settled);
    this.#own.forgetBefore(rollback.settled);
  }

  #requireOpen(tick: number): void {
    const { confirmed } = this.#log;
    if (tick < confirmed)
      throw new RepriseError(`it would change tick ${tick}, and all before ${confirmed} is confirmed`);
  }

  #addChanges(changes: readonly Change[]): void {
    for (const change of changes) {
      this.#requireOpen(change[0]);
      this.#log.apply(change);
      if (this.#log.knownUntil.size > sessionLimits.players)
        throw new RepriseError(`it has more than the limit of ${sessionLimits.players} players`);
    }
  }

  #sendInputs(): void {
    const { settings, world } = this.match;
    const { clock, link } = this;
    const local = this.#local;
    const { confirmed } = this.#log;
    if (!settings.players.length) return;
    // The host refuses inputs that are too far ahead of its clock, which is never behind the confirmed tick.
    const furthest = confirmed + Math.floor(sessionLimits.inputLead * world.tickRate);
    const last = clock.isRunning ? clock.inputTick(link, settings.inputDelay) : confirmed + settings.inputDelay;
    const until = Math.min(Math.max(last, confirmed) + 1, furthest);
    const earliest = clock.isRunning && local.until === undefined ? until - 1 : confirmed;
    // After a stall, the ticks go in several messages, so that none is too long.
    for (let tick = Math.max(local.until ?? 0, earliest); tick < until; tick += ticksPerMessage) {
      const end = Math.min(tick + ticksPerMessage, until);
      const changes = local.sample(tick, end);
      for (const change of changes) this.#own.apply(change);
      link.send(guestMessages.write({ type: 'inputs', until: end, changes }));
    }
  }

  /**
   * An input that the host has not yet tried may make a system throw, and the host then takes it back. Until then the
   * world goes on without the others' unconfirmed inputs, or else waits.
   */
  #run(target: number): void {
    const { world, rollback, settings } = this.match;
    const log = this.#log;
    const { confirmed } = log;
    const hopeful = (from: number, to: number) => predictedFrames(log, from, to, confirmed, settings.predict);
    const wary = (from: number, to: number) => log.frames(from, to, confirmed);
    const fails = (framesOf: typeof wary) =>
      rollback.run(target, (from, to) => this.#withOwn(framesOf(from, to), from, to));
    if (fails(hopeful) && fails(wary)) {
      if (world.tick > confirmed) return;
      const failure = rollback.run(Math.min(target, confirmed), wary);
      if (failure) {
        this.#threw(failure.error);
        return;
      }
    }
    rollback.settle(confirmed);
    if (rollback.settled > (this.#stuck?.tick ?? Infinity)) this.#stuck = undefined;
  }

  /** The host got through the tick that has thrown, so this is a desync. If the host's state throws too, the game is told. */
  #threw(error: unknown): void {
    const { rollback, settings } = this.match;
    const tick = rollback.settled;
    if (!settings.mend || (!this.#sync.suspect && this.#stuck?.tick === tick)) throw error;
    this.#stuck = { tick, error };
    this.#sync.doubt(tick);
  }

  #withOwn(frames: Map<string, string>[], from: number, to: number): Frame[] {
    const first = Math.max(from, this.#log.confirmed);
    for (const [index, own] of this.#own.frames(first, to).entries())
      for (const [player, input] of own) frames[first - from + index].set(player, input);
    return frames;
  }
}
