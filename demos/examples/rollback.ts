// A host and a guest play a duel over a bad line, and a spectator joins late. All three end in the same state.
import type { EventNotice, World } from 'reprise';
import { createSession, createTransportPair, type Session, type SessionOptions, type Transport } from 'reprise/net';
import { botInput, createArena, inputFields } from './duel.ts';

const frameSeconds = 1 / 60;

export interface Peer {
  readonly world: World;
  readonly session: Session;
  /** What a game would turn into sound and score. */
  readonly events: EventNotice[];
}

/** Loses a tenth of the messages and holds the rest for up to `longestDelay` frames, so that later ones overtake them. */
class BadLine {
  #inFlight: { frames: number; readonly deliver: () => void }[] = [];

  constructor(
    private readonly longestDelay: number,
    private readonly random: () => number,
  ) {}

  /** Any object with `send`, `listen` and `close` is a transport. */
  spoil(transport: Transport): Transport {
    const send: Transport['send'] = (bytes) => {
      if (this.random() < 0.1) return;
      this.#inFlight.push({ frames: this.random() * this.longestDelay, deliver: () => transport.send(bytes) });
    };
    return { ...transport, send };
  }

  nextFrame(): void {
    for (const message of this.#inFlight) if (--message.frames <= 0) message.deliver();
    this.#inFlight = this.#inFlight.filter(({ frames }) => frames > 0);
  }
}

async function createPeer(options: SessionOptions): Promise<Peer> {
  const world = await createArena();
  return { world, session: createSession(world, { input: botInput, inputFields, ...options }), events: [] };
}

export async function playDuel({ ticks = 600, longestDelay = 10, random = Math.random } = {}): Promise<Peer[]> {
  const line = new BadLine(longestDelay, random);
  const host = await createPeer({ players: ['left'], minPlayers: 2 });
  const transport = (): Transport => {
    const [near, far] = createTransportPair().map((end) => line.spoil(end));
    host.session.accept(far);
    return near;
  };
  const peers = [host, await createPeer({ players: ['right'], transport })];
  const playUntil = async (isDone: () => boolean): Promise<void> => {
    while (!isDone()) {
      line.nextFrame();
      for (const { session, events } of peers) events.push(...session.update(frameSeconds).events);
      // A joiner reads its state in the background.
      await new Promise((resume) => setTimeout(resume));
    }
  };
  await playUntil(() => host.world.tick >= ticks / 2);
  peers.push(await createPeer({ transport }));
  await playUntil(() => host.world.tick >= ticks);
  host.session.close();
  await playUntil(() => peers.every(({ session }) => session.status === 'ended'));
  return peers;
}
