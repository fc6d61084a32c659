import { openDevice } from '../three/dawn.ts';

export const device = await openDevice();
