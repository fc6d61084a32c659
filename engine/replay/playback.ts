import { RepriseError } from '../error.ts';
import { isPlain } from '../fields/parse.ts';
import type { RecordedCall } from '../history/call.ts';
import { adoptRecording, extendRecording, type StoredRecording } from '../history/restore.ts';
import type { WorldParts } from '../world.ts';
import { KeyframeLoader, updatedPatch } from './loader.ts';
import { containerOf, type Replay, segmentOf } from './replay.ts';

/** Makes a replay the recording of a world, and keeps it so while the replay grows. */
export class Playback {
  readonly #world: WorldParts;
  readonly #loader: KeyframeLoader;
  /** What the recording is now; `undefined` before the first. */
  #replay: Replay | undefined;
  #hasBranched = false;

  constructor(world: WorldParts, first: Replay) {
    this.#world = world;
    this.#loader = new KeyframeLoader(first, world);
    const noteBranch = (): void => {
      this.#hasBranched = true;
    };
    world.history.watchers.add({ changed: noteBranch, restoring: noteBranch });
  }

  async takeUp(replay: Replay): Promise<void> {
    if (this.#replay && containerOf(replay) !== containerOf(this.#replay))
      throw new RepriseError('the replay is not from the stream that this world was loaded from');
    const { simulation, history, exclusively } = this.#world;
    for (const file of await this.#loader.decodeFiles()) simulation.assets.add(file);
    if (this.#hasBranched)
      throw new RepriseError('the world has begun a history of its own, which extending its replay would lose');
    const parting = this.#replay && segmentOf(replay).partingFrom(segmentOf(this.#replay));
    exclusively(() => {
      try {
        if (parting === undefined) adoptRecording(history, this.#recordingOf(replay, replay.firstTick));
        else extendRecording(history, this.#recordingOf(replay, parting), parting);
      } finally {
        this.#hasBranched = false;
      }
    });
    this.#replay = replay;
  }

  #recordingOf(replay: Replay, from: number): StoredRecording {
    const loader = this.#loader;
    return {
      calls: this.#callsOf(replay, from),
      keyframes: replay.keyframes.map((entry) => ({ tick: entry.tick, load: () => loader.load(entry) })),
      lastTick: replay.lastTick,
      inexactness: loader.inexactness,
      source: containerOf(replay).source,
    };
  }

  /** Only a few are unpacked at a time. */
  *#callsOf(replay: Replay, from: number): Generator<RecordedCall> {
    const { simulation } = this.#world;
    const { gameVersion } = replay.header;
    for (const call of segmentOf(replay).calls(from)) {
      if (call.kind === 'spawn' && isPlain(call.entity))
        yield { ...call, entity: updatedPatch(simulation, call.entity, gameVersion) };
      else if (call.kind === 'set' && isPlain(call.changes))
        yield { ...call, changes: updatedPatch(simulation, call.changes, gameVersion) };
      else yield call;
    }
  }
}
