export { type Settings, type SettingsInput, settingFields } from './settings.ts';
export type * from './types.ts';
