import type { LiveScene } from '../live-scene.ts';
import { element, setOptions, setText } from '../page.ts';
import { type Playhead, speeds } from '../playhead.ts';
import { Tracks } from './tracks.ts';

/** The scrub bar and its tracks, the clock, and the state of the buttons round them. */
export class Transport {
  readonly #scrub = element<HTMLInputElement>('scrub');
  readonly #speed = element<HTMLSelectElement>('speed');
  readonly #tracks = new Tracks();
  #playhead: Playhead | undefined;
  #shown = '';

  constructor() {
    setOptions(
      this.#speed,
      speeds.map((speed) => [`${speed}×`, speed]),
    );
    this.#on(this.#speed, 'change', () => ({ speed: Number(this.#speed.value) }));
    this.#on(this.#scrub, 'pointerdown', () => ({ isHeld: true }));
    for (const type of ['pointerup', 'pointercancel']) this.#on(window, type, () => ({ isHeld: false }));
    this.#scrub.addEventListener('input', () => this.#playhead?.seek(this.#scrub.valueAsNumber));
  }

  /** Call on every animation frame. */
  refresh({ playhead, marks, reached, recorded, seekProgress, snapshot }: LiveScene): void {
    this.#playhead = playhead;
    const { position, tick, start, end, direction, loops, speed, tickRate } = playhead;
    this.#tracks.refresh(marks, playhead);
    const state = `${[position, start, end, direction, loops, speed, tickRate, reached, recorded, seekProgress, snapshot.tick]}`;
    if (state === this.#shown) return;
    this.#shown = state;
    const seconds = (ticks: number): string => (ticks / tickRate).toFixed(2);
    const share = (ticks: number): string => `${(100 * (ticks - start)) / (end - start || 1)}%`;
    const clock = element('clock');
    setText(clock, `${seconds(position).padStart(seconds(end).length, '\u2007')} / ${seconds(end)} s`);
    clock.title = `Tick ${tick}`;
    clock.ariaBusy = `${snapshot.tick !== tick}`;
    element('play').ariaLabel = direction ? 'Pause' : 'Play';
    element('reverse').ariaPressed = `${direction < 0}`;
    element('loop').ariaPressed = `${loops}`;
    if (this.#speed.value !== `${speed}`) this.#speed.value = `${speed}`;
    Object.assign(this.#scrub, { min: start, max: end, value: tick, ariaValueText: `${seconds(position)} seconds` });
    const { style } = element('timeline');
    const isSeeking = seekProgress !== undefined;
    style.setProperty('--playhead', share(position));
    style.setProperty('--played', share(isSeeking ? Math.min(reached, position) : position));
    style.setProperty('--recorded', share(recorded));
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
