import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import seedrandom from 'seedrandom';

export const loopback = '127.0.0.1';

export async function openSocket() {
  const socket = createSocket('udp4').bind(0, loopback);
  await once(socket, 'listening');
  return socket;
}

/** Passes datagrams to a port and back, each late by `delay` ± `jitter` milliseconds, or else lost. */
export async function startRelay(port, { delay, jitter, loss }) {
  const random = seedrandom.alea('relay');
  const front = await openSocket();
  /** One for each sender, so that the other side can tell them apart. */
  const backs = new Map();
  const counts = { passed: 0, lost: 0 };
  let isOpen = true;
  const pass = (socket, bytes, to) => {
    const isLost = random() < loss;
    counts[isLost ? 'lost' : 'passed']++;
    if (!isLost) setTimeout(() => isOpen && socket.send(bytes, to, loopback), delay + (2 * random() - 1) * jitter);
  };
  front.on('message', async (bytes, sender) => {
    const answering = (back) => back.on('message', (answer) => pass(front, answer, sender.port));
    if (!backs.has(sender.port)) backs.set(sender.port, openSocket().then(answering));
    pass(await backs.get(sender.port), bytes, port);
  });
  const stop = async () => {
    isOpen = false;
    for (const socket of await Promise.all([front, ...backs.values()])) socket.close();
  };
  return { port: front.address().port, counts, stop };
}
