import { type Camera, math, type Snapshot } from 'reprise';
import { createRenderer, type Renderer, waterQualities } from 'reprise/gpu';

/** Milliseconds of GPU time that a frame should take, and the bounds on its pixels. */
const [frameBudget, fewestPixels, mostPixels] = [14, 320 * 180, 1920 * 1080];

/** A canvas that is drawn with as many pixels as the GPU can afford. */
export class Screen {
  #pixels: number;
  #frames = 0;

  private constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly renderer: Renderer,
  ) {
    const { software } = renderer.diagnostics;
    if (software) renderer.configure({ shadowResolution: 512, marchSteps: 16, ...waterQualities.fast });
    this.#pixels = software ? fewestPixels : mostPixels;
  }

  static async open(canvas: HTMLCanvasElement): Promise<Screen> {
    return new Screen(canvas, await createRenderer({ canvas }));
  }

  /** In the page's pixels. */
  get size(): [number, number] {
    return [this.canvas.clientWidth || 1, this.canvas.clientHeight || 1];
  }

  draw(snapshot: Snapshot, camera: Camera): void {
    const { renderer, size } = this;
    if (++this.#frames % 30 === 0) this.#adapt();
    const scale = Math.min(Math.sqrt(this.#pixels / (size[0] * size[1])), devicePixelRatio);
    const [width, height] = size.map((side) => Math.max(Math.round(side * scale), 1));
    if (width !== renderer.width || height !== renderer.height) renderer.resize(width, height);
    renderer.render(snapshot, camera);
  }

  /** It moves in large steps, since a new size costs new textures. */
  #adapt(): void {
    const { gpuTime, software } = this.renderer.diagnostics;
    if (gpuTime === 0 || software) return;
    const change = gpuTime > 1.3 * frameBudget ? 0.7 : gpuTime < 0.6 * frameBudget ? 1.4 : 1;
    this.#pixels = math.clamp(this.#pixels * change, fewestPixels * 4, mostPixels);
  }
}
