import jsep from 'jsep';
import { type Path, RepriseError, showPath, showValue, suggestion } from '../../engine/error.ts';
import { cbrt, clamp, cos, exp, lerp, ln, pow, sin } from '../../engine/math/index.ts';

/** A number, or the three parts of a vector or a colour. */
export type Quantity = number | readonly number[];
export type ParameterValues = Readonly<Record<string, Quantity>>;

/** A parsed expression, as plain data: a number, a parameter's name, or an operation's name and then its operands. */
export type Expression = number | string | readonly Expression[];

const longest = 256;
const constants: Readonly<Record<string, number>> = { pi: Math.PI, true: 1, false: 0 };
const axes: Readonly<Record<string, number>> = { x: 0, y: 1, z: 2, r: 0, g: 1, b: 2 };

type Operation = (...parts: number[]) => number;

/** Each acts on a vector part by part. A comparison gives 1 or 0. */
const operators: Readonly<Record<string, Operation>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '**': (a, b) => pow(a, b),
  '<': (a, b) => Number(a < b),
  '<=': (a, b) => Number(a <= b),
  '>': (a, b) => Number(a > b),
  '>=': (a, b) => Number(a >= b),
  '==': (a, b) => Number(a === b),
  '!=': (a, b) => Number(a !== b),
  '&&': (a, b) => Number(Boolean(a && b)),
  '||': (a, b) => Number(Boolean(a || b)),
  '?': (test, a, b) => (test ? a : b),
};

const functions: Readonly<Record<string, Operation>> = {
  abs: (x) => Math.abs(x),
  cbrt: (x) => cbrt(x),
  ceil: (x) => Math.ceil(x),
  clamp,
  cos: (x) => cos(x),
  exp: (x) => exp(x),
  floor: (x) => Math.floor(x),
  log: (x) => ln(x),
  max: (a, b) => Math.max(a, b),
  min: (a, b) => Math.min(a, b),
  mix: lerp,
  pow: operators['**'],
  round: (x) => Math.round(x),
  sin: (x) => sin(x),
  sqrt: (x) => Math.sqrt(x),
};

export const isReservedName = (name: string): boolean => name in constants || name in functions || name === 'null';

function convert(node: jsep.Expression, parameters: readonly string[]): Expression {
  const inner = (other: jsep.Expression | null): Expression => convert(other ?? { type: 'Compound' }, parameters);
  const known = node as jsep.CoreExpression;
  if (known.type === 'Literal' && ['number', 'boolean'].includes(typeof known.value)) return Number(known.value);
  if (known.type === 'Identifier') {
    if (parameters.includes(known.name)) return known.name;
    if (Object.hasOwn(constants, known.name)) return constants[known.name];
    throw new Error(`the effect has no parameter "${known.name}"${suggestion(known.name, parameters)}`);
  }
  if (known.type === 'UnaryExpression' && known.operator !== '~')
    return [known.operator === '!' ? '==' : known.operator, 0, inner(known.argument)];
  if (known.type === 'BinaryExpression' && Object.hasOwn(operators, known.operator))
    return [known.operator, inner(known.left), inner(known.right)];
  if (known.type === 'BinaryExpression')
    throw new Error(`there is no operator ${known.operator}${known.operator === '^' ? '; a power is written **' : ''}`);
  if (known.type === 'ConditionalExpression')
    return ['?', ...[known.test, known.consequent, known.alternate].map(inner)];
  if (known.type === 'ArrayExpression' && known.elements.length === 3) return ['[]', ...known.elements.map(inner)];
  if (known.type === 'MemberExpression' && !known.computed && Object.hasOwn(axes, known.property.name as string))
    return ['.', inner(known.object), axes[known.property.name as string]];
  if (known.type !== 'CallExpression') throw new Error('it is not one formula of numbers and parameters');
  const name = String(known.callee.name);
  if (!Object.hasOwn(functions, name))
    throw new Error(`there is no function "${name}". Known: ${Object.keys(functions).join(', ')}`);
  if (known.arguments.length !== functions[name].length)
    throw new Error(`${name} takes ${functions[name].length} arguments, not ${known.arguments.length}`);
  return [name, ...known.arguments.map(inner)];
}

export function parseExpression(text: string, parameters: readonly string[], path: Path): Expression {
  try {
    if (text.length > longest) throw new Error(`it has more than ${longest} characters`);
    if (text.startsWith('#')) throw new Error('a colour is written "#rrggbb", and only where a colour is wanted');
    return convert(jsep(text), parameters);
  } catch (cause) {
    const message = `${showPath(path)} is ${showValue(text)}, which cannot be read: ${(cause as Error).message}`;
    throw new RepriseError(message, { path, cause });
  }
}

/** The parameters that an expression names. */
export function namesIn(expression: Expression): string[] {
  if (typeof expression === 'object') return expression.slice(1).flatMap(namesIn);
  return typeof expression === 'string' ? [expression] : [];
}

const partOf = (value: Quantity, axis: number): number => (typeof value === 'number' ? value : value[axis]);

/** It uses only portable maths, since how long an effect lasts is part of the simulation. */
export function evaluate(expression: Expression, values: ParameterValues): Quantity {
  if (typeof expression !== 'object') return typeof expression === 'string' ? values[expression] : expression;
  const name = expression[0] as string;
  const operands = expression.slice(1).map((operand) => evaluate(operand, values));
  if (name === '.') return partOf(operands[0], operands[1] as number);
  if (name === '[]') return operands.map(Number);
  const operation = operators[name] ?? functions[name];
  if (operands.every((operand) => typeof operand === 'number')) return operation(...operands);
  return [0, 1, 2].map((axis) => operation(...operands.map((operand) => partOf(operand, axis))));
}
