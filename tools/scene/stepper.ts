import { type Accelerator, flowDiagnostics, type World } from 'reprise';

export const acceleratorModes = ['auto', 'on', 'off'] as const;
export type AcceleratorMode = (typeof acceleratorModes)[number];

/** Gives an accelerator, or none; with `isHardwareOnly`, none on a software driver. */
export type OpenAccelerator = (isHardwareOnly: boolean) => Promise<Accelerator | undefined>;

/** Flowing water that takes fewer milliseconds a tick than this on the CPU would gain nothing after the round trips. */
const slowFlowTime = 8;
/** How long each measurement lasts, in milliseconds. Opening a GPU takes about as long, so a short run never does. */
const trialTime = 600;
/** The most ticks in one accelerated advance, each of which ends by reading the whole state back. */
const largestBatch = 60;
/** A flood with at least this many cells is four times what one core steps in real time. */
const largeFloodCells = 512 * 512;
/** What a tick of a large flood is taken to cost on the CPU until that has been measured, in milliseconds. */
const largeFloodTime = 50;

/** Steps a world on the CPU or on a GPU, whichever it has measured to be faster. The results are the same. */
export class Stepper {
  /** How many ticks it has stepped with the accelerator. */
  acceleratedTicks = 0;
  isAccelerated = false;
  #opening: Promise<Accelerator | undefined> | undefined;
  /** The milliseconds that a tick took in the last trial on each. */
  #cost = { cpu: Infinity, gpu: 0 };
  #trial = { ticks: 0, time: 0, flowTime: 0 };

  constructor(
    readonly world: World,
    private readonly open: OpenAccelerator,
    private readonly mode: AcceleratorMode = 'auto',
  ) {}

  /** Starts on the GPU if the world has a large flood, so that playback need not stall for a trial and a switch. */
  async accelerateLargeFloods(): Promise<void> {
    const grids = this.world.query('water', 'flow').map((id) => flowDiagnostics(this.world, id));
    if (grids.reduce((cells, { columns, rows }) => cells + columns * rows, 0) < largeFloodCells) return;
    this.#cost.cpu = largeFloodTime;
    await this.#choose(true);
  }

  /** Goes on by at least one tick, and at most `maxTicks`. */
  async advance(maxTicks = 1): Promise<void> {
    const { world } = this;
    if (this.mode === 'on') await this.#choose(true);
    const trial = this.#trial;
    const ticks = this.isAccelerated ? Math.min(maxTicks, largestBatch) : 1;
    const start = performance.now();
    if (this.isAccelerated) {
      await world.advance(ticks);
      this.acceleratedTicks += ticks;
    } else
      world.step(1, (system, run) => {
        const before = performance.now();
        run();
        // The first tick of a trial is not counted, since it may have to read the grid back from the GPU.
        if (system === 'flow' && trial.ticks > 0) trial.flowTime += performance.now() - before;
      });
    trial.time += performance.now() - start;
    trial.ticks += ticks;
    if (this.mode !== 'auto' || trial.time < trialTime || trial.ticks < 3) return;
    const cost = this.#cost;
    cost[this.isAccelerated ? 'gpu' : 'cpu'] = trial.time / trial.ticks;
    this.#trial = { ticks: 0, time: 0, flowTime: 0 };
    await this.#choose(cost.gpu < cost.cpu && (this.isAccelerated || trial.flowTime > slowFlowTime * trial.ticks));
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
