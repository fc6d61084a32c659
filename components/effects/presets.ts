import { compileDefinition } from './compile.ts';
import type { EffectAsset, EffectDefinition } from './definition.ts';
import airBurst from './presets/air-burst.effect.json';
import chips from './presets/chips.effect.json';
import dust from './presets/dust.effect.json';
import fire from './presets/fire.effect.json';
import groundBurst from './presets/ground-burst.effect.json';
import impact from './presets/impact.effect.json';
import mist from './presets/mist.effect.json';
import muzzleFlash from './presets/muzzle-flash.effect.json';
import spray from './presets/spray.effect.json';
import tracer from './presets/tracer.effect.json';
import waterBurst from './presets/water-burst.effect.json';

export const presetNames = [
  'airBurst',
  'groundBurst',
  'waterBurst',
  'muzzleFlash',
  'tracer',
  'impact',
  'spray',
  'fire',
  'chips',
  'dust',
  'mist',
] as const;

const files: Readonly<Record<PresetName, unknown>> = {
  airBurst,
  groundBurst,
  waterBurst,
  muzzleFlash,
  tracer,
  impact,
  spray,
  fire,
  chips,
  dust,
  mist,
};

export type PresetName = (typeof presetNames)[number];

/** The definition of each preset, to read or to start a new effect from. The package also has each as a file. */
export const effectPresets = files as Readonly<Record<PresetName, EffectDefinition>>;

/** Checking them all would slow every program's start, so each is checked when it is first asked for. */
class Preset {
  #asset: EffectAsset | undefined;

  constructor(private readonly name: PresetName) {}

  get asset(): EffectAsset {
    this.#asset ??= Object.freeze({ ...compileDefinition(files[this.name]), hash: `preset ${this.name}` });
    return this.#asset;
  }
}

const presets = Object.fromEntries(presetNames.map((name) => [name, new Preset(name)]));

/** The effect that a field names, whether by a preset's name or as a file. */
export function effectNamed(source: EffectAsset | PresetName): EffectAsset {
  return typeof source === 'string' ? presets[source].asset : source;
}
