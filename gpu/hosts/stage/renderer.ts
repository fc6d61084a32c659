import { type Camera, cameraFields } from '../../../components/camera.ts';
import type { Panorama } from '../../../components/sky.ts';
import { RepriseError } from '../../../engine/error.ts';
import { field, type Values } from '../../../engine/fields/field.ts';
import { parseField, parseFields } from '../../../engine/fields/parse.ts';
import type { vec3 } from '../../../engine/math/index.ts';
import type { Snapshot } from '../../../engine/snapshot.ts';
import { atlasFromBaked, type BakedAtlas, type BakedLight } from '../../bounce/baked.ts';
import { bakedAtlas, bakeResult, bounce, isBaking } from '../../bounce/feature.ts';
import { requestDevice } from '../../core/device/request.ts';
import type { Feature } from '../../core/graph/feature.ts';
import type { FrameHooks } from '../../core/graph/graph.ts';
import { everythingShown, type Shown } from '../../core/graph/input.ts';
import { makeView, type View } from '../../core/view.ts';
import { pixelsUpTo, viewportIn } from '../../core/viewport.ts';
import { canvasTarget, finishedPicture, shownSize } from '../../post/feature.ts';
import { sensorReading, sensorRequest, sensors } from '../../sensors/feature.ts';
import { resolveSettings, type Settings, type SettingsInput } from '../../settings.ts';
import { RenderSession } from '../session.ts';
import type { Diagnostics, Preparation, RenderOptions } from '../types.ts';
import { FrameQueue } from './frame-queue.ts';
import type { CaptureOptions, Outputs, Picture, ProbeOptions, Renderer, RendererOptions } from './types.ts';

const seenField = field.optional(field.boolean());
const captureFields = {
  output: field.choice(['color', 'hdr', 'depth', 'id', 'normal'], { default: 'color' }),
  sees: field.object({ water: seenField, glass: seenField, smoke: seenField }, { default: {} }),
};
const probeFields = { width: field.integer({ default: 1024, min: 8, max: 4096 }), sees: captureFields.sees };

const ownSize = { supersampling: 1, resolutionScale: 1 };
/** A sensor view needs no light, and needs smoke at every pixel. */
const sensorSettings = { shadows: false, ambientOcclusion: false, volumeDownsample: 1, ...ownSize };
/** The most that a pixel takes in any one buffer that every picture needs. */
const bytesPerPixel = 4;
const errorKinds = ['validation', 'out-of-memory'] as const;

/** All that decides one picture. */
interface PictureRequest {
  readonly snapshot: Snapshot;
  readonly view: View;
  /** The size that it is shown at. */
  readonly size: readonly number[];
  readonly settings: Settings;
  readonly shown: Shown;
}

/** Draws whole pictures: solids, sky and post effects as well as explosions and water. */
class StageRenderer implements Renderer {
  readonly #queue: FrameQueue;
  #size = { width: 0, height: 0 };
  #baked: BakedAtlas | undefined;
  #isDisposed = false;

  constructor(
    readonly device: GPUDevice,
    private readonly ownsDevice: boolean,
    private readonly canvas: RendererOptions['canvas'],
    private readonly context: GPUCanvasContext | undefined,
    private readonly session: RenderSession,
    public settings: Settings,
  ) {
    this.#queue = new FrameQueue(device.queue, (error) => session.track(Promise.reject(error)));
  }

