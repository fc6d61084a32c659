import type { Asset, MadeAsset } from '../../engine/assets/asset.ts';
import type { BesideFile } from '../../engine/assets/read.ts';
import { type Field, field } from '../../engine/fields/field.ts';
import type { Plain } from '../../engine/fields/parse.ts';
import type { Image } from '../image.ts';
import type { Model } from '../shape/model.ts';
import type { Expression, Quantity } from './expressions.ts';
import type { Layer, LayerDefinition } from './layer-types.ts';
import { effectLimits } from './limits.ts';
import { type EffectFieldSpec, type NumberInput, value } from './values.ts';

export const effectFormat = 1;
export const effectEnding = '.effect.json';

/** What a parameter may be given. True counts as 1, and false as 0. */
export const parameterValueField = field.either(
  [field.number({ min: -1e30, max: 1e30 }), field.boolean(), field.color({ min: -1e30, max: 1e30 })],
  { accepts: 'a finite number, true or false, 3 finite numbers, or "#rrggbb"' },
);

const parameterDetails = {
  default: parameterValueField,
  kind: field.optional(
    field.choice(['number', 'boolean', 'vector', 'color'], {
      description: 'By default that of `default`. Three numbers are a colour if the name ends in "color"',
    }),
  ),
  min: field.optional(field.number()),
  max: field.optional(field.number()),
  unit: field.optional(field.string()),
  description: field.optional(field.string()),
};

/** The fields of an effect, but for its `layers`. */
export const definitionFields: Readonly<Record<string, EffectFieldSpec>> = {
  $schema: field.optional(field.string()),
  format: field.integer({ default: effectFormat, min: 1, max: effectFormat }),
  description: field.optional(field.string()),
  parameters: field.record(
    field.either([parameterValueField, field.object(parameterDetails)], {
      accepts: `${parameterValueField.accepts}, or an object with one of those as its "default"`,
    }),
    { default: {}, maxLength: effectLimits.parameters, description: 'What a spawn may change, each with its default' },
  ),
  duration: field.optional(
    value.number({ min: 0, max: 1e9, unit: 's', description: 'How long it emits. By default, until it is stopped' }),
  ),
  scale: value.number({ default: 1, min: 0, description: 'Multiplies the `scale` of each layer' }),
  timeScale: value.number({
    default: 1,
    min: 1e-6,
    description: 'Multiplies `duration`, and the `timeScale` of each layer',
  }),
};

/** A string is a colour, as `#rrggbb`. */
export type ParameterValue = number | boolean | string | readonly number[];

export interface ParameterDefinition {
  readonly default: ParameterValue;
  readonly kind?: 'number' | 'boolean' | 'vector' | 'color';
  readonly min?: number;
  readonly max?: number;
  readonly unit?: string;
  readonly description?: string;
}

/** An effect as it is written, in a file or for `defineEffect`. */
export interface EffectDefinition {
  readonly $schema?: string;
  readonly format?: number;
  readonly description?: string;
  readonly parameters?: Readonly<Record<string, ParameterValue | ParameterDefinition>>;
  readonly duration?: NumberInput;
  readonly scale?: NumberInput;
  readonly timeScale?: NumberInput;
  readonly layers: readonly LayerDefinition[];
}

/** A file that an effect names. */
export interface EffectFile {
  /** The file itself, and any that it names in turn, by their URIs from the effect. */
  readonly sources: Readonly<Record<string, BesideFile>>;
  /** A texture's levels, from the largest down to one texel a side. Their sides are powers of two. */
  readonly levels?: readonly Image[];
  readonly model?: Pick<Model, 'geometries' | 'materials' | 'parts'>;
  readonly text?: string;
}

export type EffectFiles = Readonly<Record<string, EffectFile>>;

/** One layer of a checked effect. */
export interface CompiledLayer {
  /** Where it is in the definition. */
  readonly path: readonly (string | number)[];
  /** The index of its parent, or −1. */
  readonly parent: number;
  /** As it is with the parameters' defaults. */
  readonly fixed: Layer;
  /** Those of its fields that hold expressions, as they were written. */
  readonly varying: Plain;
}

/** An effect that has been checked. It is plain data, so a snapshot can carry it. */
export interface EffectAsset extends Asset {
  readonly type: 'effect';
  /** As it was written. */
  readonly definition: EffectDefinition;
  /** A field for each parameter, with its default. */
  readonly parameters: Readonly<Record<string, Field<unknown>>>;
  readonly defaults: Readonly<Record<string, Quantity>>;
  /** Every layer of the tree, each after its parent. */
  readonly layers: readonly CompiledLayer[];
  /** Each expression, by its text. */
  readonly expressions: Readonly<Record<string, Expression>>;
  /** The textures, models and shaders that it names, by path. */
  readonly named: EffectFiles;
  /** Whether it came out of a replay or a saved checkpoint. Its WGSL is then someone else's code. */
  readonly isFromReplay: boolean;
}

/** What `defineEffect` gives. It can be spawned as it is. */
export type DefinedEffect = MadeAsset<EffectAsset>;
