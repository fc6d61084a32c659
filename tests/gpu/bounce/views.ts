import { side } from './rooms.ts';

export const settings = { width: side, height: side, shadowDistance: 8, ambientOcclusion: false };

export const grey = [0.7, 0.7, 0.7];
export const blue = [0.03, 0.13, 0.62];
export const inRoom = { position: [1, 0, 2], target: [1, -0.3, -2], fov: 60 };
export const brightest = ({ data }) => Math.max(...data.filter((_, index) => index % 4 < 3));
