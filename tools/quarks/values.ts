// three.quarks's generators of numbers and colours, as ranges and curves.
import { effectLimits, math } from 'reprise';
import type { Color, ColorGenerator, Note, NumberGenerator } from './format.ts';

/** A range, times a function of a place from 0 to 1. A number has one part, and a colour three. */
export interface Spread {
  readonly min: readonly number[];
  readonly max: readonly number[];
  readonly curve?: (place: number) => readonly number[];
  /** Where the function has corners. */
  readonly corners?: readonly number[];
}

/** A curve is given this many straight pieces, beside those between its corners. */
const pieces = 16;
/** A key is left out if it is within this share of the curve's range of the line between its neighbours. */
const straightness = 1e-3;

export const constant = (...parts: number[]): Spread => ({ min: parts, max: parts });

export const scaled = (spread: Spread, ...factors: number[]): Spread => ({
  ...spread,
  min: spread.min.map((part, at) => part * (factors[at] ?? factors[0])),
  max: spread.max.map((part, at) => part * (factors[at] ?? factors[0])),
});

/** The middle of its range, at a place in its curve. */
export const meanAt = ({ min, max, curve }: Spread, place: number): number[] =>
  min.map((part, at) => ((part + max[at]) / 2) * (curve?.(place)[at] ?? 1));

export const isZero = ({ min, max }: Spread): boolean => ![...min, ...max].some(Boolean);

export function numberOf(given: NumberGenerator | number, note: Note): Spread {
  if (typeof given === 'number') return constant(given);
  if (given.type === 'ConstantValue') return constant(given.value);
  if (given.type === 'IntervalValue') return { min: [given.a], max: [given.b] };
  if (given.type !== 'PiecewiseBezier') {
    note(`a value of the type ${given.type} is taken as 0`);
    return constant(0);
  }
  const { functions } = given;
  const curve = (place: number): number[] => {
    const index = Math.max(
      functions.findLastIndex(({ start }) => start <= place),
      0,
    );
    const { start, function: points } = functions[index];
    const after = math.clamp((place - start) / ((functions[index + 1]?.start ?? 1) - start || 1), 0, 1);
    const before = 1 - after;
    return [
      before ** 2 * (points.p0 * before + 3 * points.p1 * after) +
        after ** 2 * (3 * points.p2 * before + points.p3 * after),
    ];
  };
  return { ...constant(1), curve, corners: functions.map(({ start }) => start) };
}

function throughKeys(keys: readonly (readonly [number, number[]])[]): Spread {
  const curve = (place: number): number[] => {
    const after = keys.findIndex(([at]) => at > place);
    if (after <= 0) return (keys.at(after) as (typeof keys)[number])[1];
    const [[from, first], [to, second]] = [keys[after - 1], keys[after]];
    return first.map((part, at) => math.lerp(part, second[at], (place - from) / (to - from)));
  };
  return { ...constant(...keys[0][1].map(() => 1)), curve, corners: keys.map(([at]) => at) };
}

const rgbOf = ({ r, g, b }: Color): number[] => [r, g, b];
const alphaOf = ({ a = 1 }: Color): number[] => [a];

/** Its colour, and its opacity. */
export function colorOf(given: ColorGenerator, note: Note): Spread[] {
  const { type, color, alpha, a, b, functions } = given;
  const both = (make: (read: typeof rgbOf) => Spread): Spread[] => [rgbOf, alphaOf].map(make);
  if (type === 'ConstantColor') return both((read) => constant(...read(color)));
  if (type === 'ColorRange' || type === 'RandomColor') return both((read) => ({ min: read(a), max: read(b) }));
  if (type === 'Gradient' && functions) {
    const last = functions[functions.length - 1].function;
    return both((read) =>
      throughKeys([...functions.map(({ start, function: own }) => [start, read(own.a)] as const), [1, read(last.b)]]),
    );
  }
  if (type === 'Gradient')
    return [
      throughKeys(color.keys.map(({ pos, value }) => [pos, rgbOf(value)])),
      throughKeys(alpha.keys.map(({ pos, value }) => [pos, [value]])),
    ];
  if (type === 'RandomColorBetweenGradient') {
    note('of a colour between two gradients, only the first is kept');
    return colorOf(given.gradient1, note);
  }
  note(`a colour of the type ${type} is taken as white`);
  return [constant(1, 1, 1), constant(1)];
}

const tidy = (parts: readonly number[]): number | number[] => {
  const rounded = parts.map((part) => (Math.abs(part) < 1e-9 ? 0 : Number(part.toPrecision(5))));
  return rounded.length === 1 ? rounded[0] : rounded;
};

export const tidyVector = (parts: readonly number[]): number[] => tidy(parts) as number[];

function keysOf({ curve, corners = [] }: Spread, least: number): unknown[] | undefined {
  if (!curve) return undefined;
  const even = Array.from({ length: pieces + 1 }, (_, piece) => piece / pieces);
  const places = [...new Set([...even, ...corners.map((at) => math.clamp(at, 0, 1))])].sort((a, b) => a - b);
  const keys = places.map((at) => ({ at, value: curve(at).map((part) => Math.max(part, least)) }));
  const allowed = straightness * Math.max(...keys.flatMap(({ value }) => value.map(Math.abs)));
  const bendAt = (index: number): number => {
    const [before, own, after] = keys.slice(index - 1, index + 2);
    const share = (own.at - before.at) / (after.at - before.at);
    return Math.max(
      ...own.value.map((part, at) => Math.abs(part - math.lerp(before.value[at], after.value[at], share))),
    );
  };
  while (keys.length > 2) {
    const bends = keys.slice(1, -1).map((_, index) => bendAt(index + 1));
    const slightest = Math.min(...bends);
    if (slightest > allowed && keys.length <= effectLimits.keys) break;
    keys.splice(bends.indexOf(slightest) + 1, 1);
  }
  return keys.map(({ at, value }) => [tidy([at]), tidy(value)]);
}

export interface Parts {
  /** Fixed at a particle's birth. Its curve runs over the emission. */
  readonly start?: Spread;
  /** Multiplies that. Its curve runs over the particle's life. */
  readonly life?: Spread;
  /** The least that the field takes. A Bézier curve may overshoot that. */
  readonly least?: number;
  /** Members of a range, such as `by`. */
  readonly more?: object;
}

/** A value of an effect file. */
export function valueFrom({ start, life, least = -Infinity, more }: Parts): unknown {
  const factors = [start, life].filter((spread) => spread !== undefined);
  const [min, max] = (['min', 'max'] as const).map((end) =>
    tidy(
      factors[0][end].map((_, at) =>
        Math.max(
          factors.reduce((product, spread) => product * spread[end][at], 1),
          least,
        ),
      ),
    ),
  );
  const curves = { curve: life && keysOf(life, least), envelope: start && keysOf(start, least) };
  const isRange = String(min) !== String(max) || Object.hasOwn(more ?? {}, 'vary');
  if (!curves.curve && !curves.envelope && !isRange) return min;
  return { ...((isRange || [min].flat().some((part) => part !== 1)) && { min, max }), ...(isRange && more), ...curves };
}
