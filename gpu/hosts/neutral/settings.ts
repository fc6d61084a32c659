import { RepriseError } from '../../../engine/error.ts';
import { bounceSettings } from '../../bounce/settings.ts';
import { resolveSettings, type Settings, type SettingsInput } from '../../settings.ts';

const ofPicture = [
  'exposure',
  'toneMap',
  'bloom',
  'antialias',
  'resolutionScale',
  'ambientOcclusion',
  'transparentLayers',
] as const;

type HostSetting = (typeof ofPicture)[number] | keyof typeof bounceSettings;

export type EffectSettings = Omit<Settings, HostSetting>;
export type EffectSettingsInput = Omit<SettingsInput, HostSetting>;

/** Refuses a change that would do nothing, since it is to work that the host does. */
export function resolveEffectSettings(changes: EffectSettingsInput, current?: Settings): Settings {
  const before = current ?? resolveSettings({});
  const settings = resolveSettings(changes, before, ofPicture);
  for (const name of [...ofPicture, ...Object.keys(bounceSettings)] as HostSetting[])
    if (settings[name] !== before[name])
      throw new RepriseError(`settings.${name} has no effect here: the host lights and develops its own picture`, {
        path: ['settings', name],
      });
  return settings;
}
