import type { Component } from '../engine/component.ts';
import { onlyKeys, RepriseError, refuseValue } from '../engine/error.ts';
import type { EventNotice } from '../engine/event-feed.ts';
import { field } from '../engine/fields/field.ts';
import { parseField } from '../engine/fields/parse.ts';
import { refuseExtraArguments } from '../engine/misuse.ts';
import type { World } from '../engine/world.ts';
import { SessionEvents } from './events.ts';
import { Guest } from './guest/guest.ts';
import { Host } from './host/host.ts';
import { Rollback } from './inputs/rollback.ts';
import { parseNames } from './protocol/messages.ts';
import { inputDelayField, parseOptions, type SessionOptions } from './protocol/options.ts';
import type { SessionNotice, SessionStats, SessionStatus } from './protocol/reports.ts';
import type { Match, Role } from './protocol/role.ts';
import { requireTransport, type Transport } from './transports/transport.ts';

export interface SessionUpdate {
  /** For `world.snapshot(alpha)`. */
  readonly alpha: number;
  /** The world's events since the last update, each told once, as by an event feed. */
  readonly events: readonly EventNotice[];
  readonly notices: readonly SessionNotice[];
}

const elapsedField = field.number({ min: 0, max: 1e9, unit: 's' });

/** One peer's part in a match. It steps the world, and reads no clock: the caller says how long has passed. */
export class Session {
  readonly #match: Match;
  readonly #role: Role;
  readonly #events: SessionEvents;
  readonly #notices: SessionNotice[] = [];
  #isDisposed = false;
  /** Those who have been said to have joined. */
  #players: readonly string[] = [];

  constructor(world: World, options: SessionOptions) {
    const settings = parseOptions(world, options);
    this.#events = new SessionEvents(world);
    this.#match = {
      world,
      settings,
      rollback: new Rollback(world),
      notify: (notice) => this.#notices.push(notice),
      replaceState: (work, isMend = false) => this.#events.across(work, isMend),
    };
    this.#role = settings.transport ? new Guest(this.#match, settings.transport) : new Host(this.#match);
  }

  get status(): SessionStatus {
    return this.#role.status;
  }

  /** Why it has ended, or is closing. */
  get endReason(): string | undefined {
    return this.#role.endReason;
  }

  /** What a later session needs to return as the same players. */
  get secret(): string {
    return this.#match.settings.secret;
  }

  /** The ticks between reading an input and using it. It may be set at any time. */
  get inputDelay(): number {
    return this.#match.settings.inputDelay;
  }

  set inputDelay(ticks: number) {
    const { world, settings } = this.#match;
    settings.inputDelay = parseField(inputDelayField(world.tickRate), ticks, ['inputDelay']) as number;
  }

  get stats(): SessionStats {
    const { world, rollback } = this.#match;
    return {
      predictedTicks: world.tick - rollback.settled,
      rollbacks: rollback.count,
      rolledBackTicks: rollback.ticks,
      peers: this.#role.peers,
    };
  }

  /** Reads what has come, steps the world by `elapsed` real seconds, and sends what is due. */
  update(elapsed: number): SessionUpdate {
    refuseExtraArguments('session.update', 1, arguments);
    parseField(elapsedField, elapsed, ['elapsed']);
    if (this.#isDisposed) throw new RepriseError('the session has been disposed');
    const { world, rollback } = this.#match;
    if (this.status !== 'ended') {
      rollback.requireUnmoved();
      this.#role.update(elapsed);
    }
    this.#tellOfPlayers(rollback.settledPlayers);
    const alpha = this.status === 'playing' ? Math.min(Math.max(this.#role.clock - world.tick, 0), 1) : 1;
    return { alpha, events: this.#events.read(), notices: this.#notices.splice(0) };
  }

  /** Lets a guest connect to the host. With `players`, it may take only those names, and needs no secret for them. */
  accept(transport: Transport, options: { readonly players?: readonly string[] } = {}): void {
    onlyKeys('option', options, ['players']);
    const allowed = options.players === undefined ? undefined : parseNames(options.players, ['players']);
    this.#host('accept').accept(requireTransport(transport), allowed);
  }

  /** Sends a guest away from the host. It is named by one of its players, or as in `stats.peers`. */
  remove(peer: string, reason = 'the host has removed this guest'): void {
    if (typeof reason !== 'string' || !reason) throw refuseValue(['reason'], reason, 'some text');
    this.#host('remove').remove(peer, reason);
  }

  /**
   * Leaves the match, and takes the world back to its confirmed tick. The host ends the match there: go on updating it
   * until its status is `ended`, so that every guest gets to the same tick.
   */
  close(): void {
    this.#role.close();
  }

  /** Closes every connection at once, and leaves the world as it is. */
  dispose(): void {
    this.#isDisposed = true;
    this.#role.dispose();
    this.#events.dispose();
  }

  #host(call: string): Host {
    if (this.#role instanceof Host) return this.#role;
    throw new RepriseError(`session.${call} is for the host, and this session was given a transport`);
  }

  #tellOfPlayers(present: readonly string[] | undefined): void {
    if (!present) return;
    for (const player of this.#players) if (!present.includes(player)) this.#notices.push({ type: 'leave', player });
    for (const player of present) if (!this.#players.includes(player)) this.#notices.push({ type: 'join', player });
    this.#players = present;
  }
}

/** Plays a world over a network. Without a `transport` the session is the host, and with one it is a guest. */
export function createSession<C extends Component>(world: World<C>, options: SessionOptions = {}): Session {
  refuseExtraArguments('createSession', 2, arguments);
  return new Session(world as unknown as World, options);
}
