import { requestDevice } from '../../../gpu/core/device/request.ts';
import { openDawn } from '../../../tools/node/dawn.ts';

/** A device on Dawn, with the globals that three.js expects of a browser. Its animation loop never ticks. */
export async function openDevice(): Promise<GPUDevice> {
  const gpu = await openDawn();
  const device = await requestDevice(gpu);
  // Dawn crashes the process if its instance is collected before a device made from it.
  Object.defineProperty(device, Symbol('instance'), { value: gpu });
  const navigator = { userAgent: 'Dawn', gpu: { getPreferredCanvasFormat: () => 'rgba8unorm' } };
  Object.defineProperty(globalThis, 'navigator', { value: navigator, configurable: true });
  Object.assign(globalThis, {
    self: globalThis,
    requestAnimationFrame: () => 0,
    cancelAnimationFrame: () => undefined,
  });
  return device;
}
