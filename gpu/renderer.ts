import type { Camera } from '../components/camera.ts';
import { RepriseError } from '../engine/error.ts';
import { field } from '../engine/fields/field.ts';
import { parseFields } from '../engine/fields/parse.ts';
import type { Snapshot } from '../engine/snapshot.ts';
import { readSnapshot } from '../engine/snapshot-reader.ts';
import type { BakedLight } from './bounce/baked.ts';
import type { Shot } from './common/shot.ts';
import { makeView } from './common/view.ts';
import { pixelsUpTo, viewportIn } from './common/viewport.ts';
import { Frame } from './device/frame.ts';
import { Pipelines, type Rasterizer } from './device/pipelines.ts';
import { readBack } from './device/read-back.ts';
import { describeAdapter, rasterizerFor, requestDevice } from './device/request.ts';
import { Passes, type Seeing } from './passes.ts';
import { Post, pictureFormat } from './post/post.ts';
import { Sensors } from './sensors/sensors.ts';
import { resolveSettings, type Settings, type SettingsInput } from './settings.ts';
import { Supersampling } from './supersampling/supersampling.ts';
import type {
  CaptureOptions,
  Diagnostics,
  Outputs,
  Picture,
  Renderer,
  RendererOptions,
  RenderOptions,
} from './types.ts';

const startFields = { rasterizer: field.choice(['auto', 'hardware', 'compute'], { default: 'auto' }) };
const sight = field.optional(field.boolean());
const captureFields = {
  output: field.choice(['color', 'hdr', 'depth', 'id', 'normal'], { default: 'color' }),
  sees: field.object({ water: sight, glass: sight, smoke: sight }, { default: {} }),
};

/** A sensor view needs no light. */
const sensorSettings = {
  shadows: false,
  ambientOcclusion: false,
  volumeDownsample: 1,
  supersampling: 1,
  waterScreenSpaceReflections: false,
};

class StageRenderer implements Renderer {
  readonly #pipelines: Pipelines;
  readonly #frame: Frame;
  readonly #passes: Passes;
  readonly #post: Post;
  readonly #supersampling: Supersampling;
  readonly #sensors: Sensors;
  #size = { width: 0, height: 0 };
  #checked: Promise<unknown> = Promise.resolve();
  #failure: Error | undefined;
  #disposed = false;

  constructor(
    readonly device: GPUDevice,
    private readonly ownsDevice: boolean,
    private readonly canvas: RendererOptions['canvas'],
    private readonly context: GPUCanvasContext | undefined,
    public settings: Settings,
    rasterizer: Rasterizer | 'auto',
  ) {
    this.#pipelines = new Pipelines(device, rasterizer === 'auto' ? rasterizerFor(device) : rasterizer);
    this.#frame = new Frame(device);
    this.#passes = new Passes(this.#pipelines, this.#frame);
    this.#post = new Post(this.#pipelines, this.#frame);
    this.#supersampling = new Supersampling(this.#pipelines, this.#frame);
    this.#sensors = new Sensors(this.#pipelines, this.#frame);
    context?.configure({
      device,
      format: pictureFormat,
      usage: GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT,
    });
  }

  get width(): number {
    return (this.canvas ?? this.#size).width;
  }

  get height(): number {
    return (this.canvas ?? this.#size).height;
  }

  get diagnostics(): Diagnostics {
    const passes = this.#frame.timer.times;
    const gpuTime = Object.values(passes).reduce((sum, time) => sum + time, 0);
    return {
      ...describeAdapter(this.device),
      passes,
      gpuTime,
      pipelines: this.#pipelines.count,
      counts: this.#frame.counts,
      water: this.#passes.effects.water.diagnostics,
    };
  }

  async start(): Promise<void> {
    await this.#pipelines.ready();
    this.#passes.start();
  }

  render(snapshot: Snapshot, camera: Camera, { viewport }: RenderOptions = {}): void {
    const { x, y, width, height } = viewportIn(this, viewport);
    const shot = this.#shot(snapshot, camera, width, height, this.settings);
    if (width === 0 || height === 0) return;
    this.#submit(() => {
      const picture = this.#picture(shot, { glass: 'blended', smoke: true, water: true }, width, height);
      const texture = this.context?.getCurrentTexture();
      if (texture)
        this.#frame.encoder.copyTextureToTexture({ texture: picture }, { texture, origin: [x, y] }, [width, height]);
    });
  }

