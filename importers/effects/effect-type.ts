import { compileDefinition, withFiles } from '../../components/effects/compile.ts';
import { checkEffectSize, defineEffect } from '../../components/effects/define.ts';
import {
  type DefinedEffect,
  type EffectAsset,
  type EffectDefinition,
  effectEnding,
} from '../../components/effects/definition.ts';
import type { AssetType } from '../../engine/assets/asset.ts';
import { readFile, urlsOf } from '../../engine/assets/files.ts';
import { type AssetOptions, readerBeside } from '../../engine/assets/read.ts';
import { onlyKeys, RepriseError } from '../../engine/error.ts';
import { refuseExtraArguments } from '../../engine/misuse.ts';
import { parseSceneText, sceneLocator } from '../../engine/scene/text.ts';
import { readNamedFiles } from './named-files.ts';

export const effectType: AssetType<EffectAsset> = {
  type: 'effect',
  extensions: [effectEnding, `${effectEnding}c`],
  async decode(bytes, readBeside, reading) {
    const { src = '', isFromReplay = false } = reading;
    checkEffectSize(bytes);
    const source = { file: /^data:/i.test(src) ? 'data' : src, text: new TextDecoder().decode(bytes) };
    const definition = parseSceneText(source);
    try {
      const effect = compileDefinition(definition);
      return { ...withFiles(effect, await readNamedFiles(effect, readBeside, reading)), isFromReplay };
    } catch (error) {
      if (!(error instanceof RepriseError)) throw error;
      throw new RepriseError(`${sceneLocator(source)(error.path)}: ${error.message}`, {
        path: error.path,
        cause: error.cause,
      });
    }
  },
};

/** As `defineEffect`, and it reads the textures, models and shaders that the definition names. */
export async function loadEffect(definition: EffectDefinition, options: AssetOptions = {}): Promise<DefinedEffect> {
  refuseExtraArguments('loadEffect', 2, arguments);
  onlyKeys('option', options, ['base', 'read']);
  const [beside] = urlsOf(effectEnding, options.base);
  const reading = { edition: 1, isStored: false, noteAdjustment: () => undefined };
  return defineEffect(
    definition,
    await readNamedFiles(compileDefinition(definition), readerBeside(beside, options.read ?? readFile), reading),
  );
}
