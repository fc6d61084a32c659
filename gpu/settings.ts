import type { Inputs, Values } from '../engine/fields/field.ts';
import { isPlain, parseFields, parseGiven } from '../engine/fields/parse.ts';
import { clamp } from '../engine/math/scalar.ts';
import { bounceSettings } from './bounce/settings.ts';
import { debugSettings } from './debug/settings.ts';
import { effectSettings } from './effects/settings.ts';
import { glassSettings } from './glass/settings.ts';
import { lightingSettings } from './lighting/settings.ts';
import { plantSettings } from './plants/settings.ts';
import { postSettings } from './post/settings.ts';
import { qualities, qualitySettings } from './qualities.ts';
import { shadowSettings } from './shadows/settings.ts';
import { smokeSettings } from './smoke/settings.ts';
import { underwaterSettings } from './underwater/settings.ts';
import { waterSettings } from './water/settings.ts';

/** The settings of every feature. */
export const settingFields = {
  ...qualitySettings,
  ...postSettings,
  ...lightingSettings,
  ...shadowSettings,
  ...glassSettings,
  ...plantSettings,
  ...effectSettings,
  ...smokeSettings,
  ...waterSettings,
  ...underwaterSettings,
  ...bounceSettings,
  ...debugSettings,
};

export type Settings = Readonly<Values<typeof settingFields>>;
export type SettingsInput = Inputs<typeof settingFields>;

/** `current`, or the defaults, with `changes` applied. A `quality` leaves the settings named in `spared` alone. */
export function resolveSettings(changes: SettingsInput, current?: Settings, spared: readonly string[] = []): Settings {
  const clamped: unknown = isPlain(changes) ? { ...changes } : changes;
  for (const [name, spec] of Object.entries(settingFields)) {
    if ('isClamped' in spec && spec.kind === 'number' && isPlain(clamped) && Number.isFinite(clamped[name]))
      clamped[name] = clamp(
        spec.integer ? Math.round(clamped[name] as number) : (clamped[name] as number),
        spec.min as number,
        spec.max as number,
      );
  }
  const given = parseGiven(settingFields, clamped, ['settings']) as Partial<Settings>;
  const level = Object.entries(given.quality ? qualities[given.quality] : {}).filter(
    ([name]) => !spared.includes(name),
  );
  return Object.freeze(
    parseFields(settingFields, { ...current, ...Object.fromEntries(level), ...given }, ['settings']),
  );
}
