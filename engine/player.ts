import type { Component } from './component.ts';
import type { WorldEvent } from './events.ts';
import { field, type Inputs } from './fields/field.ts';
import { parseField, parseFields } from './fields/parse.ts';
import type { History } from './history/history.ts';
import { limitArguments, refuseExtraArguments } from './misuse.ts';
import type { Snapshot } from './snapshot.ts';
import { World } from './world.ts';

const playerFields = {
  speed: field.number({ default: 1, min: -1000, max: 1000, description: 'World seconds per real second' }),
  paused: field.boolean({ default: false }),
  live: field.boolean({ default: false, description: 'Goes on past the end of the recording, simulating new ticks' }),
};

export type PlayerOptions = Inputs<typeof playerFields>;

/** A time that is on a tick but for rounding counts as that tick. */
const tickTolerance = 1e-6;

const preparedTicks = 60;

/** What shows a time given in ticks: the tick to be at, and the `alpha` of its snapshot. */
export function momentOf(ticks: number): { tick: number; alpha: number } {
  const tick = Math.max(Math.ceil(ticks - tickTolerance), 0);
  return { tick, alpha: tick - ticks < tickTolerance ? 1 : 1 - (tick - ticks) };
}

/** Asked after each tick of work; false ends the slice. The engine reads no clock, so the caller does. */
export type KeepGoing = () => boolean;

/** A playhead over a world's recording. The world follows it, in slices if the caller wants. */
export class Player<C extends Component = Component> {
  paused: boolean;
  live: boolean;
  #speed: number;
  /** In ticks, with a fraction. */
  #playhead: number;
  /** The tick that the world set out from towards the playhead. */
  #start: number;
  /** How far `prepare` has come since the last seek. It goes on from there even if the budget let its keyframes go. */
  #prepared = -1;

  static {
    limitArguments(Player, 'player', { seek: 1, catchUp: 1, prepare: 1, update: 2, snapshot: 0, branch: 0 });
  }

  constructor(
    readonly world: World<C>,
    options: PlayerOptions,
  ) {
    World.partsOf(world);
    ({ paused: this.paused, live: this.live, speed: this.#speed } = parseFields(playerFields, options, []));
    this.#playhead = this.#start = world.tick;
  }

  /** Below 1 is slow motion, and below 0 is reverse. */
  get speed(): number {
    return this.#speed;
  }

  set speed(speed: number) {
    this.#speed = parseField(playerFields.speed, speed, ['speed']) as number;
  }

  /** The playhead, in ticks with a fraction. */
  get position(): number {
    return this.#playhead;
  }

  /** The playhead, in seconds. */
  get time(): number {
    return this.#playhead / this.world.tickRate;
  }

  /** Whether the world has reached the playhead. */
  get isExact(): boolean {
    return this.world.tick === this.#goal;
  }

  /** How much of the way to the playhead the world has come, from 0 to 1. */
  get progress(): number {
    if (this.isExact) return 1;
    return this.world.tick > this.#goal ? 0 : Math.max(this.world.tick - this.#start, 0) / (this.#goal - this.#start);
  }

  /** Whether the playhead can go no further in the direction of `speed`. */
  get hasEnded(): boolean {
    return this.#within(this.#playhead + Math.sign(this.#speed)) === this.#playhead && this.#speed !== 0;
  }

  /** Moves the playhead, in ticks, and the world to the nearest keyframe before it. It simulates nothing. */
  seek(position: number): void {
    this.#playhead = this.#within(parseField(field.number(), position, ['position']) as number);
    this.world.seekNear(this.#goal);
    this.#start = this.world.tick;
    this.#prepared = -1;
  }

  /** Steps the world towards the playhead, and says whether it is there. */
  catchUp(keepGoing?: KeepGoing): boolean {
    this.#follow(keepGoing);
    return this.isExact;
  }

  /** Uses spare time to make keyframes just behind the playhead, so that going back is quick. True when it is done. */
  prepare(keepGoing?: KeepGoing): boolean {
    const { history, exclusively } = World.partsOf(this.world);
    do {
      const made = exclusively(() => history.fillBehind(preparedTicks, this.#prepared));
      if (made === undefined) return true;
      this.#prepared = made;
    } while (keepGoing?.() ?? true);
    return false;
  }

  /**
   * Plays `elapsed` real seconds, and gives the events of the ticks played forwards. While the world is behind, the
   * playhead waits for it.
   */
  update(elapsed: number, keepGoing?: KeepGoing): WorldEvent[] {
    parseField(field.number({ min: 0, unit: 's' }), elapsed, ['elapsed']);
    const events: WorldEvent[] = [];
    if (this.paused || !this.isExact) this.#follow(keepGoing);
    else if (this.#speed < 0) {
      this.seek(this.#playhead + elapsed * this.#speed * this.world.tickRate);
      this.#follow(keepGoing);
    } else {
      this.#playhead = this.#within(this.#playhead + elapsed * this.#speed * this.world.tickRate);
      this.#follow(keepGoing, events);
      // Time that the world could not keep up with is let go, so that no tick's events are missed.
      if (!this.isExact) this.#playhead = this.world.tick;
    }
    const isGoingBack = !this.paused && this.#speed < 0;
    if (this.isExact && (keepGoing?.() ?? isGoingBack) && (this.paused || isGoingBack)) this.prepare(() => false);
    return events;
  }

  /** The picture at the playhead, or the nearest before it that the world has reached. */
  snapshot(): Snapshot<C> {
    return this.world.snapshot(this.isExact ? momentOf(this.#playhead).alpha : 1);
  }

  /** Drops the recording after the playhead's tick, and plays on live from there. */
  branch(): World<C> {
    this.#follow();
    this.world.branch();
    this.#playhead = this.world.tick;
    this.live = true;
    return this.world;
  }

  get #history(): History {
    return World.partsOf(this.world).history;
  }

  get #goal(): number {
    return momentOf(this.#playhead).tick;
  }

  #within(position: number): number {
    const { firstTick, lastTick } = this.#history;
    return Math.max(firstTick, this.live ? position : Math.min(position, lastTick));
  }

  #follow(keepGoing?: KeepGoing, events?: WorldEvent[]): void {
    const { world } = this;
    if (world.tick > this.#goal) this.seek(this.#playhead);
    while (!this.isExact) {
      world.step();
      if (events) for (const event of world.events) events.push(event);
      // In reverse, the ticks on the way are the next to be shown.
      if (this.#speed < 0 && !this.paused) this.#history.leaveTrail(this.#goal);
      if (keepGoing && !keepGoing()) return;
    }
  }
}

export function createPlayer<C extends Component>(world: World<C>, options: PlayerOptions = {}): Player<C> {
  refuseExtraArguments('createPlayer', 2, arguments);
  return new Player(world, options);
}
