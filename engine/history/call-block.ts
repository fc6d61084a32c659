import { deflateSync, inflateSync, strFromU8, strToU8 } from 'fflate';
import type { Position, RecordedCall } from './call.ts';

/** Values in a full block. Packing that many takes about a millisecond. */
const capacity = 4096;

/** How many numbers, strings and the like some data holds, counted no further than a block's capacity. */
function weightOf(data: unknown): number {
  if (typeof data !== 'object' || data === null) return 1;
  let weight = 1;
  for (const value of Array.isArray(data) ? data : Object.values(data)) {
    weight += weightOf(value);
    if (weight >= capacity) break;
  }
  return weight;
}

/** Where `call` stands, if it follows the one that stands at `previous`. */
export function positionAfter(previous: Position | undefined, { tick }: RecordedCall): Position {
  return { tick, calls: previous?.tick === tick ? previous.calls + 1 : 0 };
}

/** Some consecutive calls. They change only by `append`, so branches of a history can share a block. */
export class CallBlock {
  #calls: RecordedCall[] | undefined = [];
  #packed: Uint8Array | undefined;
  #weight = 0;
  #hasBulk = false;
  /** The positions just before its first call and its last one. */
  readonly first: Position;
  last: Position;

  constructor(first: Position, call: RecordedCall) {
    this.first = this.last = first;
    this.#add(call);
  }

  get isFull(): boolean {
    return this.#weight >= capacity || this.isPacked;
  }

  get isPacked(): boolean {
    return !this.#calls;
  }

  /** Unpacks them anew each time, if they are packed. */
  read(): readonly RecordedCall[] {
    return this.#calls ?? JSON.parse(strFromU8(inflateSync(this.#packed as Uint8Array)));
  }

  /** Each call, with the position just before it. */
  *entries(): Generator<[RecordedCall, Position]> {
    let position: Position | undefined;
    for (const call of this.read()) {
      position = position ? positionAfter(position, call) : this.first;
      yield [call, position];
    }
  }

  append(call: RecordedCall): void {
    this.last = positionAfter(this.last, call);
    this.#add(call);
  }

  /** A copy that has `inputs` at the end of their tick, in place of any that were there. */
  withInputs(inputs: RecordedCall): CallBlock {
    const { tick } = inputs;
    const calls = this.read().filter((call) => call.kind !== 'inputs' || call.tick !== tick);
    calls.splice(calls.findLastIndex((call) => call.tick <= tick) + 1, 0, inputs);
    const copy = new CallBlock(tick < this.first.tick ? { tick, calls: 0 } : this.first, inputs);
    copy.#calls = calls;
    copy.#weight += this.#weight;
    copy.#hasBulk ||= this.#hasBulk;
    for (let index = 1; index < calls.length; index++) copy.last = positionAfter(copy.last, calls[index]);
    return copy;
  }

  /** Calls repeat their shape, so they deflate to a twentieth. A terrain's heights would only stall the game. */
  pack(): void {
    if (!this.#calls || this.#hasBulk) return;
    this.#packed = deflateSync(strToU8(JSON.stringify(this.#calls)), { level: 2 });
    this.#calls = undefined;
  }

  #add(call: RecordedCall): void {
    const weight = weightOf(call);
    this.#calls?.push(call);
    this.#weight += weight;
    this.#hasBulk ||= weight >= capacity;
  }
}
