import type { Connect } from '../protocol/options.ts';
import { introductionTimeout } from '../protocol/role.ts';
import { requireTransport, type Transport } from '../transports/transport.ts';

// All in seconds.
const firstWait = 0.25;
const longestWait = 4;
/** How long a guest goes on trying to reach the host. */
const patience = 60;

/** Makes a guest's transports: the first, and one after each drop, with longer waits between the tries that fail. */
export class Dialer {
  /** Why the last try failed. */
  #failure = 'the transport was never made';
  #ready: Transport | undefined;
  #isDialing = false;
  #isStopped = false;
  #wait = 0;
  #nextWait = firstWait;
  #trying = 0;

  constructor(private readonly source: Transport | Connect) {
    if (typeof source === 'function') this.#dial(source);
    else this.#ready = source;
  }

  /** Why there will be no further transport, if there will be none. */
  get lastWord(): string | undefined {
    if (this.#ready) return undefined;
    if (typeof this.source !== 'function') return this.#failure;
    return this.#trying > patience ? `the host was not reached in ${patience} s: ${this.#failure}` : undefined;
  }

  /** Gives a transport if one is ready. It is called while there is none. */
  take(elapsed: number): Transport | undefined {
    // Time in which the page was hidden was not spent on trying.
    this.#trying += Math.min(elapsed, longestWait);
    this.#wait -= elapsed;
    if (!this.#ready && !this.#isDialing && this.#wait <= 0 && typeof this.source === 'function')
      this.#dial(this.source);
    const ready = this.#ready;
    this.#ready = undefined;
    return ready;
  }

  /** `seconds` is how long the transport was tried. */
  failed(reason: string, seconds = 0): void {
    this.#failure = reason;
    this.#trying += Math.min(seconds, introductionTimeout);
    this.#wait = this.#nextWait;
    this.#nextWait = Math.min(2 * this.#nextWait, longestWait);
  }

  /** A connection that worked has dropped, so the tries start afresh. */
  dropped(reason: string): void {
    this.#trying = 0;
    this.#nextWait = firstWait;
    this.failed(reason);
  }

  stop(): void {
    this.#isStopped = true;
    this.#ready?.close();
    this.#ready = undefined;
  }

  async #dial(connect: Connect): Promise<void> {
    this.#isDialing = true;
    try {
      this.#ready = requireTransport(await connect());
      if (this.#isStopped) this.stop();
    } catch (error) {
      this.failed((error as Error)?.message ?? String(error));
    }
    this.#isDialing = false;
  }
}
