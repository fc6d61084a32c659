import { type Entity, math, type Scene, type Snapshot, type World } from 'reprise';
import { momentOf } from '../scene/moment.ts';
import { Marks } from './marks.ts';

/** Real seconds that one update makes up for after a stall. */
const longestStride = 0.25;
/** Seconds left on the timeline after a call, to watch what comes of it. */
const aftermath = 10;

/** A playhead over one world. The world follows it in slices, so that a long seek does not freeze the page. */
export class Playback {
  readonly marks: Marks;
  speed = 1;
  loops = true;
  /** The playhead is held by the user; playing goes on when it is let go. */
  isHeld = false;
  #playing = false;
  /** In ticks, and between them while playing. */
  #position = 0;
  #end: number;
  /** The furthest tick of the current branch. */
  #recorded = 0;
  #shown: { position: number; snapshot: Snapshot } | undefined;

  constructor(
    readonly world: World,
    scene: Scene,
  ) {
    this.marks = new Marks(scene, world.tickRate);
    this.marks.addEvents(0, world.events);
    this.#end = this.#sceneEnd;
  }

  get position(): number {
    return this.#position;
  }

  get end(): number {
    return this.#end;
  }

  get recorded(): number {
    return this.#recorded;
  }

  /** The tick that the playhead shows, which the world may not have reached yet. */
  get tick(): number {
    return momentOf(this.#position).tick;
  }

  get playing(): boolean {
    return this.#playing;
  }

  set playing(playing: boolean) {
    this.#playing = playing;
    this.#position = playing && this.#position >= this.#end ? 0 : this.tick;
  }

  /** The world as far as it has got. It is the same object until something changes. */
  get snapshot(): Snapshot {
    const position = this.world.tick === this.tick ? this.#position : this.world.tick;
    if (this.#shown?.position !== position)
      this.#shown = { position, snapshot: this.world.snapshot(momentOf(position).alpha) };
    return this.#shown.snapshot;
  }

  seek(tick: number): void {
    this.#position = math.clamp(Math.round(tick), 0, this.#end);
  }

  /** Pauses, and goes to a tick. */
  stopAt(tick: number): void {
    this.playing = false;
    this.seek(tick);
  }

  /** Spawns where the world stands. In the past, that starts a new branch. */
  spawn(entity: Entity): void {
    const { world } = this;
    world.spawn(entity);
    this.#position = this.#recorded = world.tick;
    this.#end = Math.max(this.#sceneEnd, world.tick + Math.round(aftermath * world.tickRate));
    this.marks.addCall(world.tick);
    this.#shown = undefined;
  }

  /** Moves the playhead by `elapsed` real seconds, and the world towards it for as long as `hasTime` allows. */
  update(elapsed: number, hasTime: () => boolean): void {
    const { world } = this;
    const advances = this.#playing && !this.isHeld && world.tick === this.tick;
    if (advances) this.#advance(Math.min(elapsed, longestStride) * this.speed * world.tickRate);
    const { tick } = this;
    const known = Math.min(tick, this.#recorded);
    if (known !== world.tick) world.seek(known);
    while (world.tick < tick) {
      world.step();
      this.#recorded = world.tick;
      this.marks.addEvents(world.tick, world.events);
      if (!hasTime()) break;
    }
    // A world that cannot keep up plays slower, and owes nothing.
    if (advances && world.tick < tick) this.#position = world.tick;
  }

  get #sceneEnd(): number {
    return Math.round(this.world.duration * this.world.tickRate);
  }

  #advance(ticks: number): void {
    if (this.#position < this.#end) this.#position = Math.min(this.#position + ticks, this.#end);
    else if (this.loops) this.#position = 0;
    else this.#playing = false;
  }
}
