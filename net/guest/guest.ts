import { RepriseError } from '../../engine/error.ts';
import { assetHashes } from '../../engine/replay/open.ts';
import { rulesOf } from '../../engine/replay/rules.ts';
import { sessionLimits } from '../limits.ts';
import { Link } from '../link/link.ts';
import { guestMessages, type HostMessage } from '../protocol/messages.ts';
import type { Connect } from '../protocol/options.ts';
import { Unpacker } from '../protocol/packing.ts';
import { LinkMonitor, type PeerStats, type SessionStatus } from '../protocol/reports.ts';
import { introductionTimeout, type Match, matchOver, type Role } from '../protocol/role.ts';
import type { Transport } from '../transports/transport.ts';
import { Dialer } from './dialer.ts';
import { Downloads } from './downloads.ts';
import { Follower } from './follower.ts';

const hostName = '@host';
/** It holds every player's input for every tick of the furthest lead. */
const longestInputMessage = 16 * 1024 * 1024;

interface Connection {
  readonly link: Link;
  readonly monitor: LinkMonitor;
  readonly downloads: Downloads;
  readonly unpacker: Unpacker;
  follower?: Follower;
}

/** A player's or a spectator's side of a session. It lasts through any number of connections to the host. */
export class Guest implements Role {
  endReason: string | undefined;
  readonly #dialer: Dialer;
  #connection: Connection | undefined;

  constructor(
    private readonly match: Match,
    source: Transport | Connect,
  ) {
    this.#dialer = new Dialer(source);
  }

  get status(): SessionStatus {
    if (this.endReason) return 'ended';
    const follower = this.#connection?.follower;
    if (!follower?.hasState) return 'connecting';
    return follower.clock.isRunning ? 'playing' : 'waiting';
  }

  get clock(): number {
    return this.#connection?.follower?.clock.tick ?? Infinity;
  }

  get peers(): PeerStats[] {
    const { monitor, link, follower } = this.#connection ?? {};
    const { tickRate } = this.match.world;
    if (!monitor) return [];
    const clock = follower?.clock.tick ?? link?.clockOfPeer(tickRate) ?? 0;
    return [{ peer: hostName, players: [], lateInputs: 0, ...monitor.stats(clock, tickRate) }];
  }

  update(elapsed: number): void {
    const waited = this.#connection ? elapsed : 0;
    this.#connection ??= this.#connect(elapsed);
    if (this.#connection) this.#play(this.#connection, waited);
    const lastWord = !this.#connection && !this.endReason && this.#dialer.lastWord;
    if (lastWord) this.#end(lastWord);
  }

  close(): void {
    if (!this.endReason) this.#end('the guest has left');
  }

  dispose(): void {
    this.endReason ??= 'the guest has left';
    this.#dialer.stop();
    this.#disconnect(this.endReason);
  }

  #connect(elapsed: number): Connection | undefined {
    const transport = this.#dialer.take(elapsed);
    if (!transport) return undefined;
    const { world, settings, notify } = this.match;
    const { players, secret, timeout } = settings;
    const link = new Link(transport, {
      packetsPerSecond: sessionLimits.hostPacketsPerSecond,
      messageBytes: [longestInputMessage, sessionLimits.hostMessageBytes],
      timeout,
      firstTimeout: introductionTimeout,
    });
    const files = assetHashes(world).slice(0, sessionLimits.knownFiles);
    link.send(guestMessages.write({ type: 'hello', rules: rulesOf(world), players, secret, files }));
    return { link, monitor: new LinkMonitor(link, notify), downloads: new Downloads(world), unpacker: new Unpacker() };
  }

  #play(connection: Connection, elapsed: number): void {
    const { link, monitor, downloads } = connection;
    const refusal = this.#hear(connection, elapsed) ?? downloads.failure;
    const { follower } = connection;
    monitor.check(hostName);
    if (refusal) {
      this.#end(refusal);
      return;
    }
    if (downloads.state && follower?.takeUp(downloads.state)) downloads.state = undefined;
    follower?.update(elapsed);
    link.flush(follower?.clock.isRunning ? follower.clock.tick : undefined);
    const failure = link.end?.reason ?? (follower?.isTooFarBehind && 'this guest has fallen too far behind');
    if (follower?.isFinished) this.#end(matchOver);
    else if (link.end?.isFinal) this.#end(link.end.reason);
    else if (failure) {
      const reason = link.lastRefusal && !link.newest ? `${failure}, since ${link.lastRefusal}` : failure;
      if (follower?.hasState) this.#dialer.dropped(reason);
      else this.#dialer.failed(reason, link.now);
      this.#disconnect();
      this.match.notify({ type: 'disconnect', peer: hostName, reason });
    }
  }

  /** Gives the reason if the host has broken the protocol. */
  #hear(connection: Connection, elapsed: number): string | undefined {
    try {
      for (const bytes of connection.link.receive(elapsed)) this.#handle(connection, connection.unpacker.read(bytes));
      if (connection.downloads.state) connection.follower?.requireWanted(connection.downloads.state);
      return undefined;
    } catch (error) {
      if (!(error instanceof RepriseError)) throw error;
      return `a message from the host is refused: ${error.message}`;
    }
  }

  #handle(connection: Connection, message: HostMessage): void {
    const { link, downloads, follower } = connection;
    const { payload = new Uint8Array() } = message;
    if (message.type === 'file') downloads.addFile(payload);
    else if (message.type === 'state') downloads.addState(payload, message.files);
    else if (message.type === 'welcome' && !follower) connection.follower = new Follower(this.match, link, message);
    else if (message.type !== 'welcome' && message.type !== 'packed' && follower) follower.handle(message);
    else throw new RepriseError(`"${message.type}" is out of order`);
  }

  #disconnect(farewell?: string): void {
    this.#connection?.downloads.stop();
    this.#connection?.link.close(farewell);
    this.#connection = undefined;
  }

  #end(reason: string): void {
    this.endReason = reason;
    this.dispose();
    this.match.replaceState(() => this.match.rollback.dropPrediction());
  }
}
