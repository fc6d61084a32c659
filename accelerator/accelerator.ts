import type { Accelerator, ServiceKey } from '../engine/accelerator.ts';
import { refuseValue } from '../engine/error.ts';
import { field, type Inputs } from '../engine/fields/field.ts';
import { parseFields } from '../engine/fields/parse.ts';
import { describeAdapter } from '../gpu/core/device/request.ts';
import { type FlowService, flowService } from '../systems/flow/grid/remote.ts';
import type { Traffic } from './traffic.ts';

const acceleratorFields = {
  smallestGrid: field.integer({ default: 0, min: 0, description: 'A grid of fewer cells is left to the CPU' }),
};

export interface AcceleratorOptions extends Inputs<typeof acceleratorFields> {
  /** Told once if the work goes back to the CPU. By default that is written to the console. */
  readonly onWarning?: (message: string) => void;
}

export interface GpuAccelerator extends Accelerator {
  readonly device: GPUDevice;
  /** Whether it has passed its self-test, and has been neither lost nor disposed since. */
  readonly isActive: boolean;
  readonly diagnostics: Readonly<Traffic & ReturnType<typeof describeAdapter>>;
}

class DeviceAccelerator implements GpuAccelerator {
  readonly ready: Promise<boolean>;
  readonly #traffic: Traffic = { ticks: 0, trips: 0, bytesSent: 0, bytesFetched: 0, misses: 0 };
  #flow: FlowService | undefined;
  #hasEnded = false;

  constructor(
    readonly device: GPUDevice,
    { onWarning = (message) => console.warn(message), ...options }: AcceleratorOptions,
  ) {
    if (!device?.queue) throw refuseValue(['device'], device, 'a GPUDevice');
    if (typeof onWarning !== 'function') throw refuseValue(['onWarning'], onWarning, 'a function');
    const { smallestGrid } = parseFields(acceleratorFields, options, []);
    const fail = ({ message }: { message: string }): void => {
      if (this.#hasEnded) return;
      this.#hasEnded = true;
      onWarning(
        `Flowing water is stepped on the CPU from now on, with the same results. The GPU was given up: ${message}`,
      );
    };
    device.lost.then(({ message }) => fail({ message: `its device was lost. ${message}` }));
    // The solver's shaders and the cache are loaded only by a program that makes an accelerator.
    this.ready = import('./device/service.ts')
      .then(async ({ openFlowService }) => {
        this.#flow = await openFlowService({ device, traffic: this.#traffic, fail }, smallestGrid);
      })
      .catch(fail)
      .then(() => this.isActive);
  }

  get isActive(): boolean {
    return this.#flow !== undefined && !this.#hasEnded;
  }

  get diagnostics(): GpuAccelerator['diagnostics'] {
    return { ...this.#traffic, ...describeAdapter(this.device) };
  }

  serviceFor<Service>({ name }: ServiceKey<Service>): Service | undefined {
    return name === flowService.name && this.isActive ? (this.#flow as Service) : undefined;
  }

  dispose(): void {
    this.#hasEnded = true;
  }
}

/**
 * Lets `world.advance` step flowing water on a device, with the same bits as the CPU. The device stays the caller's.
 */
export function createAccelerator(device: GPUDevice, options: AcceleratorOptions = {}): GpuAccelerator {
  return new DeviceAccelerator(device, options);
}
