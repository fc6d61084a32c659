import type { Camera } from '../../../components/camera.ts';
import type { Panorama } from '../../../components/sky.ts';
import type { Snapshot } from '../../../engine/snapshot.ts';
import type { BakedLight } from '../../bounce/baked.ts';
import type { SensorOutputs } from '../../sensors/feature.ts';
import type { Settings, SettingsInput } from '../../settings.ts';
import type { CommonOptions, Diagnostics, Preparation, RenderOptions } from '../types.ts';

export interface RendererOptions extends SettingsInput, CommonOptions {
  /** Where `render` draws, at the canvas's own `width` and `height`. Without one, pictures are taken with `capture`. */
  readonly canvas?: HTMLCanvasElement | OffscreenCanvas;
  /** The size of the picture when there is no canvas; 1280 × 720 by default. */
  readonly width?: number;
  readonly height?: number;
  /** A device to share. By default the renderer asks for its own, and destroys it on `dispose`. */
  readonly device?: GPUDevice;
  /** Where to ask; `navigator.gpu` by default. */
  readonly gpu?: GPU;
  /** What rasterises solids. `auto`, the default, takes `compute` on server cards whose own rasteriser is slow. */
  readonly rasterizer?: 'auto' | 'hardware' | 'compute';
}

export interface Outputs extends SensorOutputs {
  /** RGBA bytes, as shown. */
  color: Uint8Array;
}

export interface CaptureOptions<Output extends keyof Outputs> {
  readonly output?: Output;
  /** What `depth`, `id` and `normal` stop at: by default water and glass, but not smoke. False also leaves it out of a picture. */
  readonly sees?: { readonly water?: boolean; readonly glass?: boolean; readonly smoke?: boolean };
}

export interface ProbeOptions extends Pick<CaptureOptions<'hdr'>, 'sees'> {
  /** The panorama's width in pixels, which is twice its height: from 8 to 4,096, and 1,024 by default. */
  readonly width?: number;
}

/** Rows top first, unpadded. */
export interface Picture<Data> {
  readonly width: number;
  readonly height: number;
  readonly data: Data;
}

export interface Renderer {
  readonly device: GPUDevice;
  readonly width: number;
  readonly height: number;
  readonly settings: Settings;
  readonly diagnostics: Diagnostics;
  /** Whether the GPU has as many frames as it should. A loop may then save itself the work of making another. */
  readonly busy: boolean;
  /** Loads what these need, or with no argument everything. Only a renderer that was given `prepare` lacks anything. */
  prepare(...items: Preparation[]): Promise<void>;
  /**
   * Never waits. A frame that the GPU has no room for is drawn as soon as it has, unless a newer one comes first. It
   * throws if the device has been lost, or the GPU has refused an earlier frame.
   */
  render(snapshot: Snapshot, camera: Camera, options?: RenderOptions): void;
  capture<Output extends keyof Outputs = 'color'>(
    snapshot: Snapshot,
    camera: Camera,
    options?: CaptureOptions<Output>,
  ): Promise<Picture<Outputs[Output]>>;
  /** A reflection probe: the radiance all round a point, water and effects included, laid out as a `sky` takes it. */
  captureProbe(snapshot: Snapshot, position: readonly number[], options?: ProbeOptions): Promise<Panorama>;
  /** Solves the snapshot's `probeGrid` once, and gives its light as plain data. */
  bakeLight(snapshot: Snapshot): Promise<BakedLight>;
  /** The light that `indirectLight: 'baked'` shows. */
  useBakedLight(light: BakedLight | undefined): void;
  /** Resolves when the GPU has drawn all that it was given, and `diagnostics` has the times. Rejects on a GPU error. */
  finish(): Promise<void>;
  /** Also sets the canvas's size. At 0 × 0 nothing is drawn. */
  resize(width: number, height: number): void;
  configure(settings: SettingsInput): void;
  dispose(): void;
}
