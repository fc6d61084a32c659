import { describeField, type FieldSpec, math, type Quat, RepriseError } from 'reprise';
import type { BindingParams } from 'tweakpane';
import { readNumber, showNumber } from '../editing/numbers.ts';
import { isHex, toHex, toLinear } from './colors.ts';

const { clamp, quat } = math;

/** How a field's value is put into a control, and read back from it. */
export interface Form {
  readonly control: BindingParams;
  readonly unit?: string;
  show(value: unknown): unknown;
  read(shown: unknown): unknown;
  /** Puts typed text in the form that the control reads, or throws to say what is wrong with it. */
  tidy?(typed: string): string;
}

type Point = Record<string, number>;

/** A slider is no use over a range this many times the default; such a field is typed or dragged. */
const maxSliderRange = 50;
/** The most values in a field that is edited as text. */
const maxTypedValues = 2000;
/** A body at rest trembles by less than these show. */
const angleDecimals = 2;
const degrees = 180 / Math.PI;
const axes = ['x', 'y', 'z'];

const same = (value: unknown): unknown => value;
const format = showNumber;
const toPoint = (values: readonly number[]): Point => Object.fromEntries(values.map((part, at) => [axes[at], part]));

/** Turns about Y, then the new X, then the new Z: heading, pitch and roll. */
const rotationForm: Form = {
  control: { format },
  unit: '°',
  tidy: (typed) => `${readNumber(typed, '°')}`,
  show(value) {
    const [x, y, z, w] = quat.normalize(value as Quat);
    const sinPitch = clamp(2 * (w * x - y * z), -1, 1);
    // At gimbal lock, heading and roll turn about the same axis, so the heading takes all of the turn.
    const isUpright = Math.abs(sinPitch) > 1 - 1e-12;
    const heading = isUpright
      ? Math.atan2(2 * (w * y - x * z), 1 - 2 * (y * y + z * z))
      : Math.atan2(2 * (x * z + w * y), 1 - 2 * (x * x + y * y));
    const roll = isUpright ? 0 : Math.atan2(2 * (x * y + w * z), 1 - 2 * (x * x + z * z));
    return toPoint(
      [Math.asin(sinPitch), heading, roll].map((angle) => Number((angle * degrees).toFixed(angleDecimals)) + 0),
    );
  },
  read(shown) {
    const { x, y, z } = shown as Point;
    const turns = [
      quat.fromAxisAngle([0, 1, 0], y / degrees),
      quat.fromAxisAngle([1, 0, 0], x / degrees),
      quat.fromAxisAngle([0, 0, 1], z / degrees),
    ];
    return turns.reduce((a, b) => quat.multiply(a, b));
  },
};

export const colorForm: Form = {
  control: { picker: 'inline' },
  show: (value = [0.6, 0.6, 0.6]) => (typeof value === 'string' ? value.toLowerCase() : toHex(value as number[])),
  read: same,
  tidy(typed) {
    const color = typed
      .trim()
      .replace(/^#?/, '#')
      .replace(/^#(.)(.)(.)$/, '#$1$1$2$2$3$3');
    if (!isHex(color)) throw new RepriseError(`"${typed}" is not a colour. Type one like #ff8800.`);
    return color;
  },
};

/** Anything can be typed as in a scene file, and a word needs no quotes. Nothing at all clears the field. */
export function textFormOf(spec: FieldSpec, takesExpressions = false): Form {
  const isNumber = (typed: string): boolean =>
    takesExpressions ? /^[-+−\d\s.,]+$/.test(typed) && !/\d\s*[-+−]/.test(typed) : typed.trim() !== '';
  return {
    control: { view: 'text' },
    show: (value) => (typeof value === 'string' ? value : (JSON.stringify(value) ?? '')),
    tidy: (typed) => (spec.kind === 'number' && isNumber(typed) ? `${readNumber(typed, spec.unit)}` : typed),
    read(shown) {
      const text = (shown as string).trim();
      if (spec.kind === 'string') return text || null;
      try {
        return JSON.parse(text || 'null');
      } catch {
        // Text that is not JSON is passed as a string. If the field takes none, the refusal says what it takes.
        return text;
      }
    },
  };
}

function numberForm(spec: FieldSpec & { kind: 'number' }): Form {
  const { min = -Infinity, max = Infinity, integer, unit } = spec;
  const slides = max - min <= maxSliderRange * ((spec.default as number) || 1);
  const tidy = (typed: string): string => {
    const value = readNumber(typed, unit);
    if (value >= min && value <= max && (!integer || Number.isInteger(value))) return `${value}`;
    throw new RepriseError(`it is ${value}; it must be ${describeField(spec)}`);
  };
  return {
    control: { format, step: integer ? 1 : undefined, ...(slides && { min, max }) },
    show: same,
    read: same,
    tidy,
  };
}

function isLarge(value: unknown): boolean {
  const parts = [value];
  for (const part of parts) {
    if (typeof part === 'object' && part !== null) parts.push(...Object.values(part));
    if (parts.length > maxTypedValues) return true;
  }
  return false;
}

export function formOf(spec: FieldSpec, value: unknown): Form {
  const plain = (control: BindingParams): Form => ({ control, show: same, read: same });
  if (spec.kind === 'color' && spec.max === 1) return colorForm;
  const textForm = textFormOf(spec);
  const fixed = plain({ readonly: true, interval: 0 });
  if (spec.kind === 'asset' || spec.kind === 'grid') return { ...fixed, show: (name) => name ?? 'none' };
  if (isLarge(value)) return { ...fixed, show: () => 'too large to show' };
  if (spec.kind === 'choice') {
    const options = [...(spec.optional ? [''] : []), ...spec.choices].map((value) => ({
      text: value || 'none',
      value,
    }));
    return {
      control: { options },
      show: (choice) => spec.choices.find((one) => one.toLowerCase() === `${choice}`.toLowerCase()) ?? '',
      read: (choice) => choice || null,
    };
  }
  if (value === undefined) return textForm;
  if (spec.kind === 'number') return numberForm(spec);
  if (spec.kind === 'quaternion') return rotationForm;
  if (spec.kind === 'boolean') return { ...plain({}), show: Boolean };
  if (spec.kind === 'string') return plain({ view: 'text' });
  if (spec.kind !== 'vector' && spec.kind !== 'color') return textForm;
  return {
    control: { format },
    show: (parts) => toPoint(toLinear(parts as number[])),
    tidy: (typed) => `${readNumber(typed, spec.unit)}`,
    read: (point) => axes.flatMap((axis) => (point as Point)[axis] ?? []),
  };
}
