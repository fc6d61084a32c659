import type { Difference } from '../../engine/desync/difference.ts';
import type { Link } from '../link/link.ts';

export type SessionStatus = 'connecting' | 'waiting' | 'playing' | 'closing' | 'ended';

/** `peer` is `@host`, a guest's first player, or a number after an @ for a guest with none. */
export type SessionNotice =
  | { readonly type: 'join' | 'leave'; readonly player: string }
  | { readonly type: 'interrupted' | 'resumed'; readonly peer: string }
  | { readonly type: 'disconnect' | 'refused'; readonly peer: string; readonly reason: string }
  | {
      readonly type: 'desync';
      /** Whose state differs from the host's. */
      readonly peer: string;
      readonly tick: number;
      readonly text: string;
      /** The guest's value is the first of each, and the host's the second. The host is told only `text`. */
      readonly differences: readonly Difference[];
    };

export type Notify = (notice: SessionNotice) => void;

export interface PeerStats {
  readonly peer: string;
  readonly players: readonly string[];
  /** The round trip in seconds, and its mean deviation. */
  readonly ping: number;
  readonly jitter: number;
  /** The share of the peer's packets that did not come. */
  readonly loss: number;
  readonly bytesSentPerSecond: number;
  readonly bytesReceivedPerSecond: number;
  /** Messages and parts of them that the peer has not acknowledged. */
  readonly sendQueue: number;
  /** How far the peer's clock is ahead of this one's. */
  readonly ticksAhead: number;
  /** Packets that were damaged or came too fast. */
  readonly refusedPackets: number;
  /** Changes of input that reached the host after their tick was confirmed. Only the host counts them. */
  readonly lateInputs: number;
}

export interface SessionStats {
  /** How far the world is past its confirmed tick. */
  readonly predictedTicks: number;
  readonly rollbacks: number;
  readonly rolledBackTicks: number;
  readonly peers: readonly PeerStats[];
}

/** Seconds of silence after which a connection is said to be interrupted. */
const interruption = 0.5;

/** Tells of a link's health. */
export class LinkMonitor {
  #isInterrupted = false;
  #refusedCount = 0;

  constructor(
    private readonly link: Link,
    private readonly notify: Notify,
  ) {}

  check(peer: string): void {
    const { refusedCount, lastRefusal = '', newest, silence } = this.link;
    if (refusedCount > this.#refusedCount) this.notify({ type: 'refused', peer, reason: lastRefusal });
    this.#refusedCount = refusedCount;
    const isInterrupted = Boolean(newest) && silence > interruption;
    if (isInterrupted !== this.#isInterrupted) this.notify({ type: isInterrupted ? 'interrupted' : 'resumed', peer });
    this.#isInterrupted = isInterrupted;
  }

  stats(clock: number, tickRate: number): Omit<PeerStats, 'peer' | 'players' | 'lateInputs'> {
    const { link } = this;
    const { roundTrip, jitter, loss, bytesSentPerSecond, bytesReceivedPerSecond } = link.quality;
    return {
      ping: roundTrip,
      jitter,
      loss,
      bytesSentPerSecond,
      bytesReceivedPerSecond,
      sendQueue: link.backlog,
      ticksAhead: (link.clockOfPeer(tickRate) ?? clock) - clock,
      refusedPackets: link.refusedCount,
    };
  }
}
