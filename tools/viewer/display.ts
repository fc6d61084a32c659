import { type Camera, readSnapshot, type Snapshot } from 'reprise';
import { createRenderer, type Picture, type Renderer, type SettingsInput, waterQualities } from 'reprise/gpu';
import { element, setText, showFailure, showHint } from './page.ts';
import { ResolutionGovernor } from './resolution.ts';

/** Milliseconds without a change before a picture is drawn again, sharper. */
const settlingTime = 400;
/** Milliseconds between changes of the frame time on the page, so that it can be read. */
const readoutInterval = 250;
/** A GPU that takes fewer milliseconds than this for a frame may have this many frames to finish. */
const [fastFrame, mostInFlight] = [12, 3];
/** Pixels; the least that the longer side is lowered to. */
const smallestSide = 160;
/** What costs a software adapter most, whatever the resolution. */
const softwareSettings: SettingsInput = { shadowResolution: 512, marchSteps: 16, ...waterQualities.fast };
/** A GPU that is lost this many times within this many milliseconds is given up on. */
const [mostLosses, lossWindow] = [4, 60_000];

const hasProbes = (snapshot: Snapshot): boolean => readSnapshot(snapshot).query('probeGrid').length > 0;

/** On a software adapter, building every pipeline at the start would take a minute, so each is built when it is needed. */
export async function openRenderer(canvas: HTMLCanvasElement): Promise<Renderer> {
  const adapter = await navigator.gpu.requestAdapter();
  return createRenderer({ canvas, prepare: adapter?.info.isFallbackAdapter ? [] : undefined });
}

/** Draws on the canvas when the picture has changed and the GPU has room, at a size that the adapter keeps up with. */
export class Display {
  /** The share of the full width and height to draw; 0 adapts. */
  fixedScale = 0;
  readonly #governor: ResolutionGovernor;
  #drawn: { snapshot?: Snapshot; view?: string; scale: number } = { scale: 0 };
  /** How many frames the GPU has yet to finish, and when it last finished one. */
  #inFlight = 0;
  #finishTime = 0;
  /** Milliseconds that the last frame took. */
  #lastCost = Infinity;
  #isBaking = false;
  #isLent = false;
  #readoutTime = -Infinity;

  #renderer: Renderer;
  #isLost = false;
  /** The renderer, if it holds light baked for the open scene. */
  #bakedIn: Renderer | undefined;
  #lossTimes: number[] = [];

  constructor(
    renderer: Renderer,
    private readonly canvas: HTMLCanvasElement,
  ) {
    const { software } = renderer.diagnostics;
    this.#renderer = renderer;
    this.#governor = new ResolutionGovernor(software);
    if (software) renderer.configure(softwareSettings);
    this.#watchDevice();
  }

  /** Another takes its place, with its settings, if the GPU is lost. */
  get renderer(): Renderer {
    return this.#renderer;
  }

