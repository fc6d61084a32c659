import { type FieldSpec, math, type Quat } from 'reprise';
import type { BindingParams } from 'tweakpane';

const { clamp, quat } = math;

/** How a field's value is put into a control, and read back from it. */
export interface Form {
  readonly control: BindingParams;
  readonly unit?: string;
  show(value: unknown): unknown;
  read(shown: unknown): unknown;
}

type Point = Record<string, number>;

/** A slider is no use over a range this many times the default; such a field is typed or dragged. */
const maxSliderRange = 50;
/** The most values in a field that is edited as text. */
const maxTypedValues = 2000;
const degrees = 180 / Math.PI;
const axes = ['x', 'y', 'z'];

const same = (value: unknown): unknown => value;
const format = (value: number): string => `${Number(value.toFixed(Math.abs(value) < 0.01 ? 6 : 3))}`;
const toPoint = (values: readonly number[]): Point => Object.fromEntries(values.map((part, at) => [axes[at], part]));

/** Turns about Y, then the new X, then the new Z: heading, pitch and roll. */
const rotationForm: Form = {
  control: { format },
  unit: '°',
  show(value) {
    const [x, y, z, w] = value as Quat;
    const sinPitch = clamp(2 * (w * x - y * z), -1, 1);
    // At gimbal lock, heading and roll turn about the same axis, so the heading takes all of the turn.
    const isUpright = Math.abs(sinPitch) > 1 - 1e-12;
    const heading = isUpright
      ? Math.atan2(2 * (w * y - x * z), 1 - 2 * (y * y + z * z))
      : Math.atan2(2 * (x * z + w * y), 1 - 2 * (x * x + y * y));
    const roll = isUpright ? 0 : Math.atan2(2 * (x * y + w * z), 1 - 2 * (x * x + z * z));
    return toPoint([Math.asin(sinPitch), heading, roll].map((angle) => angle * degrees));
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

/** A colour field takes `#rrggbb` as sRGB (IEC 61966-2-1). */
const colorForm: Form = {
  control: { picker: 'inline' },
  show(value = [0.6, 0.6, 0.6]) {
    const encoded = (value as number[]).map((part) =>
      part <= 0.0031308 ? 12.92 * part : 1.055 * part ** (1 / 2.4) - 0.055,
    );
    return `#${encoded.map((part) => (256 + Math.round(255 * part)).toString(16).slice(1)).join('')}`;
  },
  read: same,
};

/** Anything can be typed as in a scene file, and a word needs no quotes. Nothing at all clears the field. */
const textForm: Form = {
  control: { view: 'text' },
  show: (value) => JSON.stringify(value) ?? '',
  read(shown) {
    const text = (shown as string).trim();
    try {
      return JSON.parse(text || 'null');
    } catch {
      // Text that is not JSON is passed as a string. If the field takes none, the world's refusal says what it takes.
      return text;
    }
  },
};

function numberForm({ min, max, integer, default: defaultValue }: FieldSpec & { kind: 'number' }): Form {
  const slides =
    min !== undefined && max !== undefined && max - min <= maxSliderRange * ((defaultValue as number) || 1);
  return { control: { format, step: integer ? 1 : undefined, ...(slides && { min, max }) }, show: same, read: same };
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
  const fixed = plain({ readonly: true, interval: 0 });
  if (spec.kind === 'asset' || spec.kind === 'grid') return { ...fixed, show: (name) => name ?? 'none' };
  if (isLarge(value)) return { ...fixed, show: () => 'too large to show' };
  if (spec.kind === 'choice') {
    const options = [...(spec.optional ? [''] : []), ...spec.choices].map((value) => ({
      text: value || 'none',
      value,
    }));
    return { control: { options }, show: (choice) => choice ?? '', read: (choice) => choice || null };
  }
  if (value === undefined) return textForm;
  if (spec.kind === 'number') return numberForm(spec);
  if (spec.kind === 'quaternion') return rotationForm;
  if (spec.kind === 'boolean') return plain({});
  if (spec.kind === 'string') return plain({ view: 'text' });
  if (spec.kind !== 'vector' && spec.kind !== 'color') return textForm;
  return {
    control: { format },
    show: (parts) => toPoint(parts as number[]),
    read: (point) => axes.flatMap((axis) => (point as Point)[axis] ?? []),
  };
}
