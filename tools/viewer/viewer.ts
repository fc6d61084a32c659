import { RepriseError } from 'reprise';
import { cameraRay, type Renderer } from 'reprise/gpu';
import { ActionBar } from './action-bar.ts';
import { Display } from './display.ts';
import { watchGestures } from './gestures.ts';
import { element, releaseFocusAfterClicks, setOptions, showFailure, showHint, showMessage } from './page.ts';
import { Playback } from './playback.ts';
import { fetchScene } from './scenes.ts';
import { buildSettingsPanel } from './settings-panel.ts';
import { Transport } from './transport.ts';
import { Viewpoint } from './viewpoint.ts';

/** Milliseconds of an animation frame that simulation may take. */
const simulationSlice = 30;

/** The page's parts, joined to whichever scene is open. */
export class Viewer {
  readonly #display: Display;
  readonly #transport = new Transport();
  readonly #actionBar = new ActionBar();
  readonly #cameras = element<HTMLSelectElement>('camera');
  #open: { readonly playback: Playback; readonly viewpoint: Viewpoint } | undefined;
  /** Counts the scenes asked for, so that a slow one cannot replace a later one. */
  #requests = 0;
  #lastFrame = 0;

  constructor(
    renderer: Renderer,
    private readonly canvas: HTMLCanvasElement,
  ) {
    this.#display = new Display(renderer, canvas);
    buildSettingsPanel(this.#display);
    watchGestures(
      canvas,
      () => this.#open?.viewpoint.takeHold(this.#open.playback.snapshot),
      (x, y) => this.#click(x, y),
    );
    this.#cameras.addEventListener('change', () => this.#open?.viewpoint.reset(this.#cameras.value));
    element('reset-view').addEventListener('click', () => this.#open?.viewpoint.reset());
    addEventListener('keydown', (event) => this.#key(event));
    releaseFocusAfterClicks();
    requestAnimationFrame((time) => this.#frame(time));
  }

  async open(name: string): Promise<void> {
    const request = ++this.#requests;
    this.#open?.playback.world.dispose();
    this.#close();
    showMessage('Loading', name);
    try {
      const { world, scene } = await fetchScene(name);
      if (request !== this.#requests) return world.dispose();
      const playback = new Playback(world, scene);
      const viewpoint = new Viewpoint(world, scene, this.canvas.clientWidth / this.canvas.clientHeight || 1);
      playback.playing = !matchMedia('(prefers-reduced-motion: reduce)').matches;
      this.#open = { playback, viewpoint };
      this.#transport.attach(playback);
      setOptions(
        this.#cameras,
        viewpoint.cameraNames.map((camera) => [camera, camera]),
      );
      this.#cameras.hidden = viewpoint.cameraNames.length < 2;
      document.body.classList.add('ready');
      showMessage();
    } catch (error) {
      if (request === this.#requests) showFailure('This scene did not load', error);
    }
  }

  #close(): void {
    this.#open = undefined;
    this.#cameras.hidden = true;
    document.body.classList.remove('ready');
  }

  #frame(time: number): void {
    requestAnimationFrame((next) => this.#frame(next));
    const elapsed = (time - this.#lastFrame) / 1000;
    this.#lastFrame = time;
    if (!this.#open) return;
    const { playback, viewpoint } = this.#open;
    const deadline = performance.now() + simulationSlice;
    try {
      playback.update(elapsed, () => performance.now() < deadline);
    } catch (error) {
      playback.stopAt(playback.world.tick);
      showHint(`The simulation stopped: ${(error as Error).message}`);
    }
    this.#transport.refresh();
    if (this.#display.isDrawing) return;
    this.#display.show(playback.snapshot, viewpoint.cameraAt(playback.snapshot)).catch((error) => {
      this.#close();
      showFailure('Drawing failed', error);
    });
  }

  #click(x: number, y: number): void {
    if (!this.#open) return;
    const { playback, viewpoint } = this.#open;
    const { clientWidth, clientHeight } = this.canvas;
    try {
      const ray = cameraRay(viewpoint.cameraAt(playback.snapshot), clientWidth, clientHeight, x, y);
      const entity = this.#actionBar.make(playback.world, ray);
      if (entity) playback.spawn(entity);
      if (!entity) showHint('There is only sky there. Click on the ground or on an object.');
      else if (!playback.playing) showHint('Placed. Play to see what comes of it.');
    } catch (error) {
      if (!(error instanceof RepriseError)) throw error;
      showHint(error.message);
    }
  }

  #key(event: KeyboardEvent): void {
    const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
    const target = event.target as Element;
    const isTaken = target.closest('select, #settings') || (key === ' ' && target.closest('button'));
    if (isTaken || ((ctrlKey || metaKey || altKey) && !'[]'.includes(key))) return;
    if (this.#transport.press(key, shiftKey)) event.preventDefault();
    else if (key.toLowerCase() === 'r') this.#open?.viewpoint.reset();
    else this.#actionBar.choose(Number(key) - 1);
  }
}
