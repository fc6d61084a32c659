// Tabs of one browser play together with no server: locks deal out the seats, and broadcast channels carry the session.
import type { World } from 'reprise';
import { createSession, type Session, type Transport } from 'reprise/net';
import { type Order, type Own, orderFields, type Side, sides } from './components.ts';

const lobbyName = 'fort lobby';

function channelTransport(name: string): Transport {
  const channel = new BroadcastChannel(name);
  let isOpen = true;
  return {
    send: (bytes) => isOpen && channel.postMessage(bytes),
    listen: (receive) => channel.addEventListener('message', ({ data }) => receive(data)),
    close() {
      isOpen = false;
      channel.close();
    },
  };
}

/** The first side that no other tab has. It is this tab's until the tab goes. */
export async function takeSeat(): Promise<Side | undefined> {
  for (const side of sides) {
    const isTaken = await new Promise((answer) =>
      navigator.locks.request(`fort ${side}`, { ifAvailable: true }, (lock) => {
        answer(!lock);
        return lock && new Promise(() => undefined);
      }),
    );
    if (!isTaken) return side;
  }
  return undefined;
}

/** Red's tab is the host. A tab with no side watches. */
export function joinTabs(world: World<Own>, side: Side | undefined, input: () => Order): Session {
  const lobby = new BroadcastChannel(lobbyName);
  const options = side ? { players: [side], input, inputFields: orderFields } : {};
  if (side === 'red') {
    const host = createSession(world, options);
    lobby.addEventListener('message', ({ data }) => host.accept(channelTransport(data), { players: ['blue'] }));
    return host;
  }
  const transport = (): Transport => {
    const name = crypto.randomUUID();
    lobby.postMessage(name);
    return channelTransport(name);
  };
  return createSession(world, { ...options, transport });
}
