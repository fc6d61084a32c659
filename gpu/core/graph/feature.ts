import type { Pipeline, PipelineVariant } from '../device/pipelines.ts';
import type { Channel } from './channel.ts';
import type { SceneInput } from './input.ts';
import type { Pass, PassStage } from './pass.ts';

/** What a frame graph draws for. */
export interface Host {
  /** On the `stage`, Reprise draws the whole picture. An `external` host has drawn and lit its solids itself. */
  readonly kind: 'stage' | 'external';
  readonly device: GPUDevice;
  /** The format of the canvas that frames are shown on, if there is one. */
  readonly canvasFormat?: GPUTextureFormat;
  /** The renderer's options that are not settings. A feature checks those that it reads. */
  readonly options?: Readonly<Record<string, unknown>>;
}

/** A part of the renderer whose passes and shaders are loaded only when they are wanted. */
export interface Feature<Passes = unknown> {
  readonly name: string;
  /** The features that are loaded with it. */
  readonly needs?: readonly Feature[];
  /** Whether a renderer can have it at all. By default every one can. */
  runsOn?(host: Host): boolean;
  /**
   * Whether a snapshot has anything for it to draw. By default it is always needed. This is asked in every frame
   * until the feature is loaded, so it must not cost more for what stands still.
   */
  isUsed?(input: SceneInput): boolean;
  /** How it changes the pipelines of other features. */
  readonly variant?: Partial<PipelineVariant>;
  /** The pipelines that it needs for what is in one scene, beside those of its passes. This is asked in every frame. */
  extensionFor?(input: SceneInput): Extension | undefined;
  load(host: Host): Promise<Passes>;
}

/** Pipelines that are loaded as a feature is. It takes the place of the last one that extended the same feature. */
export interface Extension extends Feature<{ readonly pipelines: readonly Pipeline[] }> {
  readonly extends: Feature;
}

export const onStage = ({ kind }: Host): boolean => kind === 'stage';

/** The `isUsed` of a feature that is loaded only when another needs it, or when it is asked for by name. */
export const onRequest = (): boolean => false;

export function defineFeature<Passes>(feature: Feature<Passes>): Feature<Passes> {
  return feature;
}

/** A line of the list of passes. */
export type Step =
  | { readonly feature: Feature; readonly exported: string }
  | { readonly stage: PassStage | 'effects listed' }
  | { readonly times: Channel<number>; readonly steps: readonly Step[] };

/** The pass that a feature exports by this name. It is left out of a renderer that has not loaded the feature. */
export function step<Passes>(
  feature: Feature<Passes>,
  exported: { [Name in keyof Passes]: Passes[Name] extends Pass ? Name : never }[keyof Passes] & string,
): Step {
  return { feature, exported };
}

/** Runs some steps as many times as a channel says. What they provide to shaders does not outlast them. */
export function repeat(times: Channel<number>, steps: readonly Step[]): Step {
  return { times, steps };
}
