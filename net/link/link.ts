import { RepriseError } from '../../engine/error.ts';
import { sessionLimits } from '../limits.ts';
import type { Transport } from '../transports/transport.ts';
import { Allowance } from './allowance.ts';
import { IncomingLane, OutgoingLane } from './lanes.ts';
import {
  type Fragment,
  fragmentBytes,
  fragmentOverhead,
  mostFragmentsInPacket,
  type Packet,
  readPacket,
  writePacket,
} from './packet.ts';
import { Quality } from './quality.ts';

export interface LinkOptions {
  readonly packetsPerSecond: number;
  /** The longest message that is taken in the lane for inputs, and in the one for states. */
  readonly messageBytes: readonly [number, number];
  /** Seconds of silence that end it, once it has been heard from and before that. */
  readonly timeout: number;
  readonly firstTimeout: number;
}

// All in seconds.
const shortestSendInterval = 1 / 125;
const keepAliveInterval = 1 / 20;
/** An input is sent again in the next frame, since waiting to learn of its loss would cost a round trip. */
const eagerWait = 1 / 70;
/** A reliable transport loses a message only when a buffer is full, or when it has not yet opened. */
const reliableWait = 0.5;

/** A burst of this many fits the default receive buffer of a UDP socket. */
const mostPacketsAtOnce = 32;
const mostWaitingPackets = 1024;
const farewellCopies = 5;
/** A UTF-16 unit takes at most three bytes. */
const longestFarewell = Math.floor(fragmentBytes / 3);

/** Carries messages whole, once and in order over a transport. It reads no clock, and works only when it is called. */
export class Link {
  readonly quality = new Quality();
  /** Why it is over, if it is. It is final if the peer chose to end it. */
  end: { readonly reason: string; readonly isFinal: boolean } | undefined;
  /** Packets that were damaged or came too fast, and why the last was refused. */
  refusedCount = 0;
  lastRefusal: string | undefined;
  /** The newest packet, and when it was read. */
  newest: { readonly packet: Packet; readonly at: number } | undefined;
  /** Seconds since it was made. */
  now = 0;
  readonly #outgoing = [new OutgoingLane(0), new OutgoingLane(1)];
  readonly #incoming: readonly IncomingLane[];
  #inbox: Uint8Array[] = [];
  readonly #allowance: Allowance;
  #sequence = 0;
  #sentAt = -Infinity;
  #owesAcknowledgement = false;
  #isClosed = false;