  /** Call this on every animation frame, without waiting for it. It resolves when the GPU has finished the frame. */
  async show(snapshot: Snapshot, camera: Camera): Promise<void> {
    if (this.#isBaking || this.#isLost || this.#isLent) return;
    const { renderer, canvas, fixedScale } = this;
    const size = this.#fullSize;
    const view = JSON.stringify([camera, size, fixedScale, renderer.settings]);
    const time = performance.now();
    // Amortised light is the one thing that changes from frame to frame by itself.
    const isSolving = renderer.settings.indirectLight === 'amortized' && hasProbes(snapshot);
    const hasChanged = isSolving || snapshot !== this.#drawn.snapshot || view !== this.#drawn.view;
    const scale = fixedScale || (hasChanged ? this.#governor.scale : this.#governor.stillScale);
    const isIdle = this.#inFlight === 0;
    const sharpens = scale > this.#drawn.scale && isIdle && time - this.#finishTime > settlingTime;
    canvas.ariaBusy = `${hasChanged || scale > this.#drawn.scale || !isIdle}`;
    // A browser reports a finished frame late. On a fast GPU, one more waits its turn, so that none is left out for that.
    const mayWait = this.#lastCost < fastFrame && this.#inFlight < mostInFlight;
    if ((!hasChanged && !sharpens) || (renderer.busy && !mayWait)) return;

    this.#drawn = { snapshot, view, scale };
    this.#inFlight++;
    try {
      await this.#bake(snapshot);
      this.#resize(size, scale);
      renderer.render(snapshot, camera);
      await renderer.finish();
    } catch (error) {
      if (this.#isLost || renderer !== this.#renderer) return;
      // It would fail again, so it is not tried until something changes.
      this.#drawn = { snapshot, view, scale: Infinity };
      throw error;
    } finally {
      this.#inFlight--;
    }
    if (this.#isLost || renderer !== this.#renderer) return;
    const finished = performance.now();
    // Where the GPU cannot time itself, a frame is taken to begin when the one before it ends.
    const cost = renderer.diagnostics.gpuTime || finished - Math.max(time, this.#finishTime);
    [this.#finishTime, this.#lastCost] = [finished, cost];
    if (hasChanged && !fixedScale && scale === this.#governor.scale) this.#governor.record(cost);
    if (sharpens || finished - this.#readoutTime > readoutInterval) this.#showReadout(cost, finished);
  }

  forgetScene(): void {
    this.#bakedIn = undefined;
  }

  /** The entity that shows at a point, given as shares of the width and the height; 0 for the sky. */
  async pick(snapshot: Snapshot, camera: Camera, [across, down]: readonly number[]): Promise<number> {
    const { width, height, data } = await this.renderer.capture(snapshot, camera, {
      output: 'id',
      sees: { smoke: true },
    });
    return data[Math.floor(down * height) * width + Math.floor(across * width)] ?? 0;
  }

  /** The picture at the screen's own resolution, unless the user has fixed another. */
  still(snapshot: Snapshot, camera: Camera): Promise<Picture<Uint8Array>> {
    const scale = this.fixedScale || 1;
    this.#resize(this.#fullSize, scale);
    // Resizing has cleared the canvas.
    this.renderer.render(snapshot, camera);
    this.#drawn = { ...this.#drawn, scale };
    return this.renderer.capture(snapshot, camera);
  }

  /** Lends the renderer to `work` at a size, and draws nothing meanwhile. */
  async atSize<Result>(width: number, height: number, work: () => Promise<Result>): Promise<Result> {
    this.#isLent = true;
    try {
      this.renderer.resize(width, height);
      return await work();
    } finally {
      this.#isLent = false;
      this.#drawn = { scale: 0 };
    }
  }

  get #fullSize(): number[] {
    return [this.canvas.clientWidth, this.canvas.clientHeight].map((side) => side * devicePixelRatio);
  }

  /** Choosing baked light bakes the moment that is showing. */
  async #bake(snapshot: Snapshot): Promise<void> {
    const { renderer } = this;
    const wasBaked = this.#bakedIn === renderer;
    this.#bakedIn = renderer.settings.indirectLight === 'baked' ? renderer : undefined;
    if (!this.#bakedIn || wasBaked) return;
    this.#isBaking = true;
    try {
      renderer.useBakedLight(hasProbes(snapshot) ? await renderer.bakeLight(snapshot) : undefined);
    } finally {
      this.#isBaking = false;
    }
  }

  async #watchDevice(): Promise<void> {
    const { message } = await this.#renderer.device.lost;
    const now = performance.now();
    this.#isLost = true;
    this.canvas.ariaBusy = 'true';
    this.#lossTimes = [...this.#lossTimes.filter((time) => now - time < lossWindow), now];
    showHint('The GPU was lost. Starting it again…');
    try {
      this.#renderer.dispose();
      if (this.#lossTimes.length >= mostLosses)
        throw new Error(`It was lost ${mostLosses} times in a minute. ${message}`);
      const renderer = await openRenderer(this.canvas);
      renderer.configure(this.#renderer.settings);
      this.#renderer = renderer;
    } catch (error) {
      return showFailure('The GPU did not come back. Save your work, and reload the page', error);
    }
    this.#isLost = false;
    this.#drawn = { scale: 0 };
    showHint('The GPU was lost, and has been started again.');
    this.#watchDevice();
  }

  #resize(size: readonly number[], scale: number): void {
    const { renderer } = this;
    const longest = Math.max(...size, 1);
    const least = Math.min(smallestSide / longest, 1);
    const share = Math.min(Math.max(scale, least), renderer.device.limits.maxTextureDimension2D / longest);
    const [width, height] = size.map((side) => Math.round(side * share));
    if (width !== renderer.width || height !== renderer.height) renderer.resize(width, height);
  }

  #showReadout(cost: number, time: number): void {
    const { width, height, diagnostics } = this.renderer;
    const readout = element('frame-time');
    const passes = Object.entries(diagnostics.passes).map(([name, pass]) => `${name}: ${pass.toFixed(2)} ms`);
    setText(readout, `${cost.toFixed(cost < 100 ? 1 : 0)} ms · ${width}\u00a0×\u00a0${height}`);
    readout.title = [diagnostics.adapter, ...passes].join('\n');
    this.#readoutTime = time;
  }
}
