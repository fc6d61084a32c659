import { RepriseError } from 'reprise';
import { createAccelerator, type Renderer } from 'reprise/gpu';
import { openDawn } from '../node/dawn.ts';
import { acceleratorOn } from '../node/headless-accelerator.ts';
import type { AcceleratorMode, OpenAccelerator } from '../scene/stepper.ts';

export interface AcceleratorOption {
  readonly accelerator?: AcceleratorMode;
}

const onWarning = (message: string): void => console.error(`warning: ${message}`);

/** Opens an accelerator on a device of its own. A machine with no GPU is an error only if one was asked for. */
export const openOwn: OpenAccelerator = async (isHardwareOnly) => {
  const gpu = await openDawn().catch((error) => {
    if (!(isHardwareOnly && error instanceof RepriseError)) throw error;
  });
  if (!gpu || (isHardwareOnly && (await gpu.requestAdapter())?.info.isFallbackAdapter)) return undefined;
  return acceleratorOn(gpu, { onWarning });
};

/** Opens an accelerator on a renderer's device, so that the renderer can draw the water with no copy. */
export function openBeside({ device }: Renderer): OpenAccelerator {
  return async (isHardwareOnly) =>
    isHardwareOnly && device.adapterInfo.isFallbackAdapter ? undefined : createAccelerator(device, { onWarning });
}
