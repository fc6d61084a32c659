// Two peers play one duel over a bad connection. Neither waits for the other, and both end in the same state.
import { createEventFeed, defineSystem, type EventFeed, type EventNotice, loadScene, type World } from 'reprise';

const players = ['left', 'right'] as const;
type Player = (typeof players)[number];

interface Input {
  /** Metres a second along X. */
  readonly walk: number;
  /** While it is held, a grenade is thrown every half second. */
  readonly throws: boolean;
}

/** All that crosses the network. */
interface Message {
  readonly tick: number;
  readonly input: Input;
}

/** Systems act on inputs, so a late one changes everything that follows from it. */
const duel = defineSystem({
  name: 'duel',
  before: 'bodies',
  run(context) {
    for (const [side, player] of players.entries()) {
      const id = context.find(player) as number;
      const input = context.input<Input>(player);
      context.set(id, { body: { velocity: [input?.walk ?? 0, 0, 0] } });
      if (!input?.throws || context.tick % 30 !== 0) continue;
      const [x, y, z] = context.get(id, 'transform')?.position ?? [0, 0, 0];
      context.spawn({
        transform: { position: [x, y + 1, z] },
        projectile: { velocity: [side ? -12 : 12, -3, 0], explosion: { chargeMass: 0.2 }, owner: id },
      });
    }
  },
});

function createArena(): Promise<World> {
  const box = (x: number) => ({ transform: { position: [x, 0.5, 0] }, shape: { kind: 'box' as const } });
  const entities = [
    { shape: { kind: 'plane' as const } },
    ...players.map((name, side) => ({ name, ...box(side ? 8 : -8), body: { type: 'kinematic' as const } })),
    ...[-2, 0, 2].map((x) => ({ ...box(x), body: { density: 50 } })),
  ];
  return loadScene({ seed: 'duel', entities }, { systems: [duel], record: false });
}

export class Peer {
  /** What a game would turn into sound and score. */
  readonly notices: EventNotice[] = [];
  readonly #feed: EventFeed;
  /** The other peer's inputs are all here for the ticks before this. */
  #complete = 0;
  readonly #early = new Set<number>();

  constructor(
    readonly world: World,
    private readonly player: Player,
  ) {
    this.#feed = createEventFeed(world);
  }

  /** Plays a tick. The other's last known input holds until a newer one comes, which is the prediction. */
  play(input: Input): Message {
    const message = { tick: this.world.tick, input };
    this.world.input(this.player, input);
    this.world.step();
    return message;
  }

  /** Takes this frame's messages, in any order. The world rewinds once, to the earliest that it had wrong. */
  receive(messages: readonly Message[]): void {
    const player = this.player === 'left' ? 'right' : 'left';
    this.world.inputs(messages.map(({ tick, input }) => ({ player, value: input, tick })));
    for (const { tick } of messages) this.#early.add(tick);
    while (this.#early.delete(this.#complete)) this.#complete++;
    this.world.confirm(Math.min(this.#complete, this.world.tick));
    this.notices.push(...this.#feed.read());
  }
}

/** Holds each message for up to `longestDelay` ticks, so that later ones overtake it. */
class Channel {
  #inFlight: { readonly due: number; readonly message: Message }[] = [];

  constructor(
    private readonly longestDelay: number,
    private readonly random: () => number,
  ) {}

  send(message: Message): void {
    this.#inFlight.push({ due: message.tick + this.random() * this.longestDelay, message });
  }

  arrivals(tick: number): Message[] {
    const arrived = this.#inFlight.filter(({ due }) => due <= tick);
    this.#inFlight = this.#inFlight.filter(({ due }) => due > tick);
    return arrived.map(({ message }) => message);
  }
}

/** What each player presses: it changes every few ticks, so the prediction is often wrong. */
function pressed(side: number, tick: number): Input {
  return { walk: (Math.floor(tick / (11 + side * 6)) % 3) - 1, throws: Math.floor(tick / (7 + side * 2)) % 2 === 0 };
}

export async function playDuel({ ticks = 600, longestDelay = 10, random = Math.random } = {}): Promise<Peer[]> {
  const peers = await Promise.all(players.map(async (player) => new Peer(await createArena(), player)));
  const inboxes = peers.map(() => new Channel(longestDelay, random));
  for (let tick = 0; tick < ticks + longestDelay; tick++) {
    for (const [side, peer] of peers.entries())
      if (tick < ticks) inboxes[1 - side].send(peer.play(pressed(side, tick)));
    for (const [side, peer] of peers.entries()) peer.receive(inboxes[side].arrivals(tick));
  }
  return peers;
}
