import type { Accelerator } from '../../engine/accelerator.ts';
import { refuseValue } from '../../engine/error.ts';
import { field, type Inputs } from '../../engine/fields/field.ts';
import { parseFields } from '../../engine/fields/parse.ts';
import { describeAdapter } from '../../gpu/device/request.ts';
import type { FlowAccelerator } from '../cache/grid.ts';
import { type MakeMirror, openWorkshop } from './workshop.ts';

const acceleratorFields = {
  smallestGrid: field.integer({ default: 0, min: 0, description: 'A grid of fewer cells is left to the CPU' }),
};

export interface AcceleratorOptions extends Inputs<typeof acceleratorFields> {
  /** Told once if the work goes back to the CPU. By default that is written to the console. */
  readonly onWarning?: (message: string) => void;
}

/** Totals over every world that has used an accelerator. */
export interface Traffic {
  /** Ticks of one grid that it has stepped. */
  ticks: number;
  /** Times that the CPU waited for it. */
  trips: number;
  bytesSent: number;
  bytesFetched: number;
  /** Times that the CPU read water that had not been fetched, and worked it out by itself. */
  misses: number;
}

export interface GpuAccelerator extends Accelerator {
  readonly device: GPUDevice;
  /** Whether it has passed its self-test, and has been neither lost nor disposed since. */
  readonly isActive: boolean;
  readonly diagnostics: Readonly<Traffic & ReturnType<typeof describeAdapter>>;
}

class DeviceAccelerator implements GpuAccelerator, FlowAccelerator {
  readonly ready: Promise<boolean>;
  readonly #traffic: Traffic = { ticks: 0, trips: 0, bytesSent: 0, bytesFetched: 0, misses: 0 };
  readonly #smallestGrid: number;
  #makeMirror: MakeMirror | undefined;
  #hasEnded = false;

  constructor(
    readonly device: GPUDevice,
    { onWarning = (message) => console.warn(message), ...options }: AcceleratorOptions,
  ) {
    if (!device?.queue) throw refuseValue(['device'], device, 'a GPUDevice');
    if (typeof onWarning !== 'function') throw refuseValue(['onWarning'], onWarning, 'a function');
    this.#smallestGrid = parseFields(acceleratorFields, options, []).smallestGrid;
    const fail = ({ message }: { message: string }): void => {
      if (this.#hasEnded) return;
      this.#hasEnded = true;
      onWarning(
        `Flowing water is stepped on the CPU from now on, with the same results. The GPU was given up: ${message}`,
      );
    };
    device.lost.then(({ message }) => fail({ message: `its device was lost. ${message}` }));
    this.ready = openWorkshop(device, this.#traffic, fail)
      .then((makeMirror) => {
        this.#makeMirror = makeMirror;
      }, fail)
      .then(() => this.isActive);
  }

  get isActive(): boolean {
    return this.#makeMirror !== undefined && !this.#hasEnded;
  }

  get diagnostics(): GpuAccelerator['diagnostics'] {
    return { ...this.#traffic, ...describeAdapter(this.device) };
  }

  mirror(...[solver, store]: Parameters<MakeMirror>): ReturnType<MakeMirror> | undefined {
    const { columns, rows } = solver.size;
    return columns * rows < this.#smallestGrid ? undefined : this.#makeMirror?.(solver, store);
  }

  dispose(): void {
    this.#hasEnded = true;
  }
}

/** Lets `world.advance` step flowing water on a device, with the same bits as the CPU. The device stays the caller's. */
export function createAccelerator(device: GPUDevice, options: AcceleratorOptions = {}): GpuAccelerator {
  return new DeviceAccelerator(device, options);
}
