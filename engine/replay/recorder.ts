import type { Component } from '../component.ts';
import { RepriseError, refuseValue } from '../error.ts';
import { field, type Inputs } from '../fields/field.ts';
import { parseField, parseFields } from '../fields/parse.ts';
import type { History } from '../history/history.ts';
import type { Watcher } from '../history/watcher.ts';
import { isPromise, refuseExtraArguments } from '../misuse.ts';
import { World } from '../world.ts';
import { HistoryWriter } from './history-writer.ts';
import { headerFields } from './records.ts';
import { collectBytes, ReplayWriter } from './writer.ts';

const recorderFields = {
  modules: headerFields.modules,
  keyframeInterval: field.integer({ default: 150, min: 1, unit: 'ticks' }),
  hashInterval: field.integer({ default: 1, min: 1, unit: 'ticks' }),
};

export type RecorderOptions = Inputs<typeof recorderFields>;

/** Is given a file's bytes, in order. If it throws, or returns a promise that rejects, the recording has failed. */
export type WriteBytes = (bytes: Uint8Array) => unknown;

/** Somewhere to write that must be told of the end. */
export interface ReplaySink {
  readonly write: WriteBytes;
  /** Called once, after the last write: with true if the replay is whole, and false if the recording has failed. */
  close(isWhole: boolean): void;
}

/** The active recording of a recorder, which it lets go of when it stops. */
interface Active {
  readonly world: World;
  readonly history: History;
  readonly records: HistoryWriter;
  readonly writer: ReplayWriter;
}

/** Writes a world's history as it happens. Its failure never stops the game. */
export class Recorder {
  readonly #sink: ReplaySink;
  #active: Active | undefined;
  #bytes = 0;
  #failure: { readonly error: unknown } | undefined;
  readonly #unsettled = new Set<Promise<unknown>>();

