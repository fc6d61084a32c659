import { openDevice } from '../three/headless.ts';

export const device = await openDevice();
