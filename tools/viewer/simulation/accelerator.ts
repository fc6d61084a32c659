import { createAccelerator } from 'reprise/gpu';
import type { OpenAccelerator } from '../../scene/stepper.ts';

/** Opens an accelerator on a device of the worker's own, which is released when the worker ends. */
export const openInWorker: OpenAccelerator = async () => {
  const adapter = await globalThis.navigator?.gpu?.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter || adapter.info.isFallbackAdapter) return undefined;
  return adapter.requestDevice({ label: 'reprise' }).then(createAccelerator, () => undefined);
};
