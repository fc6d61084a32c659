import { field, type Inputs, type Values } from '../engine/fields/field.ts';
import { isPlain, parseFields, parseGiven } from '../engine/fields/parse.ts';
import { clamp } from '../engine/math/scalar.ts';
import { bounceFields } from './bounce/settings.ts';
import { waterFields, waterQualityFields } from './water/settings.ts';

/** These trade quality for time, and are clamped to their ranges. */
const qualityFields = {
  marchSteps: field.integer({
    default: 32,
    min: 8,
    max: 64,
    description: 'Samples across a cloud of fire and smoke; fewer are cheaper and grainier',
  }),
  volumeDownsample: field.integer({
    default: 2,
    min: 1,
    max: 4,
    description: "Fire and smoke are marched at 1/n of the picture's width and height",
  }),
  shadowResolution: field.integer({
    default: 2048,
    min: 128,
    max: 4096,
    description: 'Texels along a side of each of the four sun shadow cascades',
  }),
  supersampling: field.integer({
    default: 1,
    min: 1,
    max: 4,
    description: 'The picture is drawn n times as wide and high and averaged down, for stills and film',
  }),
  transparentLayers: field.integer({
    default: 4,
    min: 1,
    max: 8,
    description: 'Transparent surfaces kept at each pixel, nearest first',
  }),
  plantSamples: field.integer({
    default: 4,
    min: 0,
    max: 4,
    description: 'Samples in each pixel for blades of grass and distant trees; 0 leaves them out',
  }),
  ...waterQualityFields,
};

export const settingFields = {
  ...qualityFields,
  exposure: field.number({ default: 1, min: 0, max: 1e6, description: 'Multiplies radiance before the tone map' }),
  toneMap: field.choice(['aces', 'agx', 'neutral', 'none'], { default: 'aces', description: '`none` clips' }),
  bloom: field.number({ default: 0.05, min: 0, max: 1, description: 'The share of light that spreads as glow' }),
  antialias: field.boolean({ default: true, description: 'Smooths edges, from this picture alone' }),
  ambientOcclusion: field.boolean({ default: true, description: 'Dims sky light in creases and where things meet' }),
  shadows: field.boolean({ default: true, description: 'Solids shade each other from the sun' }),
  shadowDistance: field.number({
    default: 150,
    min: 0.1,
    max: 1e5,
    unit: 'm',
    description: 'How far from the camera they do',
  }),
  shadowSoftness: field.number({
    default: 1,
    min: 0,
    max: 10,
    unit: '°',
    description: 'The width of the sun, as shadows see it',
  }),
  enabled: field.boolean({ default: true, description: 'Draws effects at all' }),
  sizeScale: field.number({
    default: 1,
    min: 0.001,
    max: 1000,
    description: "Multiplies every explosion's own `sizeScale`",
  }),
  sparks: field.boolean({ default: true, description: 'Draws sparks, debris, clods and dust' }),
  flashLight: field.boolean({ default: true, description: 'Effects light their surroundings' }),
  scorchMarks: field.boolean({ default: true, description: 'Ground bursts mark the ground' }),
  smokeShadows: field.boolean({ default: true, description: 'Smoke shades the scene from the sun' }),
  tracers: field.boolean({ default: true, description: 'Draws streaks behind projectiles' }),
  ...waterFields,
  ...bounceFields,
};

export type Settings = Readonly<Values<typeof settingFields>>;
export type SettingsInput = Inputs<typeof settingFields>;

/** `current`, or the defaults, with `changes` applied. */
export function resolveSettings(changes: SettingsInput, current?: Settings): Settings {
  const clamped: unknown = isPlain(changes) ? { ...changes } : changes;
  for (const [name, spec] of Object.entries(qualityFields)) {
    if (spec.kind === 'number' && isPlain(clamped) && Number.isFinite(clamped[name]))
      clamped[name] = clamp(
        spec.integer ? Math.round(clamped[name] as number) : (clamped[name] as number),
        spec.min as number,
        spec.max as number,
      );
  }
  return Object.freeze(
    parseFields(settingFields, { ...current, ...parseGiven(settingFields, clamped, ['settings']) }, ['settings']),
  );
}
