import { element, setOptions, setText } from './page.ts';
import type { Playback } from './playback.ts';

const speeds = [0.02, 0.05, 0.1, 0.25, 0.5, 1, 2, 4];
/** Marks of a kind that are nearer than one part in this many of the bar are drawn as one. */
const markSlots = 400;

/** The play buttons, the scrub bar and their keys. */
export class Transport {
  readonly #play = element('play');
  readonly #loop = element('loop');
  readonly #scrub = element<HTMLInputElement>('scrub');
  readonly #speed = element<HTMLSelectElement>('speed');
  #playback: Playback | undefined;
  #marksDrawn = '';

  constructor() {
    setOptions(
      this.#speed,
      speeds.map((speed) => [`${speed}×`, speed]),
    );
    this.#play.addEventListener('click', () => this.press(' '));
    element('step-back').addEventListener('click', ({ shiftKey }) => this.press('ArrowLeft', shiftKey));
    element('step-on').addEventListener('click', ({ shiftKey }) => this.press('ArrowRight', shiftKey));
    this.#on(this.#loop, 'click', ({ loops }) => ({ loops: !loops }));
    this.#on(this.#speed, 'change', () => ({ speed: Number(this.#speed.value) }));
    this.#on(this.#scrub, 'pointerdown', () => ({ isHeld: true }));
    for (const type of ['pointerup', 'pointercancel']) this.#on(window, type, () => ({ isHeld: false }));
    this.#scrub.addEventListener('input', () => this.#playback?.seek(this.#scrub.valueAsNumber));
  }

  attach(playback: Playback): void {
    this.#playback = playback;
    this.#marksDrawn = '';
    this.#speed.value = `${playback.speed}`;
  }

  /** Acts on a key, and says whether it was one of its own. */
  press(key: string, isShifted = false): boolean {
    const playback = this.#playback;
    if (!playback) return false;
    const { tick, end, marks, world } = playback;
    const stride = isShifted ? world.tickRate : 1;
    const stops: Record<string, number> = {
      ArrowLeft: tick - stride,
      ArrowRight: tick + stride,
      '[': marks.nextFrom(tick, -1),
      ']': marks.nextFrom(tick, 1),
      Home: 0,
      End: end,
    };
    if (key === ' ') playback.playing = !playback.playing;
    else if (key in stops) playback.stopAt(stops[key]);
    else return false;
    return true;
  }

  refresh(): void {
    if (!this.#playback) return;
    const { position, tick, end, recorded, playing, loops, world } = this.#playback;
    const seconds = (ticks: number): string => (ticks / world.tickRate).toFixed(2);
    const time = seconds(position).padStart(seconds(end).length, '\u2007');
    const clock = element('clock');
    setText(clock, world.tick === tick ? `${time} / ${seconds(end)} s` : `${seconds(world.tick)} → ${time} s`);
    clock.title = `Tick ${world.tick}`;
    this.#play.ariaLabel = playing ? 'Pause' : 'Play';
    this.#loop.ariaPressed = `${loops}`;
    Object.assign(this.#scrub, { max: end, value: tick, ariaValueText: `${seconds(position)} seconds` });
    this.#scrub.style.setProperty('--played', this.#share(Math.min(position, world.tick)));
    this.#scrub.style.setProperty('--recorded', this.#share(recorded));
    this.#drawMarks(this.#playback);
  }

  #on(target: EventTarget, type: string, change: (playback: Playback) => Partial<Playback>): void {
    target.addEventListener(type, () => this.#playback && Object.assign(this.#playback, change(this.#playback)));
  }

  #share(tick: number): string {
    return `${(100 * tick) / (this.#playback?.end || 1)}%`;
  }

  #drawMarks({ marks, end }: Playback): void {
    if (this.#marksDrawn === `${marks.version} ${end}`) return;
    this.#marksDrawn = `${marks.version} ${end}`;
    const onBar = marks.all.filter(({ tick }) => tick <= end);
    const slots = new Map(onBar.map((mark) => [`${mark.kind} ${Math.round((mark.tick / end) * markSlots)}`, mark]));
    const drawn = Array.from(slots.values(), ({ tick, kind }) => {
      const mark = document.createElement('i');
      mark.dataset.kind = kind;
      mark.style.left = this.#share(tick);
      return mark;
    });
    element('marks').replaceChildren(...drawn);
  }
}
