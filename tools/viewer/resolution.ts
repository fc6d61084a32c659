/** Shares of the full width and height. Each has about 0.7 of the pixels of the one before. */
const scales = [1, 0.84, 0.71, 0.59, 0.5, 0.42, 0.35, 0.3, 0.25, 0.21, 0.18, 0.15, 0.125];

/** Milliseconds. Down to half size, sharpness is given up for 60 frames a second; below it, only for 15. */
function frameBudget(scale: number): number {
  return scale > 0.5 ? 16 : 66;
}

/** A larger size must be expected to fit this share of its budget, or the two would take turns. */
const headroom = 0.8;
/** Frames are judged in runs of this many, or of this many milliseconds, by their median. */
const runLength = 9;
const runTime = 500;
/** Milliseconds that a picture that stands still may take. */
const stillBudget = 1000;

/** Chooses how much of the full resolution to draw, from what frames cost. It takes cost to grow with pixels at most. */
export class ResolutionGovernor {
  #level: number;
  #run: number[] = [];
  /** Milliseconds that a frame at full size is expected to take. */
  #fullCost = Infinity;

  constructor(startsLow: boolean) {
    this.#level = startsLow ? scales.length - 1 : 0;
  }

  get scale(): number {
    return scales[this.#level];
  }

  /** For a picture that has stopped changing. */
  get stillScale(): number {
    return Math.max(scales.find((scale) => this.#fullCost * scale ** 2 <= stillBudget) ?? 0, this.scale);
  }

  /** Takes the milliseconds of a frame drawn at `scale`. */
  record(cost: number): void {
    this.#fullCost = cost / this.scale ** 2;
    this.#run.push(cost);
    const isLong = this.#run.length > 1 && this.#run.reduce((a, b) => a + b) > runTime;
    if (this.#run.length < runLength && !isLong) return;
    const median = this.#run.sort((a, b) => a - b)[(this.#run.length - 1) >> 1];
    this.#run = [];
    const fits = (scale: number, level: number): boolean =>
      median * (scale / this.scale) ** 2 <= frameBudget(scale) * (level < this.#level ? headroom : 1);
    const level = scales.findIndex(fits);
    this.#level = level < 0 ? scales.length - 1 : level;
  }
}
