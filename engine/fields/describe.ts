import type { FieldSpec, Range } from './field.ts';

function range({ min, max, unit }: Range & { unit?: string }): string {
  const suffix = unit ? ` ${unit}` : '';
  if (min !== undefined && max !== undefined) return ` from ${min} to ${max}${suffix}`;
  if (min !== undefined) return ` of at least ${min}${suffix}`;
  return max === undefined ? '' : ` of at most ${max}${suffix}`;
}

/** What a field accepts, in words that follow "it must be". */
export function describeField(spec: FieldSpec): string {
  if (spec.accepts) return spec.accepts;
  switch (spec.kind) {
    case 'number':
      return `a ${spec.integer ? 'whole' : 'finite'} number${range(spec)}`;
    case 'vector':
      return `${spec.size} finite numbers${range(spec)}${{ each: ', none of them 0', any: ', not all 0', none: '' }[spec.nonZero ?? 'none']}`;
    case 'color':
      return `3 numbers${range(spec)} (linear RGB), or "#rrggbb"`;
    case 'quaternion':
      return 'a quaternion [x, y, z, w] of finite numbers, not all 0';
    case 'boolean':
      return 'true or false';
    case 'string':
      return 'a string';
    case 'entity':
      return "an entity's id or name";
    case 'choice':
      return `one of ${spec.choices.map((choice) => `"${choice}"`).join(', ')}`;
    case 'asset':
      return `the path of a loaded ${spec.types.join(' or ')}`;
    case 'grid':
      return `${spec.minSide} to ${spec.maxSide} equal rows, each of ${spec.minSide} to ${spec.maxSide} finite numbers${range(spec)}`;
    case 'list':
      return `a list of ${spec.minLength ?? 0} to ${spec.maxLength} items, each ${describeField(spec.item)}`;
    case 'object':
      return `an object with fields among ${Object.keys(spec.fields).join(', ')}`;
    case 'record':
      return `an object with at most ${spec.maxLength} keys, each of whose values is ${describeField(spec.item)}`;
    case 'either':
      return spec.options.map(describeField).join(', or ');
  }
}
