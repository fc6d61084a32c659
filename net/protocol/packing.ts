import { deflateSync, inflateSync } from 'fflate';
import { RepriseError } from '../../engine/error.ts';
import { type HostMessage, hostMessages, longestPacked } from './messages.ts';

/** A shorter message gains nothing. */
const shortestPacked = 64;

/**
 * Deflates the messages that the host sends to all its guests. Each is much like the last, which every guest has, so that
 * is its dictionary. It is done once, however many guests there are.
 */
export class Packer {
  #last: Uint8Array | undefined;

  /** For when a guest is added, who has not had the last message. */
  restart(): void {
    this.#last = undefined;
  }

  write(message: HostMessage): Uint8Array {
    const bytes = hostMessages.write(message);
    if (message.type !== 'progress' || bytes.length < shortestPacked || bytes.length > longestPacked) return bytes;
    const payload = deflateSync(bytes, { dictionary: this.#last, mem: 0 });
    this.#last = bytes;
    return hostMessages.write({ type: 'packed', length: bytes.length, payload });
  }
}

/** Reads the host's messages, packed or not. A dictionary that the packer did not use does no harm. */
export class Unpacker {
  #last: Uint8Array | undefined;

  read(bytes: Uint8Array): HostMessage {
    const message = hostMessages.read(bytes);
    if (message.type !== 'packed') return message;
    const { length, payload } = message;
    try {
      if (!payload || payload.length > 2 * longestPacked) throw new Error('it has no payload, or too long a one');
      this.#last = inflateSync(payload, { dictionary: this.#last, out: new Uint8Array(length) });
    } catch (cause) {
      throw new RepriseError(`a packed message cannot be inflated: ${(cause as Error).message}`, { cause });
    }
    return hostMessages.read(this.#last);
  }
}
