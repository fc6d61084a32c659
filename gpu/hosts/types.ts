import type { Snapshot } from '../../engine/snapshot.ts';
import type { Pass } from '../core/graph/pass.ts';
import type { Viewport } from '../core/viewport.ts';
import type { WaterDiagnostics } from '../water/diagnostics.ts';

/** A snapshot, which stands for all that is in it, or the name of a feature. */
export type Preparation = Snapshot | string;

/** The options that every kind of renderer takes. */
export interface CommonOptions {
  /**
   * What it will draw. It then starts sooner, and loads anything else when that first appears. By default it is
   * prepared for everything, so no frame ever waits.
   */
  readonly prepare?: readonly Preparation[];
  /** A game's own passes, from `definePass`. */
  readonly passes?: readonly Pass[];
}

export interface RenderOptions {
  /** The part of the picture to draw in, in pixels from the top left: for several views in one frame. */
  readonly viewport?: Viewport;
}

export interface Diagnostics {
  readonly adapter: string;
  /** Whether the adapter is a software one. */
  readonly software: boolean;
  /** Milliseconds on the GPU for each pass of the last frame that has finished; empty where the device cannot time. */
  readonly passes: Readonly<Record<string, number>>;
  /** Their sum. */
  readonly gpuTime: number;
  /** How many pipelines have been created. It changes after start-up only if `prepare` was given. */
  readonly pipelines: number;
  /** What the last frame held, and how much more it had to leave out. */
  readonly counts: Readonly<Record<string, number>>;
  readonly water: WaterDiagnostics;
}
