import type { Editor } from '../editing/editor.ts';
import type { LiveScene } from '../live-scene.ts';
import { element, setOptions, setText } from '../page.ts';
import { type Playhead, speeds } from '../playhead.ts';
import { TimeFields } from './time-fields.ts';
import { Tracks } from './tracks.ts';

/** The least time between redraws during playback, in milliseconds. Each one costs the page a layout and a paint. */
const playbackInterval = 40;

/** The scrub bar and its tracks, the clock, and the state of the buttons round them. */
export class Transport {
  readonly #scrub = element<HTMLInputElement>('scrub');
  readonly #speed = element<HTMLSelectElement>('speed');
  readonly #tracks = new Tracks();
  readonly #fields = new TimeFields();
  #playhead: Playhead | undefined;
  #shown = { controls: '', position: '', time: 0 };

  constructor() {
    setOptions(
      this.#speed,
      speeds.map((speed) => [`${speed}×`, speed]),
    );
    this.#on(this.#speed, 'change', () => ({ speed: Number(this.#speed.value) }));
    this.#on(this.#scrub, 'pointerdown', () => ({ isScrubbing: true }));
    for (const type of ['pointerup', 'pointercancel']) this.#on(window, type, () => ({ isScrubbing: false }));
    this.#scrub.addEventListener('input', () => this.#playhead?.seek(this.#scrub.valueAsNumber));
  }

  /** Call on every animation frame. */
  refresh(editor: Editor): void {
    const { scene } = editor;
    const { playhead, marks, reached, recorded, seekProgress, isSettled } = scene;
    const { start, end, direction, loops, speed, tickRate, isScrubbing, limits } = playhead;
    const [shown, time] = [this.#shown, performance.now()];
    this.#playhead = playhead;
    this.#tracks.refresh(marks, playhead);
    const controls = `${[start, end, direction, loops, speed, tickRate, limits]}`;
    const position = `${[playhead.position, reached, recorded, seekProgress, isSettled, document.activeElement?.id]}`;
    if (controls !== shown.controls) this.#showControls(playhead);
    else if (position === shown.position || (direction && !isScrubbing && time - shown.time < playbackInterval)) return;
    this.#shown = { controls, position, time };
    this.#showPosition(scene);
    this.#fields.refresh(editor);
  }

  #showControls({ start, end, direction, loops, speed, limits }: Playhead): void {
    const [from, to] = limits.map((tick) => (100 * (tick - start)) / (end - start || 1));
    element('loop-range').hidden = from === 0 && to === 100;
    Object.assign(element('loop-range').style, { left: `${from}%`, width: `${to - from}%` });
    element('play').ariaLabel = direction ? 'Pause' : 'Play';
    element('reverse').ariaPressed = `${direction < 0}`;
    element('loop').ariaPressed = `${loops}`;
    if (this.#speed.value !== `${speed}`) this.#speed.value = `${speed}`;
    Object.assign(this.#scrub, { min: start, max: end });
  }

  #showPosition({ playhead, reached, recorded, seekProgress, isSettled }: LiveScene): void {
    const { position, tick, start, end, direction, tickRate } = playhead;
    const seconds = (ticks: number): string => (ticks / tickRate).toFixed(2);
    const percent = (ticks: number): string => `${(100 * (ticks - start)) / (end - start || 1)}%`;
    const clock = element('clock');
    clock.title = `Tick ${tick}`;
    clock.ariaBusy = `${!isSettled}`;
    Object.assign(this.#scrub, { value: tick, ariaValueText: `${seconds(position)} seconds` });
    const isSeeking = seekProgress !== undefined;
    element('timeline').style.setProperty('--playhead', percent(position));
    this.#scrub.style.setProperty('--played', percent(isSeeking ? Math.min(reached, position) : position));
    this.#scrub.style.setProperty('--recorded', percent(recorded));
    element('seeking').hidden = !isSeeking || direction < 0;
    if (isSeeking) {
      setText(element('seek-text'), `Simulating ${seconds(reached)} → ${seconds(tick)} s`);
      element<HTMLProgressElement>('seek-progress').value = seekProgress;
    }
  }

  #on(target: EventTarget, type: string, change: () => Partial<Playhead>): void {
    target.addEventListener(type, () => this.#playhead && Object.assign(this.#playhead, change()));
  }
}