  get width(): number {
    return (this.canvas ?? this.#size).width;
  }

  get height(): number {
    return (this.canvas ?? this.#size).height;
  }

  get busy(): boolean {
    return this.#queue.isFull;
  }

  get diagnostics(): Diagnostics {
    return this.session.diagnostics;
  }

  prepare(...items: Preparation[]): Promise<void> {
    return this.session.prepare(items.length > 0 ? items : undefined, this.settings);
  }

  render(snapshot: Snapshot, camera: Camera, { viewport }: RenderOptions = {}): void {
    const { session } = this;
    session.reportFailure();
    const { x, y, width, height } = viewportIn(this, viewport);
    const request = this.#request(snapshot, camera, [width, height], this.settings);
    const [canvasWidth, canvasHeight] = [this.width, this.height];
    const isPrepared = (): boolean =>
      session.isPreparedFor(session.read(snapshot, request.settings), () => this.#queue.release());
    if (width === 0 || height === 0) return;
    this.#queue.add({
      isPrepared,
      draw: () => {
        // A held frame no longer fits a canvas that has been resized since.
        if (this.width !== canvasWidth || this.height !== canvasHeight) return;
        const view = this.context?.getCurrentTexture().createView({ label: 'canvas' });
        this.#draw(request, {
          before: (frame) => view && frame.set(canvasTarget, { view, corner: [x, y] }),
          // With no canvas nothing reads the picture, and the graph would leave all its passes out.
          after: (frame) => !view && frame.keep(frame.get(finishedPicture)),
        });
      },
    });
  }

  async capture<Output extends keyof Outputs = 'color'>(
    snapshot: Snapshot,
    camera: Camera,
    options: CaptureOptions<Output> = {},
  ): Promise<Picture<Outputs[Output]>> {
    const parsed = parseFields(captureFields, options, ['options']);
    const { width, height } = this;
    return { width, height, data: (await this.#capture(snapshot, camera, [width, height], parsed)) as Outputs[Output] };
  }

  async captureProbe(snapshot: Snapshot, position: readonly number[], options: ProbeOptions = {}): Promise<Panorama> {
    const { width, sees } = parseFields(probeFields, options, ['options']);
    const point = parseField(cameraFields.position, position, ['position']) as vec3.Vec3;
    const { capturePanorama } = await import('../../panorama/panorama.ts');
    const draw = (camera: Camera, side: number): Promise<Float32Array> =>
      this.#capture(snapshot, camera, [side, side], { output: 'hdr', sees }) as Promise<Float32Array>;
    return capturePanorama(point, width, draw);
  }

  async #capture(
    snapshot: Snapshot,
    camera: Camera,
    [width, height]: readonly number[],
    { output, sees }: Values<typeof captureFields>,
  ): Promise<Outputs[keyof Outputs]> {
    const isPicture = output === 'color' || output === 'hdr';
    const overrides = output === 'color' ? {} : isPicture ? ownSize : sensorSettings;
    const glass = sees.glass === false ? 'hidden' : isPicture ? 'blended' : 'solid';
    const shown: Shown = { glass, smoke: sees.smoke ?? isPicture, water: sees.water ?? true };
    const request = this.#request(snapshot, camera, [width, height], { ...this.settings, ...overrides }, shown);
    if (width === 0 || height === 0) {
      const Empty = output === 'color' ? Uint8Array : output === 'id' ? Uint32Array : Float32Array;
      return new Empty(0);
    }
    return this.#drawAndRead<Outputs[keyof Outputs]>(request, output === 'color' ? [] : [sensors], {
      before: (frame) => output !== 'color' && frame.set(sensorRequest, output),
      after(frame) {
        if (output !== 'color') return frame.get(sensorReading);
        const read = frame.readBack(frame.get(finishedPicture), 4);
        return async () => new Uint8Array(await read());
      },
    });
  }

  async bakeLight(snapshot: Snapshot): Promise<BakedLight> {
    const request = this.#request(snapshot, { position: [0, 0, 0] }, [1, 1], { ...this.settings, ...sensorSettings });
    return this.#drawAndRead(request, [bounce], {
      before: (frame) => frame.set(isBaking, true),
      after: (frame) => frame.get(bakeResult),
    });
  }

  useBakedLight(light: BakedLight | undefined): void {
    this.session.requireLive();
    this.#baked = light === undefined ? undefined : atlasFromBaked(light);
  }

  async finish(): Promise<void> {
    // The first wait may be for a feature that a held frame needs.
    if (this.#queue.isHolding) await this.session.finish();
    this.#queue.release(true);
    await this.session.finish();
  }

  resize(width: number, height: number): void {
    const size = this.#parseSize(width, height);
    if (size.width === this.width && size.height === this.height) return;
    Object.assign(this.canvas ?? this.#size, size);
    this.#queue.isBlank = true;
    this.session.graph.resources.pool.clear();
  }

  configure(settings: SettingsInput): void {
    this.settings = resolveSettings(settings, this.settings);
  }

  dispose(): void {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    this.#queue.clear();
    this.context?.unconfigure();
    this.session.dispose('the renderer has been disposed');
    if (this.ownsDevice) this.device.destroy();
  }

  #parseSize(width: number, height: number): { width: number; height: number } {
    const side = pixelsUpTo(this.device.limits.maxTextureDimension2D);
    return parseFields({ width: side, height: side }, { width, height }, []);
  }

  /** The setting `supersampling`, or as much of it as the device has room for. */
  #supersampling(wanted: number, [width, height]: readonly number[]): number {
    const { maxTextureDimension2D, maxStorageBufferBindingSize } = this.device.limits;
    const room = Math.min(
      maxTextureDimension2D / Math.max(width, height),
      Math.sqrt(maxStorageBufferBindingSize / (bytesPerPixel * width * height)),
    );
    return Math.max(Math.min(wanted, Math.floor(room)), 1);
  }

  #request(
    snapshot: Snapshot,
    camera: Camera,
    size: number[],
    settings: Settings,
    shown = everythingShown,
  ): PictureRequest {
    this.session.read(snapshot, settings);
    // A page may size its canvas without `resize`, and a frame that WebGPU refuses would leave the caches unfilled.
    this.#parseSize(this.width, this.height);
    const factor =
      settings.supersampling > 1 ? this.#supersampling(settings.supersampling, size) : settings.resolutionScale;
    const [width, height] = size.map((pixels) => Math.ceil(Math.max(pixels, 1) * factor));
    const view = makeView(camera, width, height);
    return { snapshot, view, size, settings, shown };
  }

  #draw<Result>(
    { snapshot, view, size, settings, shown }: PictureRequest,
    { before, after }: FrameHooks<Result>,
  ): Result {
    const { device, session } = this;
    const input = { ...session.read(snapshot, settings), view, shown };
    for (const kind of errorKinds) device.pushErrorScope(kind);
    try {
      return session.graph.run(input, {
        before: (frame) => {
          frame.set(shownSize, size);
          frame.set(bakedAtlas, this.#baked);
          before?.(frame);
        },
        after,
      });
    } finally {
      const errors = Promise.all(errorKinds.map(() => device.popErrorScope().catch(() => null)));
      session.track(
        errors.then((found) => {
          const error = found.find(Boolean);
          if (error) throw new Error(`WebGPU refused a frame: ${error.message}`);
        }),
      );
    }
  }

  /** Draws a frame whose `after` gives a call that reads something back, once the features that it needs are loaded. */
  async #drawAndRead<Data>(
    request: PictureRequest,
    features: readonly Feature[],
    hooks: FrameHooks<(() => Promise<Data>) | undefined>,
  ): Promise<Data> {
    const { graph } = this.session;
    const missing = graph.missing(this.session.read(request.snapshot, request.settings), features);
    if (missing.length > 0) await graph.load(missing);
    const read = this.#draw(request, hooks) as () => Promise<Data>;
    await this.session.finish();
    return read();
  }
}

