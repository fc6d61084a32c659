import type { Component } from '../component.ts';
import { RepriseError, refuseValue } from '../error.ts';
import { field, type Inputs, type Values } from '../fields/field.ts';
import { parseFields } from '../fields/parse.ts';
import type { RecordedCall } from '../history/log.ts';
import type { Watcher } from '../history/watcher.ts';
import type { Digest, State } from '../state.ts';
import { World, type WorldParts } from '../world.ts';
import { requireWithin } from './limits.ts';
import { headerFields } from './records.ts';
import { collectBytes, ReplayWriter } from './writer.ts';

const recorderFields = {
  modules: headerFields.modules,
  keyframeInterval: field.integer({ default: 120, min: 1, unit: 'ticks' }),
  hashInterval: field.integer({ default: 1, min: 1, unit: 'ticks' }),
};

export type RecorderOptions = Inputs<typeof recorderFields>;

/** A tick that has ended and is not yet in the file. */
interface Note {
  readonly tick: number;
  readonly digest: Digest | undefined;
  readonly calls: readonly RecordedCall[];
  readonly keyframe: State | undefined;
}

/** Ticks are written this many at a time, and the newest this many wait, since a rollback may still change them. */
const batchTicks = 30;

/** Writes a world's history as it happens. When the past changes, it writes those ticks again. */
export class Recorder {
  readonly #world: World;
  readonly #parts: WorldParts;
  readonly #options: Values<typeof recorderFields>;
  readonly #writer: ReplayWriter;
  #notes: Note[] = [];
  #firstTick: number;
  /** The first tick that has no note. */
  #nextTick: number;
  #failure: unknown;

  readonly #watcher: Watcher = {
    leaving: () => {
      if (this.#world.tick < this.#nextTick) return;
      try {
        this.#note(false);
        if (this.#nextTick === this.#firstTick + 1) this.#write(this.#notes.length);
        else if (this.#notes.length >= 2 * batchTicks) this.#write(batchTicks);
      } catch (error) {
        // A full disk must not stop the game.
        this.#stop(error);
      }
    },
    changed: (tick, isNewRecording) => {
      this.#nextTick = isNewRecording ? tick : Math.min(this.#nextTick, tick);
      this.#firstTick = isNewRecording ? tick : Math.min(this.#firstTick, tick);
      this.#notes = this.#notes.filter((note) => note.tick < tick && !isNewRecording);
    },
  };

  constructor(world: World, write: (bytes: Uint8Array) => void, options: RecorderOptions) {
    this.#parts = World.partsOf(world);
    if (typeof write !== 'function') throw refuseValue(['write'], write, 'a function that takes bytes');
    this.#world = world;
    this.#options = parseFields(recorderFields, options, []);
    this.#firstTick = this.#nextTick = world.tick;
    this.#writer = new ReplayWriter(this.#parts, write, this.#options.modules);
    this.#writer.scene();
    this.#parts.history.watchers.add(this.#watcher);
  }

  /** How many have been written. */
  get bytes(): number {
    return this.#writer.bytes;
  }

  /** What stopped it, if anything has. `flush` and `finish` throw it. */
  get failure(): unknown {
    return this.#failure;
  }

  /** Writes every tick that the world has left. */
  flush(): void {
    if (this.#failure) throw this.#failure;
    try {
      this.#write(this.#notes.length);
    } catch (error) {
      this.#stop(error);
      throw error;
    }
  }

  /** Writes the rest, through the last tick of the world's recording, and marks the file as whole. */
  finish(): void {
    const world = this.#world;
    const { tick } = world;
    const { lastTick } = World.partsOf(world).history;
    if (this.#failure) throw this.#failure;
    world.seek(lastTick);
    this.#watcher.changed?.(lastTick, false);
    this.#note(true);
    world.seek(tick);
    this.flush();
    this.#stop(new RepriseError('this recorder has finished'));
    this.#writer.end();
  }

  #stop(reason: unknown): void {
    this.#failure = reason;
    this.#parts.history.watchers.delete(this.#watcher);
  }

  #note(isLast: boolean): void {
    const { simulation, history } = this.#parts;
    const { tick } = simulation;
    requireWithin('ticks', tick - this.#firstTick);
    // A jump ahead, to a keyframe or a checkpoint, passes over ticks whose hashes are then not known.
    const hasJumped = this.#nextTick < tick;
    if (this.#nextTick === this.#firstTick) this.#firstTick = this.#nextTick = tick;
    for (let passed = this.#nextTick; passed < tick; passed++)
      this.#notes.push({ tick: passed, digest: undefined, calls: history.log.callsAt(passed), keyframe: undefined });
    const isKeyframe = isLast || hasJumped || tick === this.#firstTick || tick % this.#options.keyframeInterval === 0;
    this.#notes.push({
      tick,
      digest: isKeyframe || tick % this.#options.hashInterval === 0 ? simulation.digest() : undefined,
      calls: history.log.callsAt(tick),
      keyframe: isKeyframe ? simulation.captureState() : undefined,
    });
    this.#nextTick = tick + 1;
  }

  /** A keyframe follows the calls that it includes, except for the first, which everything follows. */
  #write(count: number): void {
    const notes = this.#notes.splice(0, count);
    let start = 0;
    for (const [index, { tick, keyframe }] of notes.entries()) {
      const isFirst = tick === this.#firstTick;
      if (keyframe && isFirst) this.#writer.keyframe(keyframe, true);
      if (!keyframe && index < notes.length - 1) continue;
      const run = notes.slice(start, index + 1);
      start = index + 1;
      this.#writer.ticks({
        from: run[0].tick,
        hashes: run.map(({ digest }) => digest?.hash ?? ''),
        parts: run.map(({ digest }) => digest?.parts ?? null),
        calls: run.flatMap(({ calls }) => calls),
      });
      if (keyframe && !isFirst) this.#writer.keyframe(keyframe, false);
    }
  }
}

/** Records a world from its present tick on. `write` is given the file's bytes, in order, as they are ready. */
export function recordReplay<C extends Component>(
  world: World<C>,
  write: (bytes: Uint8Array) => void,
  options: RecorderOptions = {},
): Recorder {
  return new Recorder(world as unknown as World, write, options);
}

/** A world's whole recording as a replay. It is played once more for its hashes, and the world ends where it was. */
export function saveReplay<C extends Component>(
  world: World<C>,
  { onProgress, ...options }: RecorderOptions & { readonly onProgress?: (share: number) => void } = {},
): Uint8Array {
  const { firstTick, lastTick, watchers } = World.partsOf(world).history;
  const { tick } = world;
  const others = new Set(watchers);
  return collectBytes((write) => {
    world.seek(firstTick);
    try {
      const recorder = recordReplay(world, write, options);
      while (world.tick < lastTick) {
        world.step();
        onProgress?.((world.tick - firstTick) / (lastTick - firstTick));
      }
      recorder.finish();
    } finally {
      // A recorder that was broken off would go on collecting bytes for as long as the world runs.
      for (const watcher of watchers) if (!others.has(watcher)) watchers.delete(watcher);
      world.seek(tick);
    }
  });
}
