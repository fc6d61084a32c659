import { RepriseError, refuseValue } from '../../engine/error.ts';
import { sessionLimits } from '../limits.ts';
import { type GuestMessage, type HostMessage, hostMessages } from '../protocol/messages.ts';
import { Packer } from '../protocol/packing.ts';
import type { PeerStats, SessionStatus } from '../protocol/reports.ts';
import { introductionTimeout, longestCatchUp, type Match, matchOver, type Role } from '../protocol/role.ts';
import type { Transport } from '../transports/transport.ts';
import { Admission } from './admission.ts';
import { Peer } from './peer.ts';
import { Referee } from './referee.ts';
import { StateSender } from './states.ts';

/** Past this many connections that have not introduced themselves, the oldest is closed. */
const mostStrangers = 64;
/** Seconds that guests have to reach the end of a match. */
const longestClosing = 30;
/** Without this, sixty updates of 1/60 s could fall a rounding error short of sixty ticks. */
const tickTolerance = 1e-9;

/** A guest that is told this has not seen the match to its end. */
const hostGone = 'the host has left';

/** The peer that keeps the clock and decides the inputs. Every guest talks to it alone. */
export class Host implements Role {
  status: SessionStatus = 'waiting';
  endReason: string | undefined;
  clock: number;
  readonly #peers = new Set<Peer>();
  readonly #admission: Admission;
  readonly #referee: Referee;
  readonly #states: StateSender;
  readonly #packer = new Packer();
  #accepted = 0;
  #closingFor = 0;

  constructor(private readonly match: Match) {
    this.clock = match.world.tick + tickTolerance;
    match.replaceState(() => match.rollback.restart());
    this.#admission = new Admission(match);
    this.#referee = new Referee(match);
    this.#states = new StateSender(match.world);
  }

  get peers(): PeerStats[] {
    return Array.from(this.#peers, ({ name, players = [], lateInputs, monitor }) => ({
      peer: name,
      players,
      lateInputs,
      ...monitor.stats(this.clock, this.match.world.tickRate),
    }));
  }

  accept(transport: Transport, allowed: readonly string[] | undefined): void {
    const peer = new Peer(transport, ++this.#accepted, allowed, this.match);
    if (this.status === 'ended') {
      peer.link.close(hostGone);
      return;
    }
    this.#peers.add(peer);
    const strangers = [...this.#peers].filter(({ players }) => !players);
    if (strangers.length > mostStrangers) this.#drop(strangers[0], 'too many connections are waiting', false);
  }

  remove(name: string, reason: string): void {
    const peer = [...this.#peers].find((one) => one.name === name || one.players?.includes(name));
    if (!peer) throw refuseValue(['peer'], name, 'the name of a guest that is connected');
    this.#drop(peer, reason, true);
  }

  update(elapsed: number): void {
    const referee = this.#referee;
    for (const peer of this.#peers) this.#hear(peer, elapsed);
    if (this.status === 'closing') this.#closingFor += elapsed;
    else this.#play(elapsed);
    this.#broadcast(referee.news());
    for (const peer of this.#states.update(elapsed, referee.log.confirmed)) this.#served(peer);
    for (const { link } of this.#peers) link.flush(this.status === 'waiting' ? undefined : this.clock);
    if (this.status === 'closing' && (this.#peers.size === 0 || this.#closingFor > longestClosing)) this.dispose();
  }

  close(): void {
    if (this.endReason) return;
    this.match.replaceState(() => this.match.rollback.dropPrediction());
    this.status = 'closing';
    this.endReason = matchOver;
    this.#broadcast([...this.#referee.news(true), { type: 'end' }]);
  }

  dispose(): void {
    this.endReason ??= hostGone;
    for (const { link } of this.#peers) link.close(hostGone);
    this.#peers.clear();
    this.status = 'ended';
  }

  #play(elapsed: number): void {
    const { world, settings } = this.match;
    const referee = this.#referee;
    if (this.status === 'playing' || !settings.minPlayers)
      this.clock += Math.min(elapsed, longestCatchUp) * world.tickRate;
    const tick = Math.floor(this.clock);
    referee.sampleLocalPlayers(tick);
    if (referee.log.knownUntil.size >= settings.minPlayers) this.status = 'playing';
    const playing = [...this.#peers].filter(({ players }) => players?.length);
    referee.advance(
      tick,
      playing.map(({ players = [] }) => players),
      (group, error) => this.#drop(playing[group], `its input made a system throw: ${(error as Error)?.message}`, true),
    );
  }

  /** Whatever a guest sends costs at most its own connection. */
  #hear(peer: Peer, elapsed: number): void {
    const { link } = peer;
    try {
      for (const message of peer.receive(elapsed)) this.#handle(peer, message);
    } catch (error) {
      if (!(error instanceof RepriseError)) throw error;
      this.#drop(peer, error.message, true);
      return;
    }
    peer.monitor.check(peer.name);
    if (link.end) this.#drop(peer, link.end.reason, false);
    else if (!peer.players && link.now > introductionTimeout) this.#drop(peer, 'it never introduced itself', false);
    else if (!this.endReason)
      this.#referee.add(peer.players ?? [], peer.takeChanges(this.#referee.log.confirmed), peer.until);
  }

  #handle(peer: Peer, message: GuestMessage): void {
    const { world, settings, notify } = this.match;
    if (message.type === 'hello') {
      if (peer.players) throw new RepriseError('it introduced itself twice');
      for (const old of this.#admission.admit(peer, message, [...this.#peers]))
        this.#drop(old, 'the same player has connected again', true);
      peer.players = message.players;
      peer.files = new Set(message.files);
      this.#states.request(peer);
    } else if (!peer.isWelcomed) throw new RepriseError(`it sent "${message.type}" before it was welcomed`);
    else if (message.type === 'request') this.#states.request(peer, message.tick);
    else if (message.type === 'report') {
      if (peer.mayReport)
        notify({ type: 'desync', peer: peer.name, tick: message.tick, text: message.text, differences: [] });
      peer.mayReport = false;
    } else if (!this.endReason) {
      const latest = Math.ceil(this.clock + sessionLimits.inputLead * world.tickRate);
      peer.addInputs(message.until, message.changes, latest, settings.inputFields);
    }
  }

  #served(peer: Peer): void {
    peer.mayReport = peer.isWelcomed;
    if (peer.isWelcomed) return;
    peer.isWelcomed = true;
    this.#packer.restart();
    const { log } = this.#referee;
    const { maxPrediction } = this.match.settings;
    peer.link.send(hostMessages.write({ type: 'welcome', tick: log.confirmed, maxPrediction, changes: log.changes() }));
    if (this.endReason) peer.link.send(hostMessages.write({ type: 'end' }));
  }

  #broadcast(messages: readonly HostMessage[]): void {
    for (const bytes of messages.map((message) => this.#packer.write(message)))
      for (const { link, isWelcomed } of this.#peers) if (isWelcomed) link.send(bytes);
  }

  /** A guest that is refused is told why, and does not come back by itself. */
  #drop(peer: Peer, reason: string, isRefused: boolean): void {
    this.#peers.delete(peer);
    this.#states.forget(peer);
    this.#referee.remove(peer.players ?? []);
    peer.link.close(isRefused ? reason : undefined);
    this.match.notify({ type: 'disconnect', peer: peer.name, reason });
  }
}
