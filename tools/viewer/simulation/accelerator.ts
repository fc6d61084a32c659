import { createAccelerator } from 'reprise/gpu';
import type { OpenAccelerator } from '../../scene/stepper.ts';

/** On a device of the worker's own, which ends with it. */
export const openInWorker: OpenAccelerator = async () => {
  const adapter = await globalThis.navigator?.gpu?.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter || adapter.info.isFallbackAdapter) return undefined;
  return adapter.requestDevice({ label: 'reprise' }).then(createAccelerator, () => undefined);
};
