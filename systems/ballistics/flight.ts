/** Seconds. A longer stretch is not swept as one straight line: over this one, gravity bends a path by 0.5 mm. */
const longestChord = 0.02;

/** The share of its airspeed that drag may take in one stretch, for the Runge–Kutta step to be accurate. */
const greatestLoss = 0.1;

/** Drag may cut a tick into this many stretches, and no more. */
const mostStretches = 64;

/** A point mass under gravity and quadratic drag against the wind. One is reused for every projectile. */
export class Flight {
  x = 0;
  y = 0;
  z = 0;
  /** Its velocity through the air. */
  u = 0;
  v = 0;
  w = 0;
  /** Deceleration over the square of airspeed, in 1/m. */
  drag = 0;

  constructor(
    private readonly gravity: Float64Array,
    readonly wind: Float64Array,
    private readonly dt: number,
  ) {}

  /** Flies for as much of `seconds` as can be taken in one straight stretch, and gives how long that was. */
  advance(seconds: number): number {
    const rate = this.drag * Math.sqrt(this.u * this.u + this.v * this.v + this.w * this.w);
    let span = seconds;
    if (span > longestChord || rate * span > greatestLoss)
      span /= Math.ceil(span / Math.min(Math.max(greatestLoss / rate, this.dt / mostStretches), longestChord));
    const { gravity, wind } = this;
    const pull = Math.abs(gravity[0]) + Math.abs(gravity[1]) + Math.abs(gravity[2]);
    if ((rate + this.drag * pull * span) * span < 0.5) this.#rungeKutta(span, rate);
    else this.#backwardEuler(span);
    this.x += wind[0] * span;
    this.y += wind[1] * span;
    this.z += wind[2] * span;
    return span;
  }

  #rungeKutta(span: number, firstRate: number): void {
    const { gravity, drag, u: u0, v: v0, w: w0 } = this;
    let rate = firstRate;
    let u = u0;
    let v = v0;
    let w = w0;
    for (let stage = 0; stage < 4; stage++) {
      const weight = span * (stage === 0 || stage === 3 ? 1 / 6 : 1 / 3);
      const ax = gravity[0] - rate * u;
      const ay = gravity[1] - rate * v;
      const az = gravity[2] - rate * w;
      this.x += u * weight;
      this.y += v * weight;
      this.z += w * weight;
      this.u += ax * weight;
      this.v += ay * weight;
      this.w += az * weight;
      if (stage === 3) return;
      const ahead = stage === 2 ? span : span / 2;
      u = u0 + ax * ahead;
      v = v0 + ay * ahead;
      w = w0 + az * ahead;
      rate = drag * Math.sqrt(u * u + v * v + w * w);
    }
  }

  /** For something as light as a feather: stable at any drag, and exact at terminal velocity. */
  #backwardEuler(span: number): void {
    const u = this.u + this.gravity[0] * span;
    const v = this.v + this.gravity[1] * span;
    const w = this.w + this.gravity[2] * span;
    const kept = 2 / (1 + Math.sqrt(1 + 4 * this.drag * span * Math.sqrt(u * u + v * v + w * w)));
    this.u = u * kept;
    this.v = v * kept;
    this.w = w * kept;
    this.x += this.u * span;
    this.y += this.v * span;
    this.z += this.w * span;
  }
}
