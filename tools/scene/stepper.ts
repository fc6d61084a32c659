import type { Accelerator, World } from 'reprise';

export const acceleratorModes = ['auto', 'on', 'off'] as const;
export type AcceleratorMode = (typeof acceleratorModes)[number];

/** Gives an accelerator, or none; with `isHardwareOnly`, none on a software driver. */
export type OpenAccelerator = (isHardwareOnly: boolean) => Promise<Accelerator | undefined>;

/** Milliseconds a tick. Flowing water that takes less than this on the CPU would gain nothing after the round trips. */
const slowFlow = 8;
/** Milliseconds that a trial of either kind lasts. Opening a GPU takes about as long, so a short run never does. */
const trialTime = 600;
/** Ticks in one advance, whose end brings the whole state back. */
const longestStride = 60;

/** Steps a world on the CPU or on a GPU, whichever it has measured to be faster. The results are the same. */
export class Stepper {
  /** Ticks that it has stepped with the accelerator. */
  acceleratedTicks = 0;
  isAccelerated = false;
  #opening: Promise<Accelerator | undefined> | undefined;
  /** Milliseconds a tick at the last trial of each. */
  #cost = { cpu: Infinity, gpu: 0 };
  #trial = { ticks: 0, time: 0, flowTime: 0 };

  constructor(
    readonly world: World,
    private readonly open: OpenAccelerator,
    private readonly mode: AcceleratorMode = 'auto',
  ) {}

  /** Goes on by at least one tick, and at most `most`. */
  async stride(most = 1): Promise<void> {
    const { world } = this;
    if (this.mode === 'on') await this.#choose(true);
    const trial = this.#trial;
    const ticks = this.isAccelerated ? Math.min(most, longestStride) : 1;
    const start = performance.now();
    if (this.isAccelerated) {
      await world.advance(ticks);
      this.acceleratedTicks += ticks;
    } else
      world.step(1, (system, run) => {
        const before = performance.now();
        run();
        // The first tick of a trial may have to take the grid back.
        if (system === 'flow' && trial.ticks > 0) trial.flowTime += performance.now() - before;
      });
    trial.time += performance.now() - start;
    trial.ticks += ticks;
    if (this.mode !== 'auto' || trial.time < trialTime || trial.ticks < 3) return;
    const cost = this.#cost;
    cost[this.isAccelerated ? 'gpu' : 'cpu'] = trial.time / trial.ticks;
    this.#trial = { ticks: 0, time: 0, flowTime: 0 };
    await this.#choose(cost.gpu < cost.cpu && (this.isAccelerated || trial.flowTime > slowFlow * trial.ticks));
  }

  async dispose(): Promise<void> {
    (await this.#opening?.catch(() => undefined))?.dispose();
  }

  async #choose(wantsGpu: boolean): Promise<void> {
    if (wantsGpu) this.#opening ??= this.open(this.mode === 'auto');
    const accelerator = wantsGpu ? await this.#opening : undefined;
    this.isAccelerated = Boolean(await accelerator?.ready);
    this.world.accelerator = accelerator;
  }
}
