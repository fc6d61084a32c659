// A colour field takes `#rrggbb` as sRGB (IEC 61966-2-1), and three numbers as linear.

export const isHex = (value: unknown): value is string => typeof value === 'string' && /^#[0-9a-f]{6}$/i.test(value);

export function toHex(color: readonly number[]): string {
  const encoded = color.map((part) => (part <= 0.0031308 ? 12.92 * part : 1.055 * part ** (1 / 2.4) - 0.055));
  return `#${encoded.map((part) => (256 + Math.round(255 * part)).toString(16).slice(1)).join('')}`;
}

export function toLinear(color: string | readonly number[]): readonly number[] {
  if (typeof color !== 'string') return color;
  const encoded = [1, 3, 5].map((at) => Number.parseInt(color.slice(at, at + 2), 16) / 255);
  return encoded.map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
}

/** A colour that may be brighter than white, as one that is not and what that is multiplied by. */
export function hueOf(color: readonly number[]): { hue: number[]; brightness: number } {
  const brightness = Math.max(1, ...color);
  return { hue: color.map((part) => part / brightness), brightness };
}
