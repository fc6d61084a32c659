import type { Camera } from '../components/camera.ts';
import type { Snapshot } from '../engine/snapshot.ts';
import type { BakedLight } from './bounce/baked.ts';
import type { Settings, SettingsInput } from './settings.ts';

export interface RendererOptions extends SettingsInput {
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

export interface RenderOptions {
  /** The part of the picture to draw in, in pixels from the top left: for several views in one frame. */
  readonly viewport?: { readonly x: number; readonly y: number; readonly width: number; readonly height: number };
}

export interface Outputs {
  /** RGBA bytes, as shown. */
  color: Uint8Array;
  /** RGBA linear radiance, before exposure and post effects. */
  hdr: Float32Array;
  /** Metres along the view axis; `Infinity` for the sky. */
  depth: Float32Array;
  /** Entity ids; 0 for the sky. */
  id: Uint32Array;
  /** World-space unit x, y, z; zeros for the sky. */
  normal: Float32Array;
}

export interface CaptureOptions<Output extends keyof Outputs> {
  readonly output?: Output;
  /** What `depth`, `id` and `normal` stop at: by default water and glass, but not smoke. False also leaves it out of a picture. */
  readonly sees?: { readonly water?: boolean; readonly glass?: boolean; readonly smoke?: boolean };
}

/** Rows top first, unpadded. */
export interface Picture<Data> {
  readonly width: number;
  readonly height: number;
  readonly data: Data;
}

/** The water of the last frame. With none in view, all but `bodyCount` are 0 or false. */
export interface WaterDiagnostics {
  readonly bodyCount: number;
  readonly bodiesDrawn: number;
  /** Of the surface's mesh. Still water, and water too far off to show waves, needs none. */
  readonly tilesDrawn: number;
  readonly trianglesDrawn: number;
  /** The scene was read, to be refracted. */
  readonly sceneCaptured: boolean;
  readonly screenSpaceReflections: boolean;
  readonly cameraUnderwater: boolean;
  readonly underwaterFogDrawn: boolean;
  readonly skyCaptureFaceSize: number;
  readonly timeSeconds: number;
  /** Those of `bodiesDrawn` that flow. */
  readonly flowBodies: number;
}

export interface Diagnostics {
  readonly adapter: string;
  /** The adapter is a software one. */
  readonly software: boolean;
  /** Milliseconds on the GPU for each pass of the last frame that has finished; empty where the device cannot time. */
  readonly passes: Readonly<Record<string, number>>;
  /** Their sum. */
  readonly gpuTime: number;
  /** How many pipelines have been created. It does not change after start-up. */
  readonly pipelines: number;
  /** What the last frame held, and how much more it had to leave out. */
  readonly counts: Readonly<Record<string, number>>;
  readonly water: WaterDiagnostics;
}

export interface Renderer {
  readonly device: GPUDevice;
  readonly width: number;
  readonly height: number;
  readonly settings: Settings;
  readonly diagnostics: Diagnostics;
  render(snapshot: Snapshot, camera: Camera, options?: RenderOptions): void;
  capture<Output extends keyof Outputs = 'color'>(
    snapshot: Snapshot,
    camera: Camera,
    options?: CaptureOptions<Output>,
  ): Promise<Picture<Outputs[Output]>>;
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
