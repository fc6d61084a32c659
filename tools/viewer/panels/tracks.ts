import type { Marks } from '../marks.ts';
import { create, createSvg, element, inWords } from '../page.ts';
import type { Playhead } from '../playhead.ts';

/** The bar is divided into this many slots, and marks of one kind in the same slot are drawn as one. */
const slots = 1000;
/** Milliseconds between redraws while the scene plays. */
const redrawInterval = 200;
const titles = new Map([['call', 'Change']]);

function strip(kind: string, ticks: readonly number[], { start, end }: Playhead): SVGSVGElement {
  const [image, path] = [createSvg('svg'), createSvg('path')];
  const places = new Set(ticks.map((tick) => Math.round(((tick - start) / (end - start || 1)) * slots)));
  path.setAttribute('d', Array.from(places, (place) => `M${place} 0v1`).join(''));
  image.setAttribute('viewBox', `0 0 ${slots} 1`);
  image.setAttribute('preserveAspectRatio', 'none');
  Object.assign(image.dataset, { kind, count: ticks.length });
  image.append(path);
  return image;
}

/** The marks on the scrub bar, and above it a track for each kind of them. */
export class Tracks {
  readonly #names = element('track-names');
  #drawn: { marks?: Marks; version?: number; time: number } = { time: 0 };

  constructor() {
    this.#names.addEventListener('click', ({ target }) => {
      const kind = (target as Element).closest('button')?.value;
      if (kind !== undefined) this.#drawn.marks?.toggle(kind);
    });
  }

  /** Call on every animation frame. */
  refresh(marks: Marks, playhead: Playhead): void {
    const time = performance.now();
    const isCurrent =
      marks.version === this.#drawn.version || (playhead.direction && time - this.#drawn.time < redrawInterval);
    if (marks === this.#drawn.marks && isCurrent) return;
    this.#drawn = { marks, version: marks.version, time };
    const { kinds, muted } = marks;
    const strips = kinds.map((kind) => {
      const ticks = marks.ticksOf(kind).filter((tick) => tick >= playhead.start && tick <= playhead.end);
      const image = strip(kind, ticks, playhead);
      image.classList.toggle('muted', muted.has(kind));
      return image;
    });
    element('track-strips').replaceChildren(...strips);
    const onBar = strips.filter((_, index) => !muted.has(kinds[index])).reverse();
    element('marks').replaceChildren(...onBar.map((image) => image.cloneNode(true)));
    this.#drawNames(kinds, muted);
  }

  /** An existing button is reused, since it may have the focus or be in the middle of a click. */
  #drawNames(kinds: readonly string[], muted: ReadonlySet<string>): void {
    const old = [...this.#names.querySelectorAll('button')];
    const buttons = kinds.map((kind) => {
      const button = old.find(({ value }) => value === kind) ?? create('button', titles.get(kind) ?? inWords(kind));
      button.dataset.kind = kind;
      return Object.assign(button, {
        value: kind,
        title: 'Show or hide on the bar',
        ariaPressed: `${!muted.has(kind)}`,
      });
    });
    if (buttons.length !== old.length || buttons.some((button, index) => button !== old[index]))
      this.#names.replaceChildren(...buttons);
  }
}
