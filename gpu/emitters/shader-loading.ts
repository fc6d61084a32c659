import type { EffectAsset } from '../../components/effects/definition.ts';
import { effect } from '../../components/effects/effect.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { replaceable } from '../../queries/effects/built-in.ts';
import { entitiesWhere } from '../../queries/tracked.ts';
import type { Extension, Feature, Host } from '../core/graph/feature.ts';
import type { SceneInput } from '../core/graph/input.ts';
import { particles } from '../particles/feature.ts';
import { type Programs, programsOf, shaderNumber } from '../particles/programs.ts';

/** The effects with their own WGSL that an entity is drawn as. */
function effectsWithShaders(reader: Reader<Component>, id: number): EffectAsset[] {
  return [reader.view(id, effect)?.src, ...replaceable.map((component) => reader.view(id, component)?.effect)].filter(
    (source): source is EffectAsset =>
      typeof source === 'object' && source.layers.some(({ fixed }) => fixed.wgsl !== undefined),
  );
}

const idsWithShaders = entitiesWhere(
  [effect, ...replaceable],
  (reader, id) => effectsWithShaders(reader, id).length > 0,
);

const createLoading = () => ({
  /** Those that do not compile. Their layers are drawn from their data alone. */
  failed: new Set<string>(),
  key: '0 0',
  extension: undefined as Extension | undefined,
});

async function build(host: Host, { texts, copies }: Programs, failed: Set<string>) {
  const { copiesWith, shaderFault } = await import('./own-shaders.ts');
  const usable = new Map<number, string>();
  for (const [index, [text, layer]] of [...texts].entries()) {
    if (failed.has(text)) continue;
    const fault = await shaderFault(host.device, text, layer);
    if (fault) {
      failed.add(text);
      throw fault;
    }
    usable.set(index + 1, text);
  }
  const made = copiesWith(host, usable);
  copies.push(made);
  return { pipelines: [...made.values()] };
}

/** The pipelines for all the WGSL of effects that a renderer has met, with that of this scene. */
export function shaderExtension(base: Feature, input: SceneInput): Extension | undefined {
  const { reader } = input;
  for (const id of idsWithShaders(reader))
    for (const source of effectsWithShaders(reader, id))
      for (const { fixed } of source.layers) shaderNumber(input, source, fixed);
  const [programs, loading] = [programsOf(input), reader.cached(createLoading)];
  const key = `${programs.texts.size} ${loading.failed.size}`;
  if (key !== loading.key) {
    let building: ReturnType<typeof build> | undefined;
    loading.key = key;
    loading.extension = {
      name: 'shaders of effects',
      extends: base,
      needs: [particles],
      load: (host) => {
        building ??= build(host, programs, loading.failed).catch((error) => {
          building = undefined;
          throw error;
        });
        return building;
      },
    };
  }
  return loading.extension;
}
