// One player, over UDP. It tells its parent how it is doing, and ends with it.
import { createSession } from 'reprise/net';
import { botInput, createArena, inputFields } from '../../../demos/examples/duel.ts';
import { heldBytes } from '../../memory.ts';
import { createCounting, pushOf } from '../match.ts';
import { loopback, openSocket } from './udp.ts';

const games = {
  duel: { create: createArena, input: botInput, inputFields },
  counting: { create: createCounting, input: pushOf },
};
const [game, name, relayPort] = process.argv.slice(2);
const { create, ...controls } = games[game];
const world = await create();
// A process on a busy machine can be silent for a long time.
const options = { players: [name], ...controls, secret: `of ${name}`, timeout: 60 };

async function dial() {
  const socket = await openSocket();
  return {
    send: (bytes) => socket.send(bytes, Number(relayPort), loopback),
    listen: (receive) => socket.on('message', receive),
    // What has just been sent leaves first.
    close: () => setTimeout(() => socket.close(), 1000),
  };
}

const session = createSession(world, relayPort ? { ...options, transport: dial } : { ...options, minPlayers: 3 });
if (!relayPort) {
  const socket = await openSocket();
  const receivers = new Map();
  socket.on('message', (bytes, { port }) => {
    if (!receivers.has(port))
      session.accept({
        send: (answer) => socket.send(answer, port, loopback),
        listen: (receive) => receivers.set(port, receive),
        close() {},
      });
    receivers.get(port)(bytes);
  });
  process.send({ port: socket.address().port });
}

let [last, toldAt] = [performance.now(), 0];
const timer = setInterval(() => {
  const now = performance.now();
  const { notices } = session.update((now - last) / 1000);
  last = now;
  const { status, endReason, stats } = session;
  if (status === 'ended') clearInterval(timer);
  else if (!notices.length && now - toldAt < 100) return;
  toldAt = now;
  const hash = status === 'ended' ? world.hash() : undefined;
  process.send({ notices, status, endReason, stats, hash, tick: world.confirmedTick, cpu: process.cpuUsage() });
}, 1000 / 60);

process.on('message', async (request) => {
  if (request === 'close') session.close();
  else process.send({ memory: await heldBytes() });
});
process.on('disconnect', () => process.exit());
