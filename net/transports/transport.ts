import { refuseValue } from '../../engine/error.ts';

/** One end of a connection that carries messages of up to 1,200 bytes. It may lose, repeat, reorder and damage them. */
export interface Transport {
  /** Whether every message arrives. A session then saves the bandwidth of sending each input several times. */
  readonly isReliable?: boolean;
  /** A message that cannot be sent now may be dropped. */
  send(bytes: Uint8Array<ArrayBuffer>): void;
  /** Is called once. `closed` need never be called, since a session also notices silence. */
  listen(receive: (bytes: Uint8Array) => void, closed: () => void): void;
  close(): void;
}

export function requireTransport(given: unknown): Transport {
  const transport = given as Transport | undefined;
  if ([transport?.send, transport?.listen, transport?.close].every((member) => typeof member === 'function'))
    return transport as Transport;
  throw refuseValue(['transport'], given, 'an object with "send", "listen" and "close", as webSocketTransport gives');
}
