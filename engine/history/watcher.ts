import type { AfterSystem } from '../tick.ts';

/** Told of what happens to a history, in replayed ticks too. */
export interface Watcher {
  /** The simulation stands at the end of a tick, and is about to step on. */
  leaving?(): void;
  /** It stands at the end of a tick, and is about to be sought or restored elsewhere. */
  departing?(): void;
  /** A restore is about to cut the recording, or to leave it. It follows `departing`. */
  restoring?(): void;
  /** The recording from this tick on is no longer what it was. */
  changed?(tick: number): void;
  /** The inputs of a tick have gained one that was rightly predicted, so no state has changed. */
  amended?(tick: number): void;
  /**
   * A restore has taken the simulation to a state that the recording did not lead to. Nothing from the tick `parting` on
   * is what it was. The world knows the calls that led there, unless `isNewRecording`.
   */
  jumped?(parting: number, isNewRecording: boolean): void;
  /** The game has taken a checkpoint, which it may come back to at any time. */
  checkpointed?(): void;
  /** The world is about to be disposed, and can still be used. */
  disposing?(): void;
  afterSystem?: AfterSystem;
}
