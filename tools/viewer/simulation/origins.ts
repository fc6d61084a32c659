import type { World } from 'reprise';

/** An entity that a call spawned. Each call has an object of its own, and only that object stands for its entity. */
export interface CallOrigin {
  readonly kind: 'call';
  readonly tick: number;
}

/** An unnamed entity that a system or the scene's timeline spawned. */
interface TickOrigin {
  readonly kind: 'tick';
  readonly tick: number;
  /** Its components and its position at the end of that tick. */
  readonly signature: string;
  /** Its place among the entities of that tick that have the same signature. */
  readonly rank: number;
}

/**
 * Says which entity is meant by where it came from. An id cannot: ids are given out in order, so a spawn in the past
 * shifts the id of everything that is spawned after it.
 */
export type Origin =
  | { readonly kind: 'start'; readonly id: number }
  | { readonly kind: 'name'; readonly name: string }
  | CallOrigin
  | TickOrigin;

/** Translates between origins and the ids in one world's history. It may seek, but leaves the world where it was. */
export class Origins {
  readonly #lastStartId: number;
  readonly #origins = new Map<number, CallOrigin | TickOrigin>();
  readonly #ids = new Map<CallOrigin | TickOrigin, number>();

  /**
   * The world must stand at its first tick. `stepOnce` is called with it standing just before a tick, and gives a
   * world in which that tick's entities are as they were spawned.
   */
  constructor(
    private readonly world: World,
    private readonly stepOnce = (): World => {
      world.step();
      return world;
    },
  ) {
    this.#lastStartId = world.query().at(-1) ?? 0;
  }

  remember(id: number, origin: CallOrigin | TickOrigin): void {
    this.#origins.set(id, origin);
    this.#ids.set(origin, id);
  }

  /** Call this when the history is rewritten from a tick on. */
  forgetFrom(tick: number): void {
    for (const [origin, id] of this.#ids) {
      if (origin.tick < tick) continue;
      this.#ids.delete(origin);
      this.#origins.delete(id);
    }
  }

  /** The origin of an entity that a call at `tick` refers to; `undefined` if the history shows no such entity. */
  originOf(id: number, tick: number): Origin | undefined {
    if (id <= this.#lastStartId) return { kind: 'start', id };
    return this.#origins.get(id) ?? this.#thenReturn(() => this.#trace(id, tick));
  }

  /** The id of the entity with this origin; `undefined` if this history has not spawned it. */
  idOf(origin: Origin): number | undefined {
    if (origin.kind === 'start') return origin.id;
    if (origin.kind === 'name') return this.world.find(origin.name);
    if (origin.kind === 'call' || this.#ids.has(origin)) return this.#ids.get(origin);
    const id = this.#thenReturn(() => {
      const alike = [...this.#spawnedAt(origin.tick)].filter(([, signature]) => signature === origin.signature);
      return alike[origin.rank]?.[0];
    });
    if (id !== undefined) this.remember(id, origin);
    return id;
  }

  #trace(id: number, callTick: number): Origin | undefined {
    const { world } = this;
    world.seek(callTick);
    // In a recording, the call itself may have removed it.
    if (!world.has(id) && callTick > world.recording.firstTick) world.seek(callTick - 1);
    const name = world.has(id) && world.nameOf(id);
    if (name) return { kind: 'name', name };
    const tick = world.has(id) ? this.#spawnTickOf(id) : callTick;
    const spawned = this.#spawnedAt(tick);
    const signature = spawned.get(id);
    if (signature === undefined) return undefined;
    const rank = [...spawned].filter(([other, its]) => other < id && its === signature).length;
    const origin: TickOrigin = { kind: 'tick', tick, signature, rank };
    this.remember(id, origin);
    return origin;
  }

  /** Bisects the keyframes for the last one without a living entity, and steps on from there until it appears. */
  #spawnTickOf(id: number): number {
    const { world } = this;
    const ticks = world.recording.keyframeTicks.filter((tick) => tick < world.tick);
    let [absent, present] = [0, ticks.length];
    while (present - absent > 1) {
      const middle = (absent + present) >> 1;
      world.seek(ticks[middle]);
      [absent, present] = world.has(id) ? [absent, middle] : [middle, present];
    }
    for (world.seek(ticks[absent]); !world.has(id); ) world.step();
    return world.tick;
  }

  /** The signatures of the unnamed entities that a tick spawned, by id, in rising order. */
  #spawnedAt(tick: number): Map<number, string> {
    this.world.seek(tick - 1);
    const lastOldId = this.world.query().at(-1) ?? 0;
    const world = this.stepOnce();
    const signatureOf = (id: number): [number, string] => [
      id,
      JSON.stringify([world.componentsOf(id), world.view(id, 'transform')?.position]),
    ];
    const untouched = world.query().filter((id) => id > lastOldId && !this.#origins.has(id) && !world.nameOf(id));
    // An edit in that same tick may have changed or removed some. Those are remembered as they were before it.
    const remembered = [...this.#origins].flatMap(([id, origin]): [number, string][] =>
      origin.kind === 'tick' && origin.tick === tick ? [[id, origin.signature]] : [],
    );
    return new Map([...untouched.map(signatureOf), ...remembered].sort(([a], [b]) => a - b));
  }

  #thenReturn<Result>(search: () => Result): Result {
    const { tick } = this.world;
    try {
      return search();
    } finally {
      this.world.seek(tick);
    }
  }
}
