import { createWorld, defineComponent, defineSystem, field } from 'reprise';
import { createSession } from 'reprise/net';
import seedrandom from 'seedrandom';

/** Its `total` is the sum of all that its player has pushed, so it shows any input that was lost or used twice. */
export const counter = defineComponent({ name: 'counter', fields: { total: field.number({ default: 0 }) } });

export const counting = defineSystem({
  name: 'counting',
  components: [counter],
  run(context) {
    for (const player of context.players) {
      const id = context.find(player) ?? context.spawn({ name: player, counter: {} });
      const { push = 0 } = context.input(player) ?? {};
      context.set(id, { counter: { total: context.get(id, counter).total + push } });
      if (push === 3) context.emit({ type: 'push', key: `push:${player}:${context.tick}` });
    }
  },
});

/** It changes every few ticks, so a prediction is often wrong. */
export const pushOf = (player, tick) => ({ push: Math.floor(tick / (5 + (player.charCodeAt(0) % 7))) % 4 });

export const createCounting = (options = {}) => createWorld({ physics: false, systems: [counting], ...options });

export const badNetwork = { delay: 0.15, jitter: 0.03, loss: 0.1, repeats: 0.05 };

/** Peers and the wires between them, in time that passes only when the test says so. */
export class Match {
  now = 0;
  peers = [];
  #inFlight = [];
  #random;

  constructor(
    public network = {},
    seed = 'match',
  ) {
    this.#random = seedrandom.alea(seed);
  }

  /** Two ends. `line` may be changed at any time; its `change(bytes, side)` stands in for what is sent. */
  wire(line = { ...this.network }) {
    const listeners = [];
    const end = (side) => ({
      listen: (receive) => (listeners[side] = receive),
      close: () => (listeners[side] = undefined),
      send: (sent) => {
        const { delay = 0, jitter = 0, loss = 0, repeats = 0, change = (same) => same } = line;
        const bytes = change(sent, side);
        for (let copies = this.#random() < repeats ? 2 : 1; copies > 0; copies--) {
          const due = this.now + delay + (2 * this.#random() - 1) * jitter;
          if (this.#random() >= loss) this.#inFlight.push({ due, arrive: () => listeners[1 - side]?.(bytes) });
        }
      },
    });
    return [end(0), end(1)];
  }

  async host(options = {}, world = undefined) {
    this.hostPeer = await this.#add(options, world);
    return this.hostPeer;
  }

  /** Each try at connecting gets a new wire on the same `line`. */
  async guest({ line = { ...this.network }, accept = undefined, ...options } = {}, world = undefined) {
    const transport = () => {
      const [near, far] = this.wire(line);
      this.hostPeer.session.accept(far, accept);
      return near;
    };
    return Object.assign(await this.#add({ transport, ...options }, world), { line });
  }

  /** A state is read in the background, between two frames. */
  async run(seconds, afterFrame = () => {}) {
    for (let frame = Math.round(seconds * 60); frame > 0; frame--) {
      this.now += 1 / 60;
      const arrived = this.#inFlight.filter(({ due }) => due <= this.now).sort((a, b) => a.due - b.due);
      this.#inFlight = this.#inFlight.filter(({ due }) => due > this.now);
      for (const { arrive } of arrived) arrive();
      for (const peer of this.peers) {
        peer.owed += peer.speed / 60;
        if (peer.isPaused) continue;
        const { alpha, events, notices } = peer.session.update(peer.owed);
        Object.assign(peer, { alpha, owed: 0 });
        peer.events.push(...events);
        peer.notices.push(...notices);
      }
      afterFrame();
      await new Promise(setImmediate);
    }
  }

  /** Decoding a file takes real time, so this has no limit in the match's. */
  async runUntil(isDone) {
    while (!isDone()) await this.run(1 / 60);
  }

  /** Ends the match, and gives the hash of each peer that saw it to its end. */
  async finish() {
    this.hostPeer.session.close();
    await this.runUntil(() => this.peers.every(({ session }) => session.status === 'ended'));
    return this.peers
      .filter(({ session }) => session.endReason === 'the match is over')
      .map(({ world }) => world.hash());
  }

  /** As when its process is killed. */
  kill(peer) {
    this.peers = this.peers.filter((other) => other !== peer);
  }

  async #add(options, given) {
    const world = given ?? (await createCounting());
    const session = createSession(world, { input: pushOf, ...options });
    const peer = { world, session, events: [], notices: [], speed: 1, owed: 0, isPaused: false };
    this.peers.push(peer);
    return peer;
  }
}

export const noticesOf = ({ notices }, ...types) => notices.filter(({ type }) => types.includes(type));

export const keysOf = ({ events }, wanted) =>
  events.filter(({ status }) => status === wanted).map(({ event }) => event.key);

export const allEqual = (count, hash) => new Array(count).fill(hash);
