import type { Packet } from './packet.ts';

/** A longer sample counts as this many seconds, so that one stall is soon forgotten. */
const longestRoundTrip = 2;

/** Measures a connection. The round trip is smoothed as TCP's is (RFC 6298). */
export class Quality {
  /** In seconds, with the time that a packet waits for each side's next update. */
  roundTrip = 0;
  jitter = 0;
  /** These three are of the last whole second. */
  loss = 0;
  bytesSentPerSecond = 0;
  bytesReceivedPerSecond = 0;
  isMeasured = false;
  #period = { start: 0, sent: 0, received: 0, packets: 0, firstSequence: 0 };
  #nextSequence = 0;

  sent(bytes: number): void {
    this.#period.sent += bytes;
  }

  /** Says whether the packet is newer than all before it. */
  received({ sequence }: Packet, bytes: number): boolean {
    this.#period.received += bytes;
    this.#period.packets++;
    if (sequence < this.#nextSequence) return false;
    this.#nextSequence = sequence + 1;
    return true;
  }

  sample(seconds: number): void {
    const sample = Math.min(Math.max(seconds, 0), longestRoundTrip);
    if (!this.isMeasured) this.roundTrip = sample;
    this.isMeasured = true;
    this.jitter += (Math.abs(sample - this.roundTrip) - this.jitter) / 4;
    this.roundTrip += (sample - this.roundTrip) / 8;
  }

  update(now: number): void {
    const { start, sent, received, packets, firstSequence } = this.#period;
    if (now - start < 1) return;
    const expected = this.#nextSequence - firstSequence;
    this.loss = expected ? Math.max(1 - packets / expected, 0) : 0;
    this.bytesSentPerSecond = sent / (now - start);
    this.bytesReceivedPerSecond = received / (now - start);
    this.#period = { start: now, sent: 0, received: 0, packets: 0, firstSequence: this.#nextSequence };
  }
}
