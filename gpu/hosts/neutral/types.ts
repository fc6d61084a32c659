import type { sun } from '../../../components/sun.ts';
import type { Inputs } from '../../../engine/fields/field.ts';
import type { Snapshot } from '../../../engine/snapshot.ts';
import type { Viewport } from '../../core/viewport.ts';
import type { PointLight } from '../../lights/lists.ts';
import type { CommonOptions, Diagnostics, Preparation, RenderOptions } from '../types.ts';
import type { EffectSettings, EffectSettingsInput } from './settings.ts';

type Color = readonly number[] | `#${string}`;

/** Equirectangular RGBA radiance, rows from the zenith down, with +X at its centre. It must not change once given. */
export interface Panorama {
  readonly width: number;
  readonly height: number;
  readonly data: Float32Array;
}

/** Radiance from all round: the sum of a colour and a panorama. */
export interface Surroundings {
  readonly color?: Color;
  /** In place of `color`, under the horizon. */
  readonly below?: Color;
  readonly panorama?: Panorama;
}

export interface HostLight {
  /** As the `sun` component. Without one, no sun shines. */
  readonly sun?: Inputs<typeof sun.fields>;
  readonly ambient?: Surroundings;
  /** What water mirrors; by default, `ambient`. */
  readonly sky?: Surroundings;
  /** `density` is per metre. */
  readonly fog?: { readonly color: Color; readonly density: number };
}

/** What a host's matrices do not show of themselves. The defaults are WebGPU's own. */
export interface HostConventions {
  /** A `right`-handed camera looks along its −Z, and a `left`-handed one along its +Z. The world's coordinates are the host's. */
  readonly handedness?: 'right' | 'left';
  /** Where +Y of clip space points in a texture: `up` to its first row, or `down` to its last. */
  readonly yDirection?: 'up' | 'down';
  /** The range of Z in clip space. `minus-one-to-one` is OpenGL's, which the host has turned into 0 to 1 as it drew. */
  readonly depthRange?: 'zero-to-one' | 'minus-one-to-one';
}

export interface ShadowCascade {
  /** World to the orthographic clip space that it was drawn with, in the frame's conventions. */
  readonly matrix: ArrayLike<number>;
  /** Its layer of the map; 0 by default. */
  readonly layer?: number;
  /** Its part of that layer; by default, all. */
  readonly viewport?: Viewport;
}

/** The shadow map of a host's sun. */
export interface SunShadow {
  /** Of a depth format, standard or reversed, with `TEXTURE_BINDING`. */
  readonly map: GPUTexture;
  /** From one to four, the finest first. */
  readonly cascades: readonly ShadowCascade[];
}

/** A picture that a host has drawn and lit, and how it did so. */
export interface HostFrame extends RenderOptions, HostConventions {
  /** Linear radiance, not yet tone-mapped. It is read, then drawn into: `TEXTURE_BINDING | RENDER_ATTACHMENT`. */
  readonly color: GPUTexture;
  /** Standard or reversed, of the same size and sample count, with `TEXTURE_BINDING`. */
  readonly depth: GPUTexture;
  /** Where a multisampled `color` has been resolved to. It is resolved again if anything is drawn. */
  readonly resolveTarget?: GPUTexture;
  /** World to camera: 16 numbers, column by column. */
  readonly viewMatrix: ArrayLike<number>;
  /** Camera to clip space, exactly as `depth` was drawn. */
  readonly projectionMatrix: ArrayLike<number>;
  /** By default, the snapshot's own `sun` and `sky`. */
  readonly light?: HostLight;
  /** How many of `lights()`, from the first, have already lit the picture. The rest are added here. */
  readonly appliedLights?: number;
  /** Adds water, stylised explosions and thick smoke to `depth`. With a `veil`, that waits for `finishDepth()`. */
  readonly writeDepth?: boolean;
  /** Its shadows fall on smoke, particles and water. */
  readonly sunShadow?: SunShadow;
  /**
   * Is filled with what `veilShader` needs to veil transparent objects: `rgba32uint`, best of `veilSize`, with
   * `TEXTURE_BINDING | STORAGE_BINDING`. Stylised explosions, which are opaque, are then added to `depth`.
   */
  readonly veil?: GPUTexture;
}

/** A flash or a fire. `position` is in the world. */
export type EffectLight = PointLight;

export interface EffectsRendererOptions extends EffectSettingsInput, CommonOptions {
  /** The host's. It needs no feature and no raised limit. */
  readonly device: GPUDevice;
}

export interface EffectsRenderer {
  readonly settings: EffectSettings;
  readonly diagnostics: Diagnostics;
  /** Loads what these need, or with no argument everything. Only a renderer that was given `prepare` lacks anything. */
  prepare(...items: Preparation[]): Promise<void>;
  /** The lights of a snapshot's effects, those that matter most to this camera first. */
  lights(snapshot: Snapshot, viewMatrix: ArrayLike<number>): EffectLight[];
  /** Submits its own commands: call it after the host has submitted the frame's opaque passes. */
  render(snapshot: Snapshot, frame: HostFrame): void;
  /** After the transparent passes of a frame that had both `veil` and `writeDepth`: adds the rest of the depth. */
  finishDepth(): void;
  /** Resolves when the GPU has drawn all that it was given, and `diagnostics` has the times. */
  finish(): Promise<void>;
  configure(settings: EffectSettingsInput): void;
  /** Leaves the device to the host. */
  dispose(): void;
}
