import { math, momentOf, RepriseError } from 'reprise';

export const speeds = [0.02, 0.05, 0.1, 0.25, 0.5, 1, 2, 4];

/** The most real seconds that one advance makes up for after a stall. */
const maxCatchUp = 0.25;

/** The moment that the user wants to see. It answers at once; the world follows as it can. */
export class Playhead {
  speed = 1;
  loops = true;
  /** The user is dragging the playhead. Playback goes on when they let go. */
  isScrubbing = false;
  end = 0;
  /** The first and the last tick that playback stays within, if not the whole timeline's. */
  range: readonly [from: number, to: number] | undefined;
  #direction: -1 | 0 | 1 = 0;
  #position: number;

  constructor(
    readonly tickRate: number,
    readonly start: number,
  ) {
    this.#position = start;
  }

  /** The position in ticks, which has a fraction during playback. */
  get position(): number {
    return this.#position;
  }

  get tick(): number {
    return momentOf(this.#position).tick;
  }

  /** Forwards (1), backwards (−1) or paused (0). */
  get direction(): -1 | 0 | 1 {
    return this.#direction;
  }

  set direction(direction: -1 | 0 | 1) {
    this.#direction = direction;
    this.#position = this.#isAtLimit ? this.#otherLimit : this.tick;
  }

  seek(tick: number): void {
    this.#position = math.clamp(Math.round(tick), this.start, this.end);
  }

  /** Pauses, and goes to a tick. */
  stopAt(tick: number): void {
    this.direction = 0;
    this.seek(tick);
  }

  /** Loops a part of the timeline. */
  setRange(from: number, to: number): void {
    if (!(from < Math.min(to, this.end)))
      throw new RepriseError('A loop must start before it ends, and before the scene does.');
    this.range = [Math.max(from, this.start), Math.min(to, this.end)];
    this.loops = true;
  }

  /** The ticks between which it plays. A range that the end has been moved before no longer counts. */
  get limits(): readonly [from: number, to: number] {
    const { range, start, end } = this;
    return range && range[0] < end ? [range[0], Math.min(range[1], end)] : [start, end];
  }

  /** Takes the next slower (−1) or faster (1) speed. */
  shiftSpeed(change: -1 | 1): void {
    this.speed = speeds[speeds.indexOf(this.speed) + change] ?? this.speed;
  }

  /** Plays on by `elapsed` real seconds, but by no more than `maxTicks`. */
  advance(elapsed: number, maxTicks = Infinity): void {
    if (this.isScrubbing) return;
    const ticks = Math.min(Math.min(elapsed, maxCatchUp) * this.speed * this.tickRate, maxTicks) * this.#direction;
    const [from, to] = this.limits;
    // From outside a loop, it plays into it.
    const [low, high] = [Math.min(from, this.#position), Math.max(to, this.#position)];
    if (!this.#isAtLimit) this.#position = math.clamp(this.#position + ticks, low, high);
    else if (this.loops) this.#position = this.#otherLimit;
    else this.#direction = 0;
  }

  get #isAtLimit(): boolean {
    const [from, to] = this.limits;
    return this.#direction > 0 ? this.#position >= to : this.#direction < 0 && this.#position <= from;
  }

  get #otherLimit(): number {
    return this.limits[this.#direction > 0 ? 0 : 1];
  }
}
