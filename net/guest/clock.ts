import type { Link } from '../link/link.ts';
import { longestCatchUp, patienceOf } from '../protocol/role.ts';

/** The share of the difference that each packet moves the estimate of the host's clock by. */
const smoothing = 0.05;
/** An error of more seconds than this is mended at once: by a jump forwards, or by waiting. */
const largestDrift = 0.15;
/** A smaller one is mended with this time constant, in seconds, at a speed that differs by at most `largestSlew`. */
const slewTime = 0.5;
const largestSlew = 0.1;
/** Seconds that are allowed for a packet or two to be lost. */
const lossMargin = 0.05;

/** A guest's clock, which follows the host's smoothly and never runs backwards. All times are in ticks. */
export class GuestClock {
  isRunning = false;
  #host: number;

  constructor(
    /** Where the world should be. */
    public tick: number,
    private readonly tickRate: number,
    private readonly maxPrediction: number,
    /** How far this guest predicts: a spectator does not. */
    readonly prediction: number,
  ) {
    this.#host = tick;
  }

  /** The last tick to give an input for. Too far from the host, it is later than `inputDelay` asks, so as to be in time. */
  inputTick(link: Link, inputDelay: number): number {
    const inTime = this.#host + this.#reach(link) - patienceOf(this.maxPrediction);
    return Math.max(Math.floor(this.tick) + inputDelay, Math.floor(inTime));
  }

  update(link: Link, elapsed: number): void {
    const { tickRate } = this;
    const heard = link.clockOfPeer(tickRate);
    if (heard === undefined) return;
    const drift = largestDrift * tickRate;
    // A host that has stalled makes up for only so much, so the clock runs no further than that on its own.
    if (link.silence < longestCatchUp) this.#host += elapsed * tickRate;
    if (link.silence === 0 || !this.isRunning) {
      const error = heard - this.#host;
      this.#host += Math.abs(error) > drift || !this.isRunning ? error : error * smoothing;
    }
    // Where the confirmed tick will be further behind than the world may predict, the world runs behind the host's clock.
    const lag = Math.max(patienceOf(this.maxPrediction) + this.#reach(link) - this.prediction, 0);
    const goal = this.#host - lag;
    const error = goal - (this.tick + elapsed * tickRate);
    const slew = Math.min(Math.max(error / (slewTime * tickRate), -largestSlew), largestSlew);
    if (Math.abs(error) > drift || !this.isRunning) this.tick = Math.max(this.tick, goal);
    else this.tick += elapsed * tickRate * (1 + slew);
    this.isRunning = true;
  }

  /** How long a message takes to arrive, on a bad day. */
  #reach({ quality }: Link): number {
    return (quality.roundTrip / 2 + quality.jitter + lossMargin) * this.tickRate;
  }
}
