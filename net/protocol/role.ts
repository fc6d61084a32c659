import type { World } from '../../engine/world.ts';
import type { Rollback } from '../inputs/rollback.ts';
import type { Settings } from './options.ts';
import type { Notify, PeerStats, SessionStatus } from './reports.ts';

/** What a session lends to its role. */
export interface Match {
  readonly world: World;
  readonly settings: Settings;
  readonly rollback: Rollback;
  readonly notify: Notify;
  /** Runs work that takes the world to another state, so that the events which it had predicted are void. */
  replaceState(work: () => void, isMend?: boolean): void;
}

/** The host's or a guest's side of a session. */
export interface Role {
  readonly status: SessionStatus;
  readonly endReason: string | undefined;
  /** Where the world should be, in ticks with a fraction. */
  readonly clock: number;
  readonly peers: PeerStats[];
  update(elapsed: number): void;
  close(): void;
  /** Closes every connection, and leaves the world alone. */
  dispose(): void;
}

/** The most real time that the host's clock makes up for after a stall, in seconds. */
export const longestCatchUp = 0.25;

/**
 * The ticks that the host waits for an input. The other half of the prediction is for its word to reach the guests, so
 * a silent player stalls nobody.
 */
export const patienceOf = (maxPrediction: number): number => Math.floor(maxPrediction / 2);

/** Seconds that a new connection has to introduce itself. WebRTC may spend many of them on finding a path. */
export const introductionTimeout = 30;

export const matchOver = 'the match is over';
