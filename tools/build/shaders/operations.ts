// WGSL's operators and built-in functions, as JavaScript on the parts of vectors.

/** JavaScript for each part of a vector; or one piece of it, for a scalar or a struct. */
export type Parts = readonly string[];

export interface Value {
  readonly type: string;
  readonly parts: Parts;
  /** Whether it is a variable, which may be changed later. */
  readonly isMutable?: boolean;
}

/** Gives code a name, so that it is worked out once however often it is used. */
type Keep = (code: string) => string;

const scalars: Readonly<Record<string, string>> = { f: 'f32', u: 'u32', b: 'bool' };

export function partsOfType(type: string): { size: number; scalar: string } {
  const [, size, letter] = /^vec(\d)(\w)$/.exec(type) ?? [];
  return size ? { size: Number(size), scalar: scalars[letter] } : { size: 1, scalar: type };
}

/** Applies a formula to each part. A scalar among vectors stands for all of its parts. */
function eachPart(
  operands: readonly Value[],
  scalar: string,
  keep: Keep,
  formula: (...parts: string[]) => string,
): Value {
  const size = Math.max(...operands.map(({ parts }) => parts.length));
  const spread = operands.map(({ parts }) => (parts.length < size ? new Array(size).fill(keep(parts[0])) : parts));
  const parts = Array.from({ length: size }, (_, index) => formula(...spread.map((one) => one[index])));
  return { type: size > 1 ? `vec${size}${scalar[0]}` : scalar, parts };
}

export function operate(operator: string, left: Value, right: Value, keep: Keep): Value {
  const { scalar } = partsOfType(left.type);
  const isTest = /^([<>]=?|[=!]=|&&|\|\|)$/.test(operator);
  return eachPart([left, right], isTest ? 'bool' : scalar, keep, (a, b) => {
    if (isTest || scalar !== 'u32') return `(${a} ${operator.replace(/^[=!]=$/, '$&=')} ${b})`;
    if (operator === '*') return `(Math.imul(${a}, ${b}) >>> 0)`;
    return operator === '>>' ? `(${a} >>> ${b})` : `((${a} ${operator} ${b}) >>> 0)`;
  });
}

const onParts: Readonly<Record<string, (keep: Keep, ...parts: string[]) => string>> = {
  ...Object.fromEntries(
    ['abs', 'ceil', 'floor', 'max', 'min', 'sign', 'sqrt'].map((name) => [
      name,
      (_: Keep, ...parts: string[]) => `Math.${name}(${parts})`,
    ]),
  ),
  // The engine's own, which give the same bits everywhere.
  exp: (_, x) => `exp(${x})`,
  cos: (_, x) => `cos(${x})`,
  sin: (_, x) => `sin(${x})`,
  pow: (_, x, y) => `pow(${x}, ${y})`,
  clamp: (_, x, low, high) => `Math.min(Math.max(${x}, ${low}), ${high})`,
  saturate: (_, x) => `Math.min(Math.max(${x}, 0), 1)`,
  select: (_, otherwise, then, test) => `(${test} ? ${then} : ${otherwise})`,
  mix: (keep, from, to, share) => [keep(from)].map((start) => `(${start} + (${to} - ${start}) * ${share})`)[0],
  firstTrailingBit: (keep, x) => [keep(x)].map((word) => `(31 - Math.clz32(${word} & -${word}))`)[0],
};

export function callBuiltIn(name: string, operands: readonly Value[], keep: Keep): Value {
  const { scalar } = partsOfType(operands[0].type);
  if (Object.hasOwn(onParts, name))
    return eachPart(operands, scalar, keep, (...parts) => onParts[name](keep, ...parts));
  const [a, b] = operands.map(({ parts }) => parts.map(keep));
  const dot = (other: Parts): string => `(${a.map((part, at) => `${part} * ${other[at]}`).join(' + ')})`;
  const crossed = (i: number, j: number): string => `(${a[i]} * ${b[j]} - ${a[j]} * ${b[i]})`;
  if (name === 'any') return { type: 'bool', parts: [`(${a.join(' || ')})`] };
  if (name === 'dot') return { type: scalar, parts: [dot(b)] };
  if (name === 'cross') return { type: 'vec3f', parts: [crossed(1, 2), crossed(2, 0), crossed(0, 1)] };
  const length = { type: scalar, parts: [`Math.sqrt${dot(a)}`] };
  if (name === 'length') return length;
  if (name === 'normalize') return operate('/', { type: operands[0].type, parts: a }, length, keep);
  throw new Error(`the function ${name} cannot be translated`);
}
