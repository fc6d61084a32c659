/** The frames that may be queued on a GPU whose browser reports each one as soon as it is done. */
const fewestInFlight = 2;
/** Reports that come within this many milliseconds of each other are one burst. */
const burstGap = 3;
/** The limit follows the largest of this many recent bursts. */
const burstsRemembered = 4;

/**
 * Bounds the frames that are queued on the GPU, without waiting for it. Some browsers report finished frames only on
 * a timer, several at once, and then most of the frames that seem to be queued are done. So the limit grows with the
 * number that are reported together.
 */
export class FramePacer {
  #inFlight = 0;
  /** How many frames each recent burst reported, newest first. */
  #bursts = [0];
  #reportTime = -Infinity;

  constructor(
    private readonly queue: Pick<GPUQueue, 'onSubmittedWorkDone'>,
    /** This is called whenever a frame has been reported. */
    private readonly onRoom: () => void,
  ) {}

  /** Whether another frame may be submitted, if `extra` more than usual are allowed. */
  hasRoom(extra = 0): boolean {
    const burst = Math.max(...this.#bursts);
    const limit = burst > 1 ? burst + fewestInFlight : fewestInFlight;
    return this.#inFlight < limit + extra;
  }

  /** Call this after a frame has been submitted. */
  submitted(): void {
    this.#inFlight++;
    const report = (): void => {
      this.#inFlight--;
      if (performance.now() - this.#reportTime > burstGap)
        this.#bursts = [0, ...this.#bursts.slice(0, burstsRemembered - 1)];
      this.#bursts[0]++;
      this.onRoom();
      // This comes last, since `onRoom` may take some time to draw a frame.
      this.#reportTime = performance.now();
    };
    this.queue.onSubmittedWorkDone().then(report, report);
  }
}