  async capture<Output extends keyof Outputs = 'color'>(
    snapshot: Snapshot,
    camera: Camera,
    options: CaptureOptions<Output> = {},
  ): Promise<Picture<Outputs[Output]>> {
    const { output, sees } = parseFields(captureFields, options, ['options']);
    const { width, height } = this;
    const isPicture = output === 'color' || output === 'hdr';
    const overrides = output === 'color' ? {} : isPicture ? { supersampling: 1 } : sensorSettings;
    const shot = this.#shot(snapshot, camera, width, height, { ...this.settings, ...overrides });
    if (width === 0 || height === 0) {
      const Empty = output === 'color' ? Uint8Array : output === 'id' ? Uint32Array : Float32Array;
      return { width, height, data: new Empty(0) as Outputs[Output] };
    }
    const read = this.#submit((): (() => Promise<Outputs[keyof Outputs]>) => {
      const glass = sees.glass === false ? 'hidden' : isPicture ? 'blended' : 'solid';
      const seeing: Seeing = { glass, smoke: sees.smoke ?? isPicture, water: sees.water ?? true };
      if (output !== 'color') return this.#sensors.read(shot, output, this.#passes.draw(shot, seeing));
      const bytes = readBack(this.#frame, this.#picture(shot, seeing, width, height), 4);
      return async () => new Uint8Array(await bytes());
    });
    await this.finish();
    return { width, height, data: (await read()) as Outputs[Output] };
  }

  async bakeLight(snapshot: Snapshot): Promise<BakedLight> {
    // Baking may replace the world field, so no pass before it may show that.
    const settings: Settings = { ...this.settings, ...sensorSettings, indirectLight: 'off', indirectView: 'picture' };
    const shot = this.#shot(snapshot, { position: [0, 0, 0] }, 1, 1, settings);
    const read = this.#submit(() => {
      this.#passes.draw(shot, { glass: 'hidden', smoke: false, water: false });
      return this.#passes.bounce.bake(shot);
    });
    await this.finish();
    return read();
  }

  useBakedLight(light: BakedLight | undefined): void {
    this.#requireLive();
    this.#passes.bounce.use(light);
  }

  async finish(): Promise<void> {
    await Promise.all([this.device.queue.onSubmittedWorkDone(), this.#frame.timer.reading, this.#checked]);
    const failure = this.#failure;
    this.#failure = undefined;
    if (failure) throw failure;
  }

  resize(width: number, height: number): void {
    const size = this.#parseSize(width, height);
    if (size.width === this.width && size.height === this.height) return;
    Object.assign(this.canvas ?? this.#size, size);
    this.#frame.scratch.clear();
  }

  configure(settings: SettingsInput): void {
    this.settings = resolveSettings(settings, this.settings);
  }

  dispose(): void {
    if (this.#disposed) return;
    this.#disposed = true;
    this.context?.unconfigure();
    this.#passes.dispose();
    this.#frame.dispose();
    if (this.ownsDevice) this.device.destroy();
  }

  #requireLive(): void {
    if (this.#disposed) throw new RepriseError('the renderer has been disposed');
  }

  #parseSize(width: number, height: number): { width: number; height: number } {
    const side = pixelsUpTo(this.device.limits.maxTextureDimension2D);
    return parseFields({ width: side, height: side }, { width, height }, []);
  }

  #picture(shot: Shot, seeing: Seeing, width: number, height: number): GPUTexture {
    const developed = this.#post.develop(shot, this.#passes.draw(shot, seeing).radiance);
    return this.#supersampling.shrink(developed, width, height);
  }

  #shot(snapshot: Snapshot, camera: Camera, width: number, height: number, settings: Settings): Shot {
    this.#requireLive();
    // A page may size its canvas without `resize`, and a frame that WebGPU refuses would leave the caches unfilled.
    this.#parseSize(this.width, this.height);
    const factor = this.#supersampling.factorFor(settings.supersampling, width, height);
    return {
      snapshot,
      reader: readSnapshot(snapshot),
      view: makeView(camera, Math.max(width, 1) * factor, Math.max(height, 1) * factor),
      settings,
    };
  }

  /** What was recorded is submitted even if recording fails, since caches count on their passes having run. */
  #submit<Result>(record: () => Result): Result {
    const scopes = ['validation', 'out-of-memory'] as const;
    for (const scope of scopes) this.device.pushErrorScope(scope);
    this.#frame.counts = {};
    try {
      return record();
    } finally {
      this.#frame.submit();
      const errors = Promise.all(scopes.map(() => this.device.popErrorScope().catch(() => null)));
      this.#checked = Promise.all([errors, this.#checked]).then(([found]) => {
        const error = found.find(Boolean);
        if (error) this.#failure ??= new Error(`WebGPU refused a frame: ${error.message}`);
      });
    }
  }
}

/** Resolves with every pipeline built, so that no later frame stalls to compile one. */
export async function createRenderer(options: RendererOptions = {}): Promise<Renderer> {
  const {
    canvas,
    device,
    gpu,
    rasterizer,
    width = canvas?.width ?? 1280,
    height = canvas?.height ?? 720,
    ...given
  } = options;
  const settings = resolveSettings(given);
  const chosen = parseFields(startFields, { rasterizer }, ['options']).rasterizer;
  const used = device ?? (await requestDevice(gpu));
  const context = (canvas?.getContext('webgpu') as GPUCanvasContext | null) ?? undefined;
  if (canvas && !context) {
    if (!device) used.destroy();
    throw new RepriseError('the canvas already has a context of another kind');
  }
  const renderer = new StageRenderer(used, !device, canvas, context, settings, chosen);
  try {
    renderer.resize(width, height);
    await renderer.start();
  } catch (error) {
    renderer.dispose();
    throw error;
  }
  return renderer;
}
