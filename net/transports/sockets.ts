import { refuseValue } from '../../engine/error.ts';
import type { Transport } from './transport.ts';

/** What a browser's `WebSocket`, one from the `ws` package and an `RTCDataChannel` have in common. */
export interface Socket {
  binaryType: string;
  readonly readyState: number | string;
  readonly bufferedAmount: number;
  send(bytes: Uint8Array<ArrayBuffer>): void;
  close(): void;
  addEventListener(type: 'message' | 'close' | 'error', listener: (event: object) => void): void;
}

/** A socket queues without limit, so past this many bytes messages are dropped, and the session sends them again. */
const mostBufferedBytes = 256 * 1024;

function socketTransport(socket: Socket, states: { open: unknown; closed: unknown }, isReliable: boolean): Transport {
  socket.binaryType = 'arraybuffer';
  // A `close` event follows every error, and `ws` throws one that nothing listens for.
  socket.addEventListener('error', () => undefined);
  return {
    isReliable,
    send(bytes) {
      if (socket.readyState === states.open && socket.bufferedAmount < mostBufferedBytes) socket.send(bytes);
    },
    listen(receive, closed) {
      socket.addEventListener('message', (event) => {
        // Text is left to the game, which may use the same socket for chat or signalling.
        const { data } = event as { data: string | ArrayBuffer };
        if (typeof data !== 'string') receive(new Uint8Array(data));
      });
      socket.addEventListener('close', closed);
      if (socket.readyState === states.closed) closed();
    },
    close: () => socket.close(),
  };
}

/** Takes a browser's `WebSocket` or one from the `ws` package, open or still connecting. */
export function webSocketTransport(socket: Socket): Transport {
  if (typeof socket?.readyState !== 'number') throw refuseValue(['socket'], socket, 'a WebSocket');
  return socketTransport(socket, { open: 1, closed: 3 }, true);
}

/** Takes a WebRTC data channel, open or still connecting. One with `ordered: false, maxRetransmits: 0` has the least lag. */
export function dataChannelTransport(
  channel: Socket & { readonly maxRetransmits: number | null; readonly maxPacketLifeTime: number | null },
): Transport {
  if (typeof channel?.readyState !== 'string') throw refuseValue(['channel'], channel, 'an RTCDataChannel');
  const isReliable = channel.maxRetransmits === null && channel.maxPacketLifeTime === null;
  return socketTransport(channel, { open: 'open', closed: 'closed' }, isReliable);
}
