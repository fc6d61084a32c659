import { InvalidArgumentError } from 'commander';
import { describeField } from 'reprise';
import { settingFields } from 'reprise/gpu';

/** The side of the largest texture that every WebGPU device has. */
const longestSide = 8192;

function numberFrom(min: number, max: number, what: string, isWhole = false): (text: string) => number {
  return (text) => {
    const value = text.trim() ? Number(text) : Number.NaN;
    if (value >= min && value <= max && (!isWhole || Number.isInteger(value))) return value;
    throw new InvalidArgumentError(`It must be ${what} from ${min} to ${max}.`);
  };
}

export const parseSeconds = numberFrom(0, 1e7, 'a number of seconds');
export const parseFrameRate = numberFrom(0.001, 1e5, 'a number of frames a second');
export const parseCount = numberFrom(1, 1e6, 'a whole number', true);
export const parsePort = numberFrom(0, 65535, 'a whole number', true);

export interface Size {
  readonly width: number;
  readonly height: number;
}

export function parseSize(text: string): Size {
  const [width, height] = (/^\s*(\d+)\s*[x×]\s*(\d+)\s*$/i.exec(text) ?? []).slice(1).map(Number);
  if ([width, height].every((side) => side >= 1 && side <= longestSide)) return { width, height };
  throw new InvalidArgumentError(`It must be WIDTHxHEIGHT, such as 1280x720, with each from 1 to ${longestSide}.`);
}

export function pathEndingIn(...endings: string[]): (text: string) => string {
  return (text) => {
    if (endings.some((ending) => text.toLowerCase().endsWith(ending))) return text;
    throw new InvalidArgumentError(`It must end in ${endings.join(', ')}.`);
  };
}

export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

function settingValue(text: string): unknown {
  if (/^(true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  return text && Number.isFinite(Number(text)) ? Number(text) : text;
}

/** Adds one `name=value` to the earlier ones. The renderer checks the value. */
export function parseSetting(text: string, earlier: Record<string, unknown> = {}): Record<string, unknown> {
  const [, name, value] = /^\s*(\w+)\s*=\s*(.*?)\s*$/.exec(text) ?? [];
  if (name && Object.hasOwn(settingFields, name)) return { ...earlier, [name]: settingValue(value) };
  throw new InvalidArgumentError(`It must be NAME=VALUE, with a name among ${Object.keys(settingFields).join(', ')}.`);
}

export function settingsHelp(): string {
  const rows = Object.entries(settingFields).map(
    ([name, spec]) => `  ${name}=${spec.default}\n      ${spec.description}\n      (${describeField(spec)})`,
  );
  return `\nSettings for --set, with their defaults:\n${rows.join('\n')}`;
}
