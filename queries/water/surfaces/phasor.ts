import { cos, sin } from '../../../engine/math/index.ts';

/** Sines and cosines of a turn in this many steps. Between them, a short series is right to 1e-12. */
const steps = 256;
const step = (2 * Math.PI) / steps;
const circle = Float64Array.from({ length: 2 * steps }, (_, at) => (at % 2 ? cos : sin)((at >> 1) * step));

/** A portable sine and cosine at once, small enough to be inlined into a loop over waves. */
export class Phasor {
  /** Set before `turn`; an argument would be allocated wherever the call is not inlined. */
  radians = 0;
  sine = 0;
  cosine = 1;
  // A bundler turns a module's constants into variables, which are slower to read than fields.
  readonly #circle = circle;
  readonly #step = step;
  readonly #perRadian = 1 / step;
  readonly #mask = steps - 1;

  turn(): void {
    const count = this.radians * this.#perRadian;
    const whole = Math.floor(count);
    const rest = (count - whole) * this.#step;
    const square = rest * rest;
    const restSine = rest * (1 - square * (1 / 6 - square * (1 / 120)));
    const restCosine = 1 - square * (1 / 2 - square * (1 / 24));
    const entry = (whole & this.#mask) * 2;
    const sine = this.#circle[entry];
    const cosine = this.#circle[entry + 1];
    this.sine = sine * restCosine + cosine * restSine;
    this.cosine = cosine * restCosine - sine * restSine;
  }
}
