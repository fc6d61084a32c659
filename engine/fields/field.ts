import type { Asset, GridAsset, MadeAsset } from '../assets/asset.ts';
import type { Quat } from '../math/quat.ts';
import type { Vec2, Vec3 } from '../math/vec3.ts';

export interface FieldOptions<Value> {
  /** With no default, a field must be given, unless it is `optional` or `derived`. */
  readonly default?: Value;
  readonly unit?: string;
  readonly description?: string;
  /** What it takes, in words that follow "it must be", where those of its kind would not do. */
  readonly accepts?: string;
  /** Its value at the spawn says who or what caused the entity, and so counts in `causeOf`. */
  readonly cause?: boolean;
}

export interface Range {
  readonly min?: number;
  readonly max?: number;
  /** For a vector whose range was once wider: stored parts up to this size are clamped, and not refused. */
  readonly storedLimit?: number;
}

export interface Blended {
  /** A snapshot places the field between its values at the last two ticks. */
  readonly interpolate?: boolean;
}

type Kind =
  | ({ readonly kind: 'number'; readonly integer?: boolean } & Range)
  | ({ readonly kind: 'vector'; readonly size: 2 | 3; readonly nonZero?: 'each' | 'any' } & Range)
  | ({ readonly kind: 'color' } & Range)
  | { readonly kind: 'quaternion' | 'boolean' | 'entity' | 'string' }
  | { readonly kind: 'choice'; readonly choices: readonly string[] }
  | { readonly kind: 'asset'; readonly types: readonly string[]; readonly names?: readonly string[] }
  | ({ readonly kind: 'grid'; readonly minSide: number; readonly maxSide: number } & Range)
  | { readonly kind: 'list'; readonly item: FieldSpec; readonly minLength?: number; readonly maxLength: number }
  | { readonly kind: 'object'; readonly fields: Fields }
  | { readonly kind: 'record'; readonly item: FieldSpec; readonly maxLength: number }
  | { readonly kind: 'either'; readonly options: readonly FieldSpec[] };

/** Plain data, so that a snapshot can carry it and a tool can build a form or a schema from it. */
export type FieldSpec = Kind &
  FieldOptions<unknown> &
  Blended & { readonly optional?: boolean; readonly derived?: boolean };

/** A field with its three types: what `get` returns, what `spawn` takes, and what `view` returns. */
export type Field<Value, Input = Value, View = Value> = FieldSpec & {
  readonly typed?: { value: Value; input: Input; view: View };
};

export type Fields = { readonly [name: string]: Field<unknown> };

type Typed<F extends Field<unknown>> = NonNullable<F['typed']>;
export type Values<F extends Fields> = { -readonly [K in keyof F]: Typed<F[K]>['value'] };
export type Inputs<F extends Fields> = { readonly [K in keyof F]?: Typed<F[K]>['input'] };
export type Views<F extends Fields> = { readonly [K in keyof F]: Typed<F[K]>['view'] };

type Numbers = readonly number[];
type VectorOptions = FieldOptions<Numbers> & Range & Blended & { readonly nonZero?: 'each' | 'any' };

/** The kinds of field that a component can have. */
export const field = {
  number: (options: FieldOptions<number> & Range & Blended = {}): Field<number> => ({ ...options, kind: 'number' }),
  integer: (options: FieldOptions<number> & Range = {}): Field<number> => ({
    ...options,
    kind: 'number',
    integer: true,
  }),
  boolean: (options: FieldOptions<boolean> = {}): Field<boolean> => ({ ...options, kind: 'boolean' }),
  string: (options: FieldOptions<string> = {}): Field<string> => ({ ...options, kind: 'string' }),
  choice: <const Choice extends string>(
    choices: readonly Choice[],
    options: FieldOptions<NoInfer<Choice>> = {},
  ): Field<Choice> => ({ ...options, kind: 'choice', choices }),
  vec2: (options: VectorOptions = {}): Field<Vec2, Numbers> => ({ ...options, kind: 'vector', size: 2 }),
  vec3: (options: VectorOptions = {}): Field<Vec3, Numbers> => ({ ...options, kind: 'vector', size: 3 }),
  /** Linear RGB, from 0 to 1 unless `max` says more; `#rrggbb` is read as sRGB. */
  color: (options: FieldOptions<Numbers> & Range = {}): Field<Vec3, Numbers | `#${string}`> => ({
    min: 0,
    max: 1,
    ...options,
    kind: 'color',
  }),
  quaternion: (options: FieldOptions<Numbers> & Blended = {}): Field<Quat, Numbers> => ({
    default: [0, 0, 0, 1],
    ...options,
    kind: 'quaternion',
  }),
  /** Another entity, given by id or name; 0 is none. The id stays when that entity goes. */
  entity: (options: FieldOptions<never> = {}): Field<number, number | string> => ({
    ...options,
    default: 0,
    kind: 'entity',
  }),
  /**
   * The path of a file that `world.load` has read as one of `types`, an asset that was made in code, or one of `names`,
   * which need no file. Inside an object, `view` gives it as its path. It cannot be inside a list.
   */
  asset: <Loaded extends Asset, const Name extends string = never>(
    types: readonly Loaded['type'][],
    options: FieldOptions<never> & { readonly names?: readonly Name[] } = {},
  ): Field<string, string | MadeAsset<Loaded>, Loaded | Name> => ({ ...options, kind: 'asset', types }),
  /** Rows of numbers, hashed once and shared like an asset. */
  grid: (
    options: FieldOptions<never> & Range & { readonly minSide: number; readonly maxSide: number },
  ): Field<number[][], readonly ArrayLike<number>[], GridAsset> => ({ ...options, kind: 'grid' }),
  list: <Value, Input>(
    item: Field<Value, Input, unknown>,
    options: FieldOptions<readonly Input[]> & { readonly minLength?: number; readonly maxLength: number },
  ): Field<Value[], readonly Input[], readonly Value[]> => ({ ...options, kind: 'list', item }),
  object: <F extends Fields>(fields: F, options: FieldOptions<Inputs<F>> = {}): Field<Values<F>, Inputs<F>> => ({
    ...options,
    kind: 'object',
    fields,
  }),
  /** An object with keys of any name, whose values are all of one kind. */
  record: <Value, Input>(
    item: Field<Value, Input, unknown>,
    options: FieldOptions<Readonly<Record<string, Input>>> & { readonly maxLength: number },
  ): Field<Record<string, Value>, Readonly<Record<string, Input>>> => ({ ...options, kind: 'record', item }),
  /** The first of `options` that accepts the value. */
  either: <const Options extends readonly Field<unknown>[]>(
    options: Options,
    rest: FieldOptions<Typed<Options[number]>['input']> = {},
  ): Field<Typed<Options[number]>['value'], Typed<Options[number]>['input']> => ({ ...rest, kind: 'either', options }),
  /** May be left out, and `null` clears it. */
  optional: <Value, Input, View>(
    spec: Field<Value, Input, View>,
  ): Field<Value | undefined, Input | null, View | undefined> => ({
    ...spec,
    optional: true,
  }),
  /** May be left out, and then the component's `settle` works it out. */
  derived: <Value, Input, View>(spec: Field<Value, Input, View>): Field<Value, Input, View> => ({
    ...spec,
    derived: true,
  }),
};
