/** A token bucket: it fills at a rate, up to some seconds' worth. */
export class Allowance {
  #left: number;

  constructor(
    readonly perSecond: number,
    private readonly seconds: number,
  ) {
    this.#left = perSecond * seconds;
  }

  refill(elapsed: number): void {
    this.#left = Math.min(this.#left + elapsed * this.perSecond, this.perSecond * this.seconds);
  }

  /** Takes as many as it can, and gives how many it could not. */
  take(count: number): number {
    const taken = Math.min(count, Math.floor(this.#left));
    this.#left -= taken;
    return count - taken;
  }
}
