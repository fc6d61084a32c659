/** The frames that may be queued on a GPU whose browser reports each one as soon as it is done. */
const fewestInFlight = 2;
/** The limit follows the largest of this many recent bursts of reports. */
const burstsRemembered = 4;

/**
 * Bounds the frames that are queued on the GPU, with no clock and no wait. Some browsers report finished frames only
 * on a timer, several at once, and then most of the frames that seem to be queued are done. So the limit grows with
 * the number that are reported together.
 */
export class FramePacer {
  #inFlight = 0;
  /** How many frames were reported between one `startFrame` and the next, for the last few times that any were. */
  #bursts = [0];
  #isBurstOpen = false;

  constructor(
    private readonly queue: Pick<GPUQueue, 'onSubmittedWorkDone'>,
    /** This is called whenever a frame has been reported. */
    private readonly onRoom: () => void,
  ) {}

  /** Whether another frame may be submitted, if `extra` more than usual are allowed. */
  hasRoom(extra = 0): boolean {
    const burst = Math.max(...this.#bursts);
    return this.#inFlight < Math.max(burst + Math.min(burst, fewestInFlight), fewestInFlight) + extra;
  }

  /** Call this whenever the caller has a new frame, whether or not there is room for it. */
  startFrame(): void {
    this.#isBurstOpen = false;
  }

  /** Call this after a frame has been submitted. */
  submitted(): void {
    this.#inFlight++;
    const report = (): void => {
      this.#inFlight--;
      if (!this.#isBurstOpen) this.#bursts = [0, ...this.#bursts.slice(0, burstsRemembered - 1)];
      this.#isBurstOpen = true;
      this.#bursts[0]++;
      this.onRoom();
    };
    this.queue.onSubmittedWorkDone().then(report, report);
  }
}
