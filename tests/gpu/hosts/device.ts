import { setMaxListeners } from 'node:events';
import { openDevice } from '../three/dawn.ts';

export const device = await openDevice();

// Engines that ask for a device of their own are given this one.
setMaxListeners(32, device);
// Dawn's set of features lacks `forEach`.
Object.defineProperty(device, 'features', { value: new Set(device.features) });
const { features, limits, adapterInfo: info } = device;
const adapter = { features, limits, info, requestDevice: async () => device };
Object.assign(navigator.gpu, { requestAdapter: async () => adapter, wgslLanguageFeatures: new Set() });
