import type { Entity, Scene, WorldEvent } from 'reprise';

export interface Mark {
  readonly tick: number;
  /** An event's type; `fire` or `change` for an entry of the scene's timeline; `call` for what the user did. */
  readonly kind: string;
}

/** There is one of these for every body touched, which would bury the rest. */
const unmarkedEvents = ['contact', 'blast'];

function kindOfSpawn({ explosion, projectile, fire }: Entity): string {
  if (explosion) return 'explosion';
  if (projectile) return 'launch';
  return fire ? 'fire' : 'change';
}

/** The moments worth finding on the scrub bar: those the scene has planned, and those of the current branch. */
export class Marks {
  /** Rises with every change. */
  version = 0;
  readonly #planned: readonly Mark[];
  #happened: Mark[] = [];

  constructor({ timeline = [] }: Scene, tickRate: number) {
    this.#planned = timeline.map((entry) => ({
      tick: Math.round(entry.time * tickRate),
      kind: 'spawn' in entry ? kindOfSpawn(entry.spawn) : 'change',
    }));
  }

  get all(): Mark[] {
    return [...this.#planned, ...this.#happened];
  }

  addEvents(tick: number, events: readonly WorldEvent[]): void {
    for (const kind of new Set(events.map(({ type }) => type))) {
      if (unmarkedEvents.includes(kind)) continue;
      this.#happened.push({ tick, kind });
      this.version++;
    }
  }

  /** A call ends the branch at its tick, so later marks go. */
  addCall(tick: number): void {
    this.#happened = [...this.#happened.filter((mark) => mark.tick <= tick), { tick, kind: 'call' }];
    this.version++;
  }

  /** The tick of the nearest mark before (−1) or after (1); infinite if there is none. */
  nextFrom(tick: number, direction: -1 | 1): number {
    const ahead = this.all.map((mark) => mark.tick * direction).filter((other) => other > tick * direction);
    return ahead.reduce((a, b) => Math.min(a, b), Infinity) * direction;
  }
}
