import { compileDefinition } from './compile.ts';
import type { EffectAsset, EffectDefinition } from './definition.ts';
import airBurst from './presets/air-burst.effect.json';
import bulletMark from './presets/bullet-mark.effect.json';
import chips from './presets/chips.effect.json';
import dust from './presets/dust.effect.json';
import embers from './presets/embers.effect.json';
import fire from './presets/fire.effect.json';
import fireworks from './presets/fireworks.effect.json';
import flamethrower from './presets/flamethrower.effect.json';
import groundBurst from './presets/ground-burst.effect.json';
import impact from './presets/impact.effect.json';
import mist from './presets/mist.effect.json';
import muzzleFlash from './presets/muzzle-flash.effect.json';
import plasmaBlast from './presets/plasma-blast.effect.json';
import portal from './presets/portal.effect.json';
import rain from './presets/rain.effect.json';
import rocketTrail from './presets/rocket-trail.effect.json';
import shockRing from './presets/shock-ring.effect.json';
import snow from './presets/snow.effect.json';
import spray from './presets/spray.effect.json';
import steam from './presets/steam.effect.json';
import tracer from './presets/tracer.effect.json';
import waterBurst from './presets/water-burst.effect.json';
import weldingSparks from './presets/welding-sparks.effect.json';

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
  'bulletMark',
  'rocketTrail',
  'flamethrower',
  'plasmaBlast',
  'portal',
  'fireworks',
  'rain',
  'snow',
  'embers',
  'steam',
  'weldingSparks',
  'shockRing',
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
  bulletMark,
  rocketTrail,
  flamethrower,
  plasmaBlast,
  portal,
  fireworks,
  rain,
  snow,
  embers,
  steam,
  weldingSparks,
  shockRing,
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
