import crc32 from 'crc-32';
import { RepriseError } from '../../engine/error.ts';
import { sessionLimits } from '../limits.ts';

/** Any change to packets or messages raises it. The checksum and this number stay where they are. */
export const protocolVersion = 1;

/** Inputs go in one lane and states in the other, so that a download holds up no input. */
export const laneCount = 2;

/** How many of a lane's fragments may be on their way. */
export const windowFragments = 512;
export const fragmentBytes = 1000;
export const mostFragmentsInPacket = 32;

export interface Acknowledgement {
  /** All of a lane's fragments before this have come. */
  readonly next: number;
  /** Bit `i` says that fragment `next + i` has. */
  readonly later: Uint8Array;
}

export interface Fragment {
  readonly lane: number;
  readonly index: number;
  /** Whether it ends a message. */
  readonly isLast: boolean;
  readonly bytes: Uint8Array;
}

export interface Packet {
  readonly sequence: number;
  /** The sender's time, in seconds. */
  readonly time: number;
  /** The newest `time` that the sender has had, plus the time that it has held it; −1 if none. */
  readonly echo: number;
  /** The sender's match clock, in ticks; −1 if that is not running. */
  readonly clock: number;
  readonly acknowledgements: readonly Acknowledgement[];
  /** Why the sender is closing the connection for good; empty if it is not. */
  readonly farewell: string;
  readonly fragments: readonly Fragment[];
}

const widths = { Uint8: 1, Uint16: 2, Uint32: 4, Float64: 8 };
type NumberKind = keyof typeof widths;

/** What a fragment takes in a packet besides its bytes: its flags, index and length. */
export const fragmentOverhead = widths.Uint8 + widths.Uint32 + widths.Uint16;

const checksumOf = (bytes: Uint8Array): number => crc32.buf(bytes.subarray(widths.Uint32)) >>> 0;

export function writePacket(packet: Packet): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(sessionLimits.packetBytes);
  const view = new DataView(bytes.buffer);
  let at = widths.Uint32;
  const number = (kind: NumberKind, value: number): void => {
    view[`set${kind}`](at, value);
    at += widths[kind];
  };
  const block = (content: Uint8Array): void => {
    number('Uint16', content.length);
    bytes.set(content, at);
    at += content.length;
  };
  number('Uint8', protocolVersion);
  number('Uint32', packet.sequence);
  for (const time of [packet.time, packet.echo, packet.clock]) number('Float64', time);
  for (const { next, later } of packet.acknowledgements) {
    number('Uint32', next);
    block(later);
  }
  block(new TextEncoder().encode(packet.farewell));
  for (const { lane, index, isLast, bytes: content } of packet.fragments) {
    number('Uint8', lane * 2 + Number(isLast));
    number('Uint32', index);
    block(content);
  }
  view.setUint32(0, checksumOf(bytes.subarray(0, at)));
  return bytes.slice(0, at);
}

/** Throws a `RepriseError` for anything that `writePacket` cannot have written. */
export function readPacket(bytes: Uint8Array): Packet {
  const refusal = (reason: string): RepriseError => new RepriseError(`a packet ${reason}`);
  if (bytes.length > sessionLimits.packetBytes)
    throw refusal(`is longer than the limit of ${sessionLimits.packetBytes} bytes`);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let at = 0;
  const take = (count: number): number => {
    if (at + count > bytes.length) throw refusal('is cut short');
    at += count;
    return at - count;
  };
  const number = (kind: NumberKind): number => view[`get${kind}`](take(widths[kind]));
  const time = (): number => {
    const value = number('Float64');
    if (!(value >= -1 && value < 2 ** 40)) throw refusal(`gives ${value} as a time`);
    return value;
  };
  const block = (most: number): Uint8Array => {
    const length = number('Uint16');
    if (length > most) throw refusal(`has a part of ${length} bytes; the limit is ${most}`);
    return bytes.subarray(take(length), at);
  };
  if (number('Uint32') !== checksumOf(bytes)) throw refusal('fails its checksum');
  const version = number('Uint8');
  if (version !== protocolVersion) throw refusal(`has session protocol ${version}, and this is ${protocolVersion}`);
  const packet = {
    sequence: number('Uint32'),
    time: time(),
    echo: time(),
    clock: time(),
    acknowledgements: Array.from({ length: laneCount }, () => ({
      next: number('Uint32'),
      later: block(windowFragments / 8),
    })),
    farewell: new TextDecoder().decode(block(fragmentBytes)),
    fragments: [] as Fragment[],
  };
  while (at < bytes.length) {
    if (packet.fragments.length === mostFragmentsInPacket) throw refusal(`has over ${mostFragmentsInPacket} fragments`);
    const flags = number('Uint8');
    const lane = flags >> 1;
    if (lane >= laneCount) throw refusal(`names lane ${lane}, and there are ${laneCount}`);
    packet.fragments.push({ lane, isLast: (flags & 1) === 1, index: number('Uint32'), bytes: block(fragmentBytes) });
  }
  return packet;
}
