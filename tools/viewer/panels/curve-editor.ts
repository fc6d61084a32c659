import { math } from 'reprise';
import { showNumber } from '../editing/numbers.ts';
import { attempt, create, createSvg, setAttribute } from '../page.ts';
import { hueOf, toHex } from './colors.ts';

export type Key = readonly [at: number, value: number | readonly number[]];

/** A curve or a gradient, and what its editor may do to it. */
export interface Curve {
  readonly label: string;
  /** With their expressions worked out. */
  readonly keys: readonly Key[];
  /** The points that it is drawn through. A smooth one has more of these than keys. */
  readonly line: readonly Key[];
  readonly isGradient: boolean;
  readonly range: readonly [min: number, max: number];
  readonly chosen: number;
  choose(index: number): void;
  /** Only a curve of single numbers gives a `value`. */
  move(index: number, at: number, value: number | undefined, isLast: boolean): unknown;
  add(at: number): unknown;
  remove(index: number): unknown;
}

/** The share of the width or the height by which an arrow key moves a key. */
const keyStep = 0.02;

const precise = (value: number): number => Number(value.toPrecision(3));

/** Draws a curve or a gradient with a handle on each key. Handles are dragged, or moved with the arrow keys. */
export class CurveEditor {
  readonly #plot = Object.assign(create('div'), { className: 'curve' });
  readonly #lines = createSvg('svg');
  readonly #scale = create('small');
  readonly #handles: HTMLButtonElement[] = [];
  #curve!: Curve;
  /** The values at the bottom and the top. They stay while a key is dragged. */
  #span = [0, 1];
  #drag: { place?: readonly [number, number | undefined] } | undefined;

  constructor(holder: HTMLElement) {
    this.#lines.setAttribute('viewBox', '0 0 1 1');
    this.#lines.setAttribute('preserveAspectRatio', 'none');
    this.#lines.append(createSvg('path'), createSvg('path'), createSvg('path'));
    this.#plot.append(this.#lines, this.#scale);
    this.#plot.title = 'Double-click to add a key';
    this.#plot.addEventListener('dblclick', (event) => {
      if (!(event.target as Element).closest('button')) attempt(() => this.#curve.add(this.#sharesAt(event)[0]));
    });
    holder.append(this.#plot);
  }

  show(curve: Curve): void {
    this.#curve = curve;
    const { keys, line, isGradient, label, chosen } = curve;
    const values = line.flatMap(([, value]) => value);
    if (!this.#drag) this.#span = [1.25 * Math.min(0, ...values), 1.25 * Math.max(0, ...values) || 1];
    const [low, high] = this.#span;
    const heightOf = (value: number): number => math.clamp((high - value) / (high - low), 0, 1);
    const ends: Key[] = [[0, line[0][1]], ...line, [1, (line.at(-1) as Key)[1]]];
    for (const [axis, path] of [...this.#lines.children].entries()) {
      const points = ends.map(([at, value]) => [at, heightOf([value].flat()[axis])]);
      setAttribute(path, 'd', isGradient || Number.isNaN(points[0][1]) ? '' : `M${points.join('L')}`);
    }
    const colorOf = (value: Key[1]): string => toHex(hueOf(value as number[]).hue);
    const stops = isGradient ? ends.map(([at, value]) => `${colorOf(value)} ${100 * at}%`) : [];
    this.#plot.classList.toggle('gradient', isGradient);
    this.#plot.style.backgroundImage = isGradient ? `linear-gradient(to right in srgb-linear, ${stops})` : '';
    this.#scale.textContent = isGradient ? '' : `${showNumber(precise(low))} to ${showNumber(precise(high))}`;
    for (const extra of this.#handles.splice(keys.length)) extra.remove();
    for (const [index, [at, value]] of keys.entries()) {
      const handle = this.#handles[index] ?? this.#addHandle(index);
      Object.assign(handle, {
        ariaLabel: `${label}, key ${index + 1} at ${showNumber(at)}`,
        ariaPressed: `${index === chosen}`,
      });
      handle.style.left = `${100 * at}%`;
      handle.style.top = `${100 * (typeof value === 'number' ? heightOf(value) : 1)}%`;
      handle.style.backgroundColor = isGradient ? colorOf(value) : '';
    }
  }

  #sharesAt({ clientX, clientY }: MouseEvent): [across: number, up: number] {
    const { left, bottom, width, height } = this.#plot.getBoundingClientRect();
    return [math.clamp((clientX - left) / width, 0, 1), (bottom - clientY) / height];
  }

  /** A key stays between its neighbours, and its value within the field's range. */
  #placeOf(index: number, across: number, value: number): [number, number | undefined] {
    const { keys, range } = this.#curve;
    const at = math.clamp(Number(across.toFixed(3)), keys[index - 1]?.[0] ?? 0, keys[index + 1]?.[0] ?? 1);
    return [at, typeof keys[index][1] === 'number' ? math.clamp(precise(value), ...range) : undefined];
  }

  #addHandle(index: number): HTMLButtonElement {
    const handle = create('button');
    handle.addEventListener('focus', () => this.#curve.choose(index));
    handle.addEventListener('pointerdown', ({ pointerId }) => {
      handle.setPointerCapture(pointerId);
      this.#curve.choose(index);
      this.#drag = {};
    });
    handle.addEventListener('pointermove', (event) => {
      if (!this.#drag) return;
      const [across, up] = this.#sharesAt(event);
      const place = this.#placeOf(index, across, math.lerp(this.#span[0], this.#span[1], up));
      this.#drag.place = place;
      attempt(() => this.#curve.move(index, ...place, false));
    });
    handle.addEventListener('lostpointercapture', () => {
      const place = this.#drag?.place;
      this.#drag = undefined;
      if (place) attempt(() => this.#curve.move(index, ...place, true));
    });
    handle.addEventListener('keydown', (event) => {
      const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] }[event.key];
      const [at, value] = this.#curve.keys[index];
      if (step) {
        const [right, up] = step.map((part) => part * keyStep * (event.shiftKey ? 5 : 1));
        const place = this.#placeOf(index, at + right, (value as number) + up * (this.#span[1] - this.#span[0]));
        attempt(() => this.#curve.move(index, ...place, true));
      } else if (['Delete', 'Backspace'].includes(event.key)) attempt(() => this.#curve.remove(index));
      else return;
      event.preventDefault();
      event.stopPropagation();
    });
    this.#handles.push(handle);
    return this.#plot.appendChild(handle);
  }
}
