// Works out a field's expressions for some parameters, and gives every value one form.
import { type Path, RepriseError, refuseValue, showPath, showValue } from '../../engine/error.ts';
import { describeField } from '../../engine/fields/describe.ts';
import type { FieldSpec, Fields, Range } from '../../engine/fields/field.ts';
import { accept, isPlain, type Plain } from '../../engine/fields/parse.ts';
import { clamp } from '../../engine/math/index.ts';
import { smoothed } from './curves.ts';
import { type Expression, evaluate, type ParameterValues, type Quantity } from './expressions.ts';
import type { EffectFieldSpec, Key, ValueForm, Varying, VaryingInput } from './values.ts';

export interface Scope {
  readonly values: ParameterValues;
  expressionOf(text: string, path: Path): Expression;
  /** Whether a result that is out of range is refused. Otherwise it is clamped, as it must be in mid-game. */
  readonly isStrict: boolean;
}

const placeSpec: FieldSpec = { kind: 'number', min: 0, max: 1 };

function clamped(spec: FieldSpec & Range, result: unknown): Quantity {
  const part = (one: unknown): number => clamp(Number(one) || 0, spec.min ?? -1e9, spec.max ?? 1e9);
  return spec.kind === 'number' ? part(result) : [0, 1, 2].map((axis) => part((result as number[])?.[axis]));
}

function resolveConstant(spec: FieldSpec, given: unknown, path: Path, scope: Scope): Quantity {
  const workOut = (part: unknown, place: Path): unknown =>
    typeof part === 'string' ? evaluate(scope.expressionOf(part, place), scope.values) : part;
  let result = Array.isArray(given) ? given.map((part, axis) => workOut(part, [...path, axis])) : workOut(given, path);
  if (spec.kind === 'color' && typeof given === 'string' && typeof result === 'number')
    result = [result, result, result];
  const accepted = accept(spec, result, path) as Quantity | undefined;
  if (accepted !== undefined || !scope.isStrict) return accepted ?? clamped(spec, result);
  if (showValue(given) === showValue(result)) throw refuseValue(path, given, describeField(spec));
  const found = `${showValue(given)}, which comes to ${showValue(result)}`;
  throw new RepriseError(`${showPath(path)} is ${found}; it must be ${describeField(spec)}`, { path });
}

function resolveKeys(spec: FieldSpec, given: unknown, isSmooth: boolean, path: Path, scope: Scope): Key<Quantity>[] {
  let last = 0;
  const keys = ((given ?? []) as unknown[][]).map(([place, value], index): Key<Quantity> => {
    const at = resolveConstant(placeSpec, place, [...path, index, 0], scope) as number;
    if (at < last && scope.isStrict)
      throw refuseValue([...path, index, 0], at, `at least ${last}, that of the key before`);
    last = Math.max(at, last);
    return [last, resolveConstant(spec, value, [...path, index, 1], scope)];
  });
  return isSmooth ? smoothed(keys) : keys;
}

function resolveValue({ constant, varies }: ValueForm, given: unknown, path: Path, scope: Scope): unknown {
  if (!isPlain(given)) {
    const only = resolveConstant(constant, given, path, scope);
    return varies === 'never'
      ? only
      : { min: only, max: only, by: 'random', power: 1, vary: 0, curve: [], envelope: [] };
  }
  const { by = 'random', power = 1, vary = 0, smooth = false, ...parts } = given as VaryingInput<unknown>;
  const end = (name: 'min' | 'max'): Quantity => {
    if (parts[name] !== undefined) return resolveConstant(constant, parts[name], [...path, name], scope);
    return constant.kind === 'number' ? 1 : [1, 1, 1];
  };
  const keys = (name: 'curve' | 'envelope') => resolveKeys(constant, parts[name], smooth, [...path, name], scope);
  return {
    min: end('min'),
    max: end('max'),
    by,
    power,
    vary,
    curve: keys('curve'),
    envelope: keys('envelope'),
  } satisfies Varying<Quantity>;
}

function resolveField(spec: EffectFieldSpec, given: unknown, path: Path, scope: Scope): unknown {
  if (spec.form) return resolveValue(spec.form, given, path, scope);
  if (spec.kind === 'object') return resolveFields(spec.fields, given as Plain, path, scope);
  if (spec.kind !== 'list') return given;
  return (given as unknown[]).map((item, index) => resolveField(spec.item, item, [...path, index], scope));
}

/** `given` has been parsed. Only the fields that it has are in the result. */
export function resolveFields(fields: Fields, given: Plain, path: Path, scope: Scope): Plain {
  const resolved: Plain = {};
  for (const name in given) resolved[name] = resolveField(fields[name], given[name], [...path, name], scope);
  return resolved;
}
