import {
  type DefinedEffect,
  defineEffect,
  type EffectAsset,
  type EffectDefinition,
  loadEffect,
  parseSceneText,
  type World,
} from 'reprise';
import { type Read, urlOf } from './scene-files.ts';

/** Checks an effect's text. The textures and models of its last version are used again, unless it names others. */
export async function compileEffect(src: string, base: string, read: Read, last?: EffectAsset): Promise<DefinedEffect> {
  const url = urlOf(src, base);
  const definition = parseSceneText({ file: src, text: new TextDecoder().decode(await read(url)) }) as EffectDefinition;
  try {
    return defineEffect(definition, last?.named);
  } catch {
    return loadEffect(definition, { base: new URL('.', url), read });
  }
}

/**
 * Gives a new version of an effect to the entities that have it now. An effect is a function of its age, so that shows
 * what it would have been from its birth, with no tick run again.
 */
export class EffectSwapper {
  /** A world keeps one content under each name, so each version gets a name of its own. These are the files' own. */
  readonly #sources = new Map<string, string>();

  /** Returns how many entities have it. */
  swap(world: World, src: string, effect: DefinedEffect): number {
    const alias = `${effect.hash}/${src}`;
    const version = { ...effect, files: { ...effect.files, src: alias } };
    this.#sources.set(alias, src);
    let count = 0;
    for (const { name, fields } of world.components) {
      for (const [key, spec] of Object.entries(fields)) {
        if (spec.kind !== 'asset' || !spec.types.includes('effect')) continue;
        for (const id of world.query(name)) {
          const given = (world.get(id, name) as Record<string, string>)[key];
          if ((this.#sources.get(given) ?? given) !== src) continue;
          world.set(id, { [name]: { [key]: version } });
          count++;
        }
      }
    }
    return count;
  }
}
