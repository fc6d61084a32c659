import { math, momentOf } from 'reprise';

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

  /** Takes the next slower (−1) or faster (1) speed. */
  shiftSpeed(change: -1 | 1): void {
    this.speed = speeds[speeds.indexOf(this.speed) + change] ?? this.speed;
  }

  /** Plays on by `elapsed` real seconds, but by no more than `maxTicks`. */
  advance(elapsed: number, maxTicks = Infinity): void {
    if (this.isScrubbing) return;
    const ticks = Math.min(Math.min(elapsed, maxCatchUp) * this.speed * this.tickRate, maxTicks) * this.#direction;
    if (!this.#isAtLimit) this.#position = math.clamp(this.#position + ticks, this.start, this.end);
    else if (this.loops) this.#position = this.#otherLimit;
    else this.#direction = 0;
  }

  get #isAtLimit(): boolean {
    return this.#direction > 0 ? this.#position >= this.end : this.#direction < 0 && this.#position <= this.start;
  }

  get #otherLimit(): number {
    return this.#direction > 0 ? this.start : this.end;
  }
}
