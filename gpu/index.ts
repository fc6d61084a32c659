export type { Camera } from '../components/camera.ts';
export * from './bounce/index.ts';
export { cameraRay } from './common/view.ts';
export { createRenderer } from './renderer.ts';
export { type Settings, type SettingsInput, settingFields } from './settings.ts';
export type * from './types.ts';
export { waterQualities } from './water/settings.ts';
