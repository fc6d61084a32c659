import type { AfterSystem } from '../tick.ts';

/** Told of what happens to a history, in replayed ticks too. */
export interface Watcher {
  /** The simulation stands at the end of a tick, and is about to leave it. */
  leaving?(): void;
  /** The recording from this tick on is no longer what it was. */
  changed?(tick: number, isNewRecording: boolean): void;
  afterSystem?: AfterSystem;
}
