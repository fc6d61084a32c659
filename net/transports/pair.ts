import type { Transport } from './transport.ts';

/** Two ends that are joined in memory, for peers in one program. */
export function createTransportPair(): [Transport, Transport] {
  const listeners: Parameters<Transport['listen']>[] = [];
  let isOpen = true;
  const end = (side: number): Transport => ({
    send(bytes) {
      if (isOpen) listeners[1 - side]?.[0](bytes);
    },
    listen(receive, closed) {
      listeners[side] = [receive, closed];
      if (!isOpen) closed();
    },
    close() {
      isOpen = false;
      listeners[1 - side]?.[1]();
    },
  });
  return [end(0), end(1)];
}
