import { refuseValue } from '../../engine/error.ts';
import { field } from '../../engine/fields/field.ts';
import { parseField } from '../../engine/fields/parse.ts';
import { refuseExtraArguments } from '../../engine/misuse.ts';
import type { EffectAsset } from './definition.ts';
import { checkParameters, effect } from './effect.ts';
import type { Layer } from './layer-types.ts';
import { planEffect } from './plan.ts';
import { effectNamed, type PresetName, presetNames } from './presets.ts';

export interface LayerSummary {
  /** Its fields, with every default filled in and every expression worked out. */
  readonly layer: Layer;
  /** Where it is in the definition. */
  readonly path: readonly (string | number)[];
  /** The most particles that it has at one time, and the sectors or triangles that each is drawn as. */
  readonly particles: number;
  readonly parts: number;
  /** What working them all out costs, where one particle that flies freely costs 1. */
  readonly cost: number;
}

export interface EffectSummary {
  /** A field for each parameter, with its default and its range. */
  readonly parameters: EffectAsset['parameters'];
  /** The seconds for which it emits, and for which anything of it shows. Either may be `Infinity`. */
  readonly duration: number;
  readonly lifespan: number;
  /** Each comes after its parent. */
  readonly layers: readonly LayerSummary[];
}

/** What an effect or a preset comes to with some parameters. */
export function describeEffect(
  source: EffectAsset | PresetName,
  parameters: Readonly<Record<string, unknown>> = {},
): EffectSummary {
  refuseExtraArguments('describeEffect', 2, arguments);
  if (typeof source !== 'string' && source?.type !== 'effect')
    throw refuseValue(['effect'], source, "an effect, or a preset's name");
  const asset = effectNamed(
    typeof source === 'string' ? (parseField(field.choice(presetNames), source, ['preset']) as PresetName) : source,
  );
  const given = parseField(effect.fields.parameters, parameters, ['parameters']) as Record<string, unknown>;
  checkParameters(asset, given);
  const { layers, stop, end } = planEffect(asset, { parameters: given });
  return {
    parameters: asset.parameters,
    duration: stop,
    lifespan: end,
    layers: layers.map(({ layer, index, particles, parts, cost }) => ({
      layer,
      path: asset.layers[index].path,
      particles,
      parts,
      cost: particles * parts * cost,
    })),
  };
}