  readonly #watcher: Watcher = {
    leaving: () => this.#quietly((records) => records.leaving()),
    departing: () => this.#quietly((records) => records.leaving()),
    restoring: () => this.#quietly((records) => records.restoring()),
    changed: (tick) => this.#quietly((records) => records.changed(tick)),
    amended: (tick) => this.#quietly((records) => records.amended(tick)),
    jumped: (_, isNewRecording) => this.#quietly((records) => records.jumped(isNewRecording)),
    checkpointed: () => this.#quietly((records) => records.checkpointed()),
    disposing: () => this.#quietly(() => this.finish()),
  };

  constructor(world: World, output: WriteBytes | ReplaySink, options: RecorderOptions) {
    const parts = World.partsOf(world);
    const { history } = parts;
    this.#sink = typeof output === 'function' ? { write: output, close: () => undefined } : output;
    if (typeof this.#sink?.write !== 'function' || typeof this.#sink.close !== 'function')
      throw refuseValue(['write'], output, 'a function that takes bytes, or an object with "write" and "close"');
    try {
      const { modules, ...intervals } = parseFields(recorderFields, options, []);
      const writer = new ReplayWriter(parts, (bytes) => this.#write(bytes), modules);
      writer.scene();
      this.#active = { world, history, writer, records: new HistoryWriter(history, writer, intervals) };
    } catch (error) {
      this.#sink.close(false);
      throw error;
    }
    history.watchers.add(this.#watcher);
  }

  /** Stops a recorder that is no longer wanted, and writes nothing more. */
  static abandon(recorder: Recorder): void {
    recorder.#stop();
  }

  /** Finishes a clip, which may end before the world's recording does. */
  static finishAt(recorder: Recorder, lastTick: number): void {
    if (recorder.#active) recorder.#end(recorder.#active, lastTick);
    recorder.#throwFailure();
  }

  /** How many have been written. */
  get bytes(): number {
    return this.#bytes;
  }

  /** What stopped it, if anything has. `flush` and `finish` throw it. */
  get failure(): unknown {
    return this.#failure?.error;
  }

  /** Writes every tick that the world has left. */
  flush(): void {
    if (!this.#active && !this.#failure) throw new RepriseError('this recorder has finished');
    this.#quietly((records) => records.flush());
    this.#throwFailure();
  }

  /**
   * Writes the rest, through the last tick of the world's recording, and marks the file as whole. Disposing of the world
   * does the same. If `write` returns promises, await this one: it settles with the last of them.
   */
  finish(): Promise<void> {
    if (this.#active) this.#end(this.#active);
    this.#throwFailure();
    const settled = Promise.all(this.#unsettled).then(() => this.#throwFailure());
    // Whoever does not wait for it finds the error in `failure`.
    settled.catch(() => undefined);
    return settled;
  }

  #end({ world, history, records, writer }: Active, lastTick = history.lastTick): void {
    const { tick } = World.partsOf(world).simulation;
    try {
      world.seek(Math.min(records.nextTick, lastTick));
      world.step(lastTick - world.tick);
    } finally {
      // If a system has thrown on the way, the file ends at the last tick that could be reached.
      this.#quietly(() => {
        records.end();
        records.flush();
        writer.end();
        this.#stop();
        this.#sink.close(true);
      });
      world.seek(tick);
    }
  }

  #write(bytes: Uint8Array): void {
    const result = this.#sink.write(bytes);
    this.#bytes += bytes.length;
    if (!isPromise(result)) return;
    const watched: Promise<unknown> = Promise.resolve(result)
      .catch((error) => this.#fail(error))
      .then(() => this.#unsettled.delete(watched));
    this.#unsettled.add(watched);
  }

  #quietly(work: (records: HistoryWriter) => unknown): void {
    try {
      if (this.#active) work(this.#active.records);
    } catch (error) {
      this.#fail(error);
    }
  }

  #fail(error: unknown): void {
    this.#failure ??= { error: error ?? new RepriseError('a write failed, and gave no reason') };
    if (!this.#active) return;
    this.#stop();
    try {
      this.#sink.close(false);
    } catch {
      // The first failure is the one to report.
    }
  }

  #throwFailure(): void {
    if (this.#failure) throw this.#failure.error;
  }

  #stop(): void {
    this.#active?.history.watchers.delete(this.#watcher);
    this.#active = undefined;
  }
}

/** Records a world from its present tick on. `write` is given the file's bytes, in order, as they are ready. */
export function recordReplay<C extends Component>(
  world: World<C>,
  write: WriteBytes | ReplaySink,
  options: RecorderOptions = {},
): Recorder {
  refuseExtraArguments('recordReplay', 3, arguments);
  return new Recorder(world as unknown as World, write, options);
}

export interface SaveOptions extends RecorderOptions {
  /** The first and the last tick of a clip; by default, those of the world's recording. */
  readonly from?: number;
  readonly to?: number;
  readonly onProgress?: (share: number) => void;
}

/** A world's recording, or a clip of it, as a replay. It is played once more for its hashes, and the world ends where it was. */
export function saveReplay<C extends Component>(world: World<C>, options: SaveOptions = {}): Uint8Array {
  refuseExtraArguments('saveReplay', 2, arguments);
  const { history, exclusively } = World.partsOf(world);
  const { from = history.firstTick, to = history.lastTick, onProgress, ...recorderOptions } = options;
  parseField(field.integer({ min: history.firstTick, max: history.lastTick }), from, ['from']);
  parseField(field.integer({ min: from, max: history.lastTick }), to, ['to']);
  const comeBack = history.hold();
  return collectBytes((write) => {
    let recorder: Recorder | undefined;
    try {
      world.seek(from);
      recorder = recordReplay(world, write, recorderOptions);
      while (world.tick < to) {
        world.step();
        onProgress?.((world.tick - from) / (to - from));
      }
      Recorder.finishAt(recorder, to);
    } finally {
      // A recorder that was broken off would go on collecting bytes for as long as the world runs.
      if (recorder) Recorder.abandon(recorder);
      exclusively(comeBack);
    }
  });
}
