// An adaptive binary arithmetic coder of the carryless kind, with plain bits kept beside it. Both directions have one
// interface, so that a model is written once: an encoder returns what it is given, and a decoder what it reads.

export interface Coder {
  /** One decision, whose odds are learned under a context. */
  bit(context: number, bit: number): number;
  /** Up to 16 bits that follow no pattern. */
  bits(count: number, value: number): number;
}

const certainty = 65536;
/** Odds start as the mean of what a context has seen, and from this many decisions on forget the oldest. */
const memory = 60;
/** The number of coded bytes comes first, as a u16. */
const headerBytes = 2;

/** The interval that is left, and the odds of a 1 under each context. */
class Interval {
  protected low = 0;
  protected high = 0xffffffff;
  readonly #odds: Uint16Array;
  readonly #seen: Uint8Array;

  constructor(contexts: number) {
    this.#odds = new Uint16Array(contexts).fill(certainty / 2);
    this.#seen = new Uint8Array(contexts);
  }

  protected middle(context: number): number {
    return this.low + ((this.high - this.low) >>> 16) * this.#odds[context];
  }

  protected narrow(context: number, middle: number, bit: number): void {
    if (bit) this.high = middle;
    else this.low = middle + 1;
    const seen = this.#seen[context];
    const odds = this.#odds[context];
    this.#odds[context] = odds + (((bit * (certainty - 1) - odds) / (seen + 2)) | 0);
    if (seen < memory) this.#seen[context] = seen + 1;
  }

  /** Drops the first byte of the bounds and gives it, if they agree on it; otherwise −1. */
  protected shift(): number {
    const byte = this.low >>> 24;
    if (byte !== this.high >>> 24) return -1;
    this.low = (this.low << 8) >>> 0;
    this.high = ((this.high << 8) | 0xff) >>> 0;
    return byte;
  }
}

export class Encoder extends Interval implements Coder {
  readonly #coded: number[] = [];
  readonly #plain: number[] = [];
  #held = 0;
  #heldCount = 0;

  bit(context: number, bit: number): number {
    this.narrow(context, this.middle(context), bit);
    for (let byte = this.shift(); byte >= 0; byte = this.shift()) this.#coded.push(byte);
    return bit;
  }

  bits(count: number, value: number): number {
    const kept = value & ((1 << count) - 1);
    this.#held |= kept << this.#heldCount;
    for (this.#heldCount += count; this.#heldCount >= 8; this.#heldCount -= 8) {
      this.#plain.push(this.#held & 0xff);
      this.#held >>>= 8;
    }
    return kept;
  }

  finish(): Uint8Array {
    const coded = this.#coded;
    for (const shift of [24, 16, 8, 0]) coded.push((this.low >>> shift) & 0xff);
    if (this.#heldCount) this.#plain.push(this.#held);
    const bytes = new Uint8Array(headerBytes + coded.length + this.#plain.length);
    new DataView(bytes.buffer).setUint16(0, coded.length, true);
    bytes.set(coded, headerBytes);
    bytes.set(this.#plain, headerBytes + coded.length);
    return bytes;
  }
}

/** Past the end of its bytes it reads zeros, so that any input gives some values in bounded time. */
export class Decoder extends Interval implements Coder {
  readonly #bytes: Uint8Array;
  #codedAt = headerBytes;
  #plainAt: number;
  #value = 0;
  #held = 0;
  #heldCount = 0;

  constructor(contexts: number, bytes: Uint8Array) {
    super(contexts);
    this.#bytes = bytes;
    this.#plainAt = headerBytes + (bytes[0] | (bytes[1] << 8));
    for (let byte = 0; byte < 4; byte++) this.#readCoded();
  }

  /** Whether exactly all of the bytes have been used, as they are when they came from an encoder of the same model. */
  get isAtEnd(): boolean {
    return (
      this.#plainAt === this.#bytes.length && this.#codedAt === headerBytes + (this.#bytes[0] | (this.#bytes[1] << 8))
    );
  }

  bit(context: number): number {
    const middle = this.middle(context);
    const bit = this.#value <= middle ? 1 : 0;
    this.narrow(context, middle, bit);
    while (this.shift() >= 0) this.#readCoded();
    return bit;
  }

  bits(count: number): number {
    for (; this.#heldCount < count; this.#heldCount += 8) this.#held |= this.#bytes[this.#plainAt++] << this.#heldCount;
    const value = this.#held & ((1 << count) - 1);
    this.#held >>>= count;
    this.#heldCount -= count;
    return value;
  }

  #readCoded(): void {
    this.#value = ((this.#value << 8) | this.#bytes[this.#codedAt++]) >>> 0;
  }
}
