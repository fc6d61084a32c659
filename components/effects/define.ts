import { makeAsset } from '../../engine/assets/read.ts';
import { RepriseError } from '../../engine/error.ts';
import { refuseExtraArguments } from '../../engine/misuse.ts';
import { deepFreeze } from '../../engine/patch.ts';
import { compileDefinition, withFiles } from './compile.ts';
import {
  type DefinedEffect,
  type EffectAsset,
  type EffectDefinition,
  type EffectFiles,
  effectEnding,
  effectFormat,
} from './definition.ts';
import { effectLimits } from './limits.ts';

export function checkEffectSize({ length }: Uint8Array): void {
  if (length > effectLimits.bytes)
    throw new RepriseError(`the effect takes ${length} bytes; the limit is ${effectLimits.bytes}`);
}

/**
 * Checks an effect, and gives it in a form that `effect.src` takes. One that names textures, models or shaders needs
 * `loadEffect`, or else the `named` of an effect that has already loaded them.
 */
export function defineEffect(definition: EffectDefinition, named: EffectFiles = {}): DefinedEffect {
  refuseExtraArguments('defineEffect', 2, arguments);
  const effect = withFiles(compileDefinition(definition), named);
  const text = JSON.stringify({ format: effectFormat, ...definition });
  const bytes = new TextEncoder().encode(text);
  checkEffectSize(bytes);
  const beside = Object.assign({}, ...Object.values(effect.named).map((file) => file.sources));
  return makeAsset<EffectAsset>({ ...effect, definition: deepFreeze(JSON.parse(text)) }, effectEnding, bytes, beside);
}
