import { RepriseError } from '../../engine/error.ts';
import { joinBytes } from '../../engine/replay/delta.ts';
import { type Acknowledgement, type Fragment, fragmentBytes, windowFragments } from './packet.ts';

/** The longest that a fragment waits to be sent again, in seconds, unless the round trip is longer. */
const longestWait = 1;

interface InFlight extends Fragment {
  readonly queuedAt: number;
  readonly firstSentAt: number;
  lastSentAt: number;
}

/** Cuts messages into fragments, and sends each until it is acknowledged. */
export class OutgoingLane {
  /** How many fragments have been cut. */
  count = 0;
  /** Messages are not copied, so peers that are sent the same one share it. */
  readonly #queue: { rest: Uint8Array; readonly queuedAt: number }[] = [];
  /** In order of index. */
  readonly #inFlight = new Map<number, InFlight>();

  constructor(private readonly lane: number) {}

  /** When the oldest message that has not wholly arrived was queued. */
  get oldestAt(): number | undefined {
    return (this.#oldest ?? this.#queue[0])?.queuedAt;
  }

  /** Messages that wait, and fragments that are on their way. */
  get backlog(): number {
    return this.#queue.length + this.#inFlight.size;
  }

  push(message: Uint8Array, now: number): void {
    this.#queue.push({ rest: message, queuedAt: now });
  }

  acknowledge({ next, later }: Acknowledgement): void {
    for (const index of this.#inFlight.keys()) {
      const offset = index - next;
      if (offset < 0 || (later[offset >> 3] ?? 0) & (1 << (offset & 7))) this.#inFlight.delete(index);
    }
  }

  /** The fragments to send now. Each goes again after `firstWait` seconds, and then whenever its age has doubled. */
  *due(now: number, firstWait: number): Generator<Fragment> {
    for (const fragment of this.#inFlight.values()) {
      const wait = Math.max(firstWait, Math.min(fragment.lastSentAt - fragment.firstSentAt, longestWait));
      if (now - fragment.lastSentAt < wait) continue;
      fragment.lastSentAt = now;
      yield fragment;
    }
    while (this.#queue.length && this.count < (this.#oldest?.index ?? this.count) + windowFragments)
      yield this.#cut(now);
  }

  get #oldest(): InFlight | undefined {
    return this.#inFlight.values().next().value;
  }

  #cut(now: number): Fragment {
    const [message] = this.#queue;
    const { rest, queuedAt } = message;
    const isLast = rest.length <= fragmentBytes;
    const bytes = rest.subarray(0, fragmentBytes);
    const fragment = {
      lane: this.lane,
      index: this.count++,
      isLast,
      bytes,
      queuedAt,
      firstSentAt: now,
      lastSentAt: now,
    };
    message.rest = rest.subarray(fragmentBytes);
    if (isLast) this.#queue.shift();
    this.#inFlight.set(fragment.index, fragment);
    return fragment;
  }
}

/** Puts fragments back together into messages, each once and in order. */
export class IncomingLane {
  #next = 0;
  readonly #early = new Map<number, Fragment>();
  #parts: Uint8Array[] = [];

  constructor(private readonly mostBytes: number) {}

  get acknowledgement(): Acknowledgement {
    const offsets = Array.from(this.#early.keys(), (index) => index - this.#next);
    const later = new Uint8Array((Math.max(-1, ...offsets) + 8) >> 3);
    for (const offset of offsets) later[offset >> 3] |= 1 << (offset & 7);
    return { next: this.#next, later };
  }

  /** Gives the messages that a fragment completes. */
  *take(fragment: Fragment): Generator<Uint8Array> {
    if (fragment.index < this.#next || fragment.index >= this.#next + windowFragments) return;
    this.#early.set(fragment.index, fragment);
    for (let ready = this.#early.get(this.#next); ready; ready = this.#early.get(this.#next)) {
      this.#early.delete(this.#next++);
      // Each counts as full, so that empty ones cannot pile up.
      if (this.#parts.push(ready.bytes) * fragmentBytes > this.mostBytes)
        throw new RepriseError(`a message is longer than the limit of ${this.mostBytes} bytes`);
      if (!ready.isLast) continue;
      const message = joinBytes(this.#parts);
      this.#parts = [];
      yield message;
    }
  }
}