  constructor(
    private readonly transport: Transport,
    private readonly options: LinkOptions,
  ) {
    this.#incoming = options.messageBytes.map((most) => new IncomingLane(most));
    this.#allowance = new Allowance(options.packetsPerSecond, 1);
    transport.listen(
      (bytes) => {
        if (this.end) return;
        // The transport may use its buffer again. One byte past the limit is enough to refuse a packet by.
        this.#inbox.push(new Uint8Array(bytes.subarray(0, sessionLimits.packetBytes + 1)));
        if (this.#inbox.length <= mostWaitingPackets) return;
        this.#inbox.shift();
        this.#refuse(`more than ${mostWaitingPackets} packets came between two updates`);
      },
      () => {
        this.#isClosed = true;
      },
    );
  }

  /** Seconds since the peer was last heard. */
  get silence(): number {
    return this.now - (this.newest?.at ?? 0);
  }

  get backlog(): number {
    return this.#outgoing[0].backlog + this.#outgoing[1].backlog;
  }

  get isSendingBulk(): boolean {
    return this.#outgoing[1].backlog > 0;
  }

  /** The peer's match clock as it stands now, if that is running. */
  clockOfPeer(tickRate: number): number | undefined {
    const clock = this.newest?.packet.clock ?? -1;
    return clock < 0 ? undefined : clock + (this.quality.roundTrip / 2 + this.silence) * tickRate;
  }

  send(message: Uint8Array): void {
    this.#outgoing[0].push(message, this.now);
  }

  sendBulk(message: Uint8Array): void {
    this.#outgoing[1].push(message, this.now);
  }

  /** Gives the messages that have come. A damaged packet counts as lost; a message past its limit throws. */
  receive(elapsed: number): Uint8Array[] {
    this.now += elapsed;
    const before = this.newest;
    const messages = this.#admit(elapsed).flatMap((bytes) => this.#read(bytes));
    const { newest } = this;
    if (newest && newest !== before && newest.packet.echo >= 0) this.quality.sample(this.now - newest.packet.echo);
    this.quality.update(this.now);
    const failure = this.#failure();
    if (failure) this.end ??= { reason: failure, isFinal: false };
    return messages;
  }

  /** Sends what is due. `clock` is this side's match clock, if that is running. */
  flush(clock = -1): void {
    const idle = this.now - this.#sentAt;
    if (this.end || idle < shortestSendInterval) return;
    const room = sessionLimits.packetBytes - writePacket(this.#packet(clock, [])).length;
    const packets: Fragment[][] = [[]];
    let used = 0;
    for (const fragment of this.#due()) {
      const size = fragmentOverhead + fragment.bytes.length;
      if (used + size > room || packets[packets.length - 1].length === mostFragmentsInPacket) {
        packets.push([]);
        used = 0;
      }
      packets[packets.length - 1].push(fragment);
      used += size;
      if (packets.length === mostPacketsAtOnce) break;
    }
    if (!used && !this.#owesAcknowledgement && idle < keepAliveInterval) return;
    for (const fragments of packets) this.#transmit(this.#packet(clock, fragments));
    this.#sentAt = this.now;
    this.#owesAcknowledgement = false;
  }

  /** A `farewell` tells the peer why, and that it should not come back by itself. */
  close(farewell?: string): void {
    for (let copy = 0; farewell && copy < farewellCopies; copy++)
      this.#transmit({ ...this.#packet(-1, []), farewell: farewell.slice(0, longestFarewell) });
    this.end ??= { reason: farewell ?? 'the connection was closed', isFinal: true };
    this.#inbox = [];
    this.transport.close();
  }

  /** The newest of the waiting packets that the peer's rate allows. */
  #admit(elapsed: number): Uint8Array[] {
    const allowance = this.#allowance;
    allowance.refill(elapsed);
    const excess = allowance.take(this.#inbox.length);
    if (excess) this.#refuse(`packets come faster than the limit of ${allowance.perSecond} a second`, excess);
    return this.#inbox.splice(0).slice(excess);
  }

  #refuse(reason: string, count = 1): void {
    this.lastRefusal = reason;
    this.refusedCount += count;
  }

  #read(bytes: Uint8Array): Uint8Array[] {
    let packet: Packet;
    try {
      packet = readPacket(bytes);
      if (packet.acknowledgements.some(({ next }, lane) => next > this.#outgoing[lane].count))
        throw new RepriseError('a packet acknowledges what was never sent');
    } catch (error) {
      this.#refuse((error as RepriseError).message);
      return [];
    }
    if (this.quality.received(packet, bytes.length)) this.newest = { packet, at: this.now };
    if (packet.farewell) this.end ??= { reason: packet.farewell, isFinal: true };
    for (const [lane, outgoing] of this.#outgoing.entries()) outgoing.acknowledge(packet.acknowledgements[lane]);
    this.#owesAcknowledgement ||= packet.fragments.length > 0;
    return packet.fragments.flatMap((fragment) => [...this.#incoming[fragment.lane].take(fragment)]);
  }

  #failure(): string | undefined {
    const { timeout, firstTimeout } = this.options;
    if (this.#isClosed) return 'the connection was closed';
    const limit = this.newest ? timeout : firstTimeout;
    if (this.silence > limit) return `nothing was heard for ${limit} s`;
    // A peer that talks and does not listen would make the queue grow without end.
    const patience = timeout + firstTimeout;
    const waited = this.now - (this.#outgoing[0].oldestAt ?? this.now);
    return waited > patience ? `what was sent went unacknowledged for ${patience} s` : undefined;
  }

  *#due(): Generator<Fragment> {
    const { roundTrip, jitter, isMeasured } = this.quality;
    const lossShown = isMeasured ? roundTrip + 4 * jitter + keepAliveInterval : reliableWait;
    const { isReliable } = this.transport;
    const wait = isReliable ? lossShown + reliableWait : lossShown;
    yield* this.#outgoing[0].due(this.now, isReliable && this.newest ? wait : eagerWait);
    yield* this.#outgoing[1].due(this.now, wait);
  }

  #packet(clock: number, fragments: readonly Fragment[]): Packet {
    return {
      sequence: this.#sequence,
      time: this.now,
      echo: this.newest ? this.newest.packet.time + this.silence : -1,
      clock,
      acknowledgements: this.#incoming.map((lane) => lane.acknowledgement),
      farewell: '',
      fragments,
    };
  }

  #transmit(packet: Packet): void {
    const bytes = writePacket(packet);
    this.#sequence++;
    this.quality.sent(bytes.length);
    try {
      this.transport.send(bytes);
    } catch (error) {
      this.end ??= { reason: `the transport threw: ${(error as Error)?.message}`, isFinal: false };
    }
  }
}
