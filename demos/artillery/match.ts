import {
  type Camera,
  type Checkpoint,
  createDriver,
  type Driver,
  math,
  type Snapshot,
  type World,
  type WorldEvent,
} from 'reprise';
import type { Own } from './components.ts';
import { gunner, type Order } from './gun.ts';
import { gunnerView } from './level.ts';

const { vec3 } = math;

/** Seconds of a replay before its kill and after it, and how fast it plays. */
const [leadIn, leadOut, replaySpeed] = [0.45, 1.1, 0.35];
const rewindSpeed = 4;

export interface Controls extends Order {
  /** Held down. */
  readonly rewind: boolean;
}

export interface Frame {
  readonly mode: 'live' | 'replay' | 'rewind';
  readonly snapshot: Snapshot;
  readonly camera: Camera;
  /** Those that have just happened, and none that is shown again. */
  readonly kills: readonly WorldEvent[];
}

/** Circles the kill, from the valley's side of it. */
function killCamera({ position, cause }: WorldEvent, progress: number): Camera {
  const angle = (position[0] > 1 ? -1 : 1) * math.lerp(0.85, 0.45, progress);
  const [distance, height] = cause === 'flooded' ? [11, 5.5] : [13, 4.5];
  return {
    position: vec3.add(position, [distance * math.sin(angle), height, distance * math.cos(angle)]),
    target: vec3.add(position, [0, 1.5, 0]),
    fov: math.lerp(44, 52, progress),
  };
}

/** Plays a battlefield in real time, with kill replays and rewinding. Both are only seeks in the world's history. */
export class Match {
  readonly #driver: Driver;
  readonly #start: Checkpoint;
  #mode: Frame['mode'] = 'live';
  /** The tick that shows in a replay or a rewind, with its fraction. */
  #playhead = 0;
  /** The kill whose replay is to come, or is showing. */
  #kill: WorldEvent | undefined;
  /** A pull of the trigger lasts until a tick has seen it. */
  #isFiring = false;

  constructor(readonly world: World<Own>) {
    this.#driver = createDriver(world, { maxCatchUp: 0.1 });
    this.#start = world.checkpoint();
  }

  /** Of the next frame, unless the controls change it. */
  get mode(): Frame['mode'] {
    return this.#mode;
  }

  restart(): void {
    this.world.restore(this.#start);
    this.#goLive();
  }

  /** Takes the real seconds since the last frame. Firing during a replay skips it. */
  update(elapsed: number, controls: Controls): Frame {
    if (controls.rewind) return this.#rewind(elapsed);
    if (this.#mode === 'replay' && this.#kill) return this.#replay(this.#kill, controls.fire ? Infinity : elapsed);
    if (this.#mode === 'rewind') {
      // This cuts the recording, whose orders would otherwise be given again.
      this.world.branch();
      this.#goLive();
    }
    return this.#play(elapsed, controls);
  }

  #goLive(): void {
    this.#mode = 'live';
    this.#kill = undefined;
    this.#isFiring = false;
  }

  #play(elapsed: number, { aim, fire }: Order): Frame {
    const { world } = this;
    this.#isFiring ||= fire;
    world.input(gunner, { aim, fire: this.#isFiring });
    const { ticks, alpha, events } = this.#driver.update(elapsed);
    if (ticks > 0) this.#isFiring = false;
    const kills = events.filter(({ type }) => type === 'kill');
    this.#kill ??= kills[0];
    if (this.#kill && world.tick >= this.#kill.tick + leadOut * world.tickRate) {
      this.#mode = 'replay';
      this.#playhead = this.#kill.tick - leadIn * world.tickRate;
    }
    return { mode: 'live', snapshot: world.snapshot(alpha), camera: gunnerView, kills };
  }

  #replay(kill: WorldEvent, elapsed: number): Frame {
    const { world } = this;
    const { tickRate, recording } = world;
    this.#playhead = Math.min(this.#playhead + elapsed * replaySpeed * tickRate, recording.lastTick);
    world.seek(Math.ceil(this.#playhead));
    const progress = ((this.#playhead - kill.tick) / tickRate + leadIn) / (leadIn + leadOut);
    if (this.#playhead === recording.lastTick) this.#goLive();
    const snapshot = world.snapshot(1 + (this.#playhead - world.tick));
    return { mode: 'replay', snapshot, camera: killCamera(kill, progress), kills: [] };
  }

  /** It goes from keyframe to keyframe, and so simulates nothing. */
  #rewind(elapsed: number): Frame {
    const { world } = this;
    const from = this.#mode === 'rewind' ? this.#playhead : world.tick;
    this.#mode = 'rewind';
    this.#playhead = Math.max(from - elapsed * rewindSpeed * world.tickRate, world.recording.firstTick);
    world.seekNear(Math.floor(this.#playhead));
    return { mode: 'rewind', snapshot: world.snapshot(), camera: gunnerView, kills: [] };
  }
}
