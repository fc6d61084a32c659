// The code and the defines that veil a fragment in the shaders of Babylon.js.
import { Constants } from '@babylonjs/core/Engines/constants.js';
import { ShaderStore } from '@babylonjs/core/Engines/shaderStore.js';
import { BaseParticleSystem } from '@babylonjs/core/Particles/baseParticleSystem.js';
import { veilShader } from '../neutral/veil.ts';

/** The name of the texture in shaders, and of the plugin. */
export const name = 'repriseVeil';
export const declarations = ['#ifdef REPRISE_VEIL', `var ${name}: texture_2d<u32>;`, veilShader, '#endif'].join('\n');

/** The statement that veils the variable `color`. A define says how the fragment is blended. */
export const veiling = (color: string): string =>
  Object.entries({ STRAIGHT: '1.0', PREMULTIPLIED: `${color}.a`, ADDITIVE: '0.0' })
    .flatMap(([blending, cover]) => [
      `#ifdef REPRISE_VEIL_${blending}`,
      `${color} = vec4f(veiled(${name}, fragmentInputs.position.xyz, ${color}.rgb, ${cover}), ${color}.a);`,
      '#endif',
    ])
    .join('\n');

export const blendings: Readonly<Record<number, string>> = {
  [Constants.ALPHA_COMBINE]: 'STRAIGHT',
  [Constants.ALPHA_PREMULTIPLIED]: 'PREMULTIPLIED',
  [Constants.ALPHA_PREMULTIPLIED_PORTERDUFF]: 'PREMULTIPLIED',
  [Constants.ALPHA_ADD]: 'ADDITIVE',
  [Constants.ALPHA_ONEONE]: 'ADDITIVE',
  [Constants.ALPHA_SCREENMODE]: 'ADDITIVE',
};
export const particleBlendings: Readonly<Record<number, string>> = {
  [BaseParticleSystem.BLENDMODE_STANDARD]: 'STRAIGHT',
  [BaseParticleSystem.BLENDMODE_ADD]: 'ADDITIVE',
  [BaseParticleSystem.BLENDMODE_ONEONE]: 'ADDITIVE',
};

export const definesFor = (blending: string | undefined): Record<string, boolean> => ({
  REPRISE_VEIL: blending !== undefined,
  REPRISE_VEIL_STRAIGHT: blending === 'STRAIGHT',
  REPRISE_VEIL_PREMULTIPLIED: blending === 'PREMULTIPLIED',
  REPRISE_VEIL_ADDITIVE: blending === 'ADDITIVE',
});

export const defineLines = (blending: string | undefined): string[] =>
  Object.entries(definesFor(blending)).flatMap(([define, isSet]) => (isSet ? [`#define ${define}`] : []));

/** Particles and sprites take no plugins, so their shaders get the code, which does nothing without our defines. */
export function extendShader({ name: key }: { name: string }, color: string): void {
  const shaders = ShaderStore.ShadersStoreWGSL;
  if (shaders[key].includes(name)) return;
  shaders[key] = shaders[key]
    .replace('@fragment', `${declarations}\n$&`)
    .replace(`fragmentOutputs.color=${color};`, `${veiling(color)}\n$&`);
}
