// The kinds of value in an effect file. Each is a field that also says how it may vary, for an editor to build on.
import { describeField } from '../../engine/fields/describe.ts';
import {
  type Field,
  type FieldOptions,
  type FieldSpec,
  type Fields,
  field,
  type Range,
} from '../../engine/fields/field.ts';
import type { Vec3 } from '../../engine/math/vec3.ts';
import { effectLimits } from './limits.ts';

/** A number, or an expression of the effect's parameters. */
export type NumberInput = number | string;
/** Three numbers or expressions, or one expression. A colour may also be `#rrggbb`. */
export type VectorInput = readonly NumberInput[] | string;

export const rangeSources = ['random', 'shared', 'order', 'shape'] as const;

/** A value that differs between particles, or over time. The range, the curve and the envelope are multiplied. */
export interface VaryingInput<Input> {
  readonly min?: Input;
  readonly max?: Input;
  readonly by?: (typeof rangeSources)[number];
  readonly power?: number;
  readonly vary?: number;
  readonly curve?: readonly (readonly [at: NumberInput, value: Input])[];
  readonly envelope?: readonly (readonly [at: NumberInput, value: Input])[];
  readonly smooth?: boolean;
}

/** A curve's key: where it is, from 0 to 1, and then its value. */
export type Key<Value> = readonly [at: number, value: Value];

/** The same with its expressions worked out. A constant has equal `min` and `max`, and no keys. */
export interface Varying<Value> {
  readonly min: Value;
  readonly max: Value;
  readonly by: (typeof rangeSources)[number];
  readonly power: number;
  readonly vary: number;
  readonly curve: readonly Key<Value>[];
  readonly envelope: readonly Key<Value>[];
}

/** What a field of an effect says beside its `FieldSpec`. */
export interface ValueForm {
  /** The constant that it, and each end of its range and each key of its curves, comes to. */
  readonly constant: FieldSpec;
  /**
   * How it may vary. `never`: it is a constant or an expression. `birth`: it may also be a range, and have an envelope.
   * `life`: it may also have a curve over a particle's life. `emission`: a range, and a curve over the layer's duration.
   */
  readonly varies: 'never' | 'birth' | 'life' | 'emission';
}

export type EffectFieldSpec = FieldSpec & {
  readonly form?: ValueForm;
  /** The kinds of layer or shape that it applies to. By default all. */
  readonly kinds?: readonly string[];
};

type Options<Input> = FieldOptions<Input> & Range;

const expression = field.string({ description: "An expression of the effect's parameters" });
const numberOrExpression = field.either([field.number(), expression], { accepts: 'a finite number or an expression' });

function keysOf(value: FieldSpec, description: string): FieldSpec {
  const key = field.list(field.either([field.number(), value]), {
    minLength: 2,
    maxLength: 2,
    accepts: 'a key: [where it is from 0 to 1, its value]',
  });
  const accepts = `a list of 1 to ${effectLimits.keys} keys, each [where it is from 0 to 1, its value]`;
  return field.optional(field.list(key, { minLength: 1, maxLength: effectLimits.keys, accepts, description }));
}

function varyingFields(value: FieldSpec, varies: ValueForm['varies']): Fields {
  const curveSpan = varies === 'life' ? "a particle's life" : "the layer's duration";
  return {
    min: field.optional(value),
    max: field.optional(value),
    by: field.choice(rangeSources, { default: 'random', description: 'What places a particle within the range' }),
    power: field.number({ default: 1, min: 0.01, max: 100, description: 'Above 1, more particles are near `min`' }),
    vary: field.number({
      default: 0,
      min: 0,
      max: 1,
      description: 'Each particle also loses up to this share, at random',
    }),
    ...(varies !== 'birth' && { curve: keysOf(value, `Over ${curveSpan}`) }),
    ...(varies !== 'emission' && { envelope: keysOf(value, "Over the layer's emission, as it stands at the birth") }),
    smooth: field.boolean({ default: false, description: 'Curves bend through their keys, and do not overshoot' }),
  };
}

function valueField(constant: FieldSpec, varies: ValueForm['varies'], options: Options<unknown>): Field<never> {
  const { min, max, ...common } = options;
  const parts = constant.kind === 'number' ? [] : [field.list(numberOrExpression, { minLength: 3, maxLength: 3 })];
  const forms = [constant, ...parts, expression];
  const accepts = `${describeField(constant)}, or an expression`;
  const form = { constant, varies };
  if (varies === 'never') return Object.assign(field.either(forms, { ...common, accepts }), { form }) as Field<never>;
  const varying = field.object(varyingFields(field.either(forms, { accepts }), varies));
  const others = varies === 'birth' ? 'or a range' : 'a range or a curve';
  const spec = field.either([...forms, varying], {
    ...common,
    accepts: `${describeField(constant)}, an expression, ${others}`,
  });
  return Object.assign(spec, { form }) as Field<never>;
}

const rangeOf = ({ min = -1e9, max = 1e9, unit }: Options<unknown>) => ({ min, max, unit });
const numberSpec = (options: Options<unknown>): FieldSpec => field.number(rangeOf(options));
const vectorSpec = (options: Options<unknown>): FieldSpec => field.vec3(rangeOf(options));
const colorSpec = ({ max = 60_000 }: Options<unknown>): FieldSpec => field.color({ max });

type Varies = Exclude<ValueForm['varies'], 'never'>;
type Input<Constant> = Constant | VaryingInput<Constant>;

export type VaryingNumber = Field<Varying<number>, Input<NumberInput>>;
export type VaryingVector = Field<Varying<Vec3>, Input<VectorInput>>;

export const value = {
  number: (options: Options<NumberInput>): Field<number, NumberInput> =>
    valueField(numberSpec(options), 'never', options),
  vector: (options: Options<VectorInput>): Field<Vec3, VectorInput> =>
    valueField(vectorSpec(options), 'never', options),
  color: (options: Options<VectorInput>): Field<Vec3, VectorInput> => valueField(colorSpec(options), 'never', options),
  varyingNumber: (varies: Varies, options: Options<Input<NumberInput>>): VaryingNumber =>
    valueField(numberSpec(options), varies, options),
  varyingVector: (varies: Varies, options: Options<Input<VectorInput>>): VaryingVector =>
    valueField(vectorSpec(options), varies, options),
  varyingColor: (varies: Varies, options: Options<Input<VectorInput>>): VaryingVector =>
    valueField(colorSpec(options), varies, options),
};

/** Marks fields as applying only to some kinds of layer or shape. */
export function forKinds<Own extends Fields>(kinds: readonly string[], fields: Own): Own {
  return Object.fromEntries(Object.entries(fields).map(([name, spec]) => [name, { ...spec, kinds }])) as Fields as Own;
}

/** The greatest size that any part of a value reaches. */
export function greatestOf({ min, max, curve, envelope }: Varying<number | Vec3>): number {
  const size = (one: number | Vec3): number =>
    typeof one === 'number' ? Math.abs(one) : Math.max(Math.abs(one[0]), Math.abs(one[1]), Math.abs(one[2]));
  const peak = (keys: readonly Key<number | Vec3>[]): number =>
    keys.reduce((most, key) => Math.max(most, size(key[1])), keys.length ? 0 : 1);
  return Math.max(size(min), size(max)) * peak(curve) * peak(envelope);
}

/** The least that a value which is never negative comes to at a birth. */
export function leastAtBirth({ min, max, vary, envelope }: Varying<number>): number {
  return Math.min(min, max) * (1 - vary) * (envelope.length ? Math.min(...envelope.map((key) => key[1])) : 1);
}
