import { type AcceleratorOptions, createAccelerator, type GpuAccelerator } from 'reprise/gpu';
import { keepWith, openDawn } from './dawn.ts';

/** An accelerator with a device of its own, on a GPU or a software driver. Disposing of it destroys the device. */
export async function createHeadlessAccelerator(options: AcceleratorOptions = {}): Promise<GpuAccelerator> {
  return acceleratorOn(await openDawn(), options);
}

export async function acceleratorOn(gpu: GPU, options: AcceleratorOptions): Promise<GpuAccelerator> {
  const adapter = (await gpu.requestAdapter({ powerPreference: 'high-performance' })) as GPUAdapter;
  const device = await adapter.requestDevice({ label: 'reprise' });
  keepWith(device, gpu);
  try {
    const accelerator = createAccelerator(device, options);
    const dispose = accelerator.dispose.bind(accelerator);
    accelerator.dispose = () => {
      dispose();
      device.destroy();
    };
    await accelerator.ready;
    return accelerator;
  } catch (error) {
    device.destroy();
    throw error;
  }
}
