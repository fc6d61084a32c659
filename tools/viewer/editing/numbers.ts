import { RepriseError } from 'reprise';

/**
 * Reads a number as people type it: with a decimal point or comma, a typographic minus, or its unit after it. One
 * that could be read in two ways is refused.
 */
export function readNumber(typed: string, unit = ''): number {
  const trimmed = typed.trim();
  const text = (unit && trimmed.endsWith(unit) ? trimmed.slice(0, -unit.length).trim() : trimmed).replace('−', '-');
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(text))
    throw new RepriseError(
      `"${text}" could be ${text.replace(',', '.')} or ${text.replace(',', '')}. Type one of those.`,
    );
  const number = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text.replace(',', '.')) : Number.NaN;
  if (!Number.isFinite(number)) throw new RepriseError(`"${trimmed}" is not a number. Type one like 1.5 or 1,5.`);
  return number;
}

/** Six digits, and every one before the point. What rounding has left of a zero shows as 0. */
export function showNumber(value: number): string {
  if (Math.abs(value) < 1e-9) return '0';
  return `${Math.abs(value) >= 1e5 ? Number(value.toFixed(1)) : Number(value.toPrecision(6))}`;
}
