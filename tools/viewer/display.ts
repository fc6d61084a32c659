import type { Camera, Snapshot } from 'reprise';
import type { Renderer, SettingsInput } from 'reprise/gpu';
import { element, setText } from './page.ts';
import { ResolutionGovernor } from './resolution.ts';

/** Milliseconds without a change before a picture is drawn again, sharper. */
const settlingTime = 400;
/** Milliseconds between changes of the frame time on the page, so that it can be read. */
const readoutInterval = 250;
/** Pixels; the least that the longer side is lowered to. */
const smallestSide = 160;
/** What costs a software adapter most, whatever the resolution. */
const softwareSettings: SettingsInput = { shadowResolution: 512, marchSteps: 16 };

/** Draws on the canvas when the picture has changed, one frame at a time, at a size that the adapter keeps up with. */
export class Display {
  /** The share of the full width and height to draw; 0 adapts. */
  fixedScale = 0;
  readonly #governor: ResolutionGovernor;
  #isDrawing = false;
  #drawn: { snapshot?: Snapshot; view?: string; scale: number; time: number } = { scale: 0, time: 0 };
  #readoutTime = -Infinity;

  constructor(
    readonly renderer: Renderer,
    private readonly canvas: HTMLCanvasElement,
  ) {
    const { software } = renderer.diagnostics;
    this.#governor = new ResolutionGovernor(software);
    if (software) renderer.configure(softwareSettings);
  }

  get isDrawing(): boolean {
    return this.#isDrawing;
  }

  /** Call on every animation frame. */
  async show(snapshot: Snapshot, camera: Camera): Promise<void> {
    if (this.#isDrawing) return;
    const { renderer, canvas, fixedScale } = this;
    const size = [canvas.clientWidth, canvas.clientHeight].map((side) => side * devicePixelRatio);
    const view = JSON.stringify([camera, size, fixedScale, renderer.settings]);
    const time = performance.now();
    const hasChanged = snapshot !== this.#drawn.snapshot || view !== this.#drawn.view;
    const scale = fixedScale || (hasChanged ? this.#governor.scale : this.#governor.stillScale);
    const sharpens = scale > this.#drawn.scale && time - this.#drawn.time > settlingTime;
    canvas.ariaBusy = `${hasChanged || scale > this.#drawn.scale}`;
    if (!hasChanged && !sharpens) return;

    this.#isDrawing = true;
    this.#resize(size, scale);
    renderer.render(snapshot, camera);
    await renderer.finish();
    const finished = performance.now();
    this.#isDrawing = false;
    this.#drawn = { snapshot, view, scale, time: finished };
    const cost = renderer.diagnostics.gpuTime || finished - time;
    if (hasChanged && !fixedScale) this.#governor.record(cost);
    if (sharpens || finished - this.#readoutTime > readoutInterval) this.#showReadout(cost, finished);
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