/** Unless `prepare` is given, it resolves with every pipeline built, so that no later frame waits for one. */
export async function createRenderer(options: RendererOptions = {}): Promise<Renderer> {
  const {
    canvas,
    device: shared,
    gpu = globalThis.navigator?.gpu,
    rasterizer,
    prepare,
    passes,
    width = canvas?.width ?? 1280,
    height = canvas?.height ?? 720,
    ...given
  } = options;
  const settings = resolveSettings(given);
  const device = shared ?? (await requestDevice(gpu));
  let renderer: StageRenderer | undefined;
  try {
    const context = (canvas?.getContext('webgpu') as GPUCanvasContext | null) ?? undefined;
    if (canvas && !context) throw new RepriseError('the canvas already has a context of another kind');
    const canvasFormat = context && (gpu?.getPreferredCanvasFormat() ?? 'rgba8unorm');
    const session = new RenderSession({ kind: 'stage', device, canvasFormat, options: { rasterizer } }, passes);
    renderer = new StageRenderer(device, !shared, canvas, context, session, settings);
    if (canvasFormat) context?.configure({ device, format: canvasFormat });
    renderer.resize(width, height);
    await session.prepare(prepare, settings);
    return renderer;
  } catch (error) {
    if (renderer) renderer.dispose();
    else if (!shared) device.destroy();
    throw error;
  }
}
