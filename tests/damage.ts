import fc from 'fast-check';
import { RepriseError } from '../engine/error.ts';

/** A refusal of the engine's own. It may quote a slip of the program only after saying what is damaged. */
export function isClearRefusal(error: unknown): boolean {
  if (!(error instanceof RepriseError)) return false;
  const quotesSlip = /Cannot read prop|is not a function|is not iterable|Cannot convert|Cannot destructure|call stack/;
  return !quotesSlip.test(error.message) || /damaged|cannot be loaded/.test(error.message);
}

/** What happens to a file on a disk or a line: bits flip, and stretches are lost, repeated, zeroed or cut off. */
export function byteDamage(bytes: Uint8Array): fc.Arbitrary<Uint8Array> {
  const join = (...parts: Uint8Array[]) => new Uint8Array(Buffer.concat(parts));
  const harms = {
    flip: (at: number, size: number) => bytes.with(at, bytes[at] ^ (1 << (size % 8))),
    lose: (at: number, size: number) => join(bytes.subarray(0, at), bytes.subarray(at + size)),
    repeat: (at: number, size: number) => join(bytes.subarray(0, at + size), bytes.subarray(at)),
    zero: (at: number, size: number) => bytes.slice().fill(0, at, at + size),
    cut: (at: number) => bytes.slice(0, at),
  };
  const place = fc.noBias(fc.nat(bytes.length - 1));
  const size = fc.integer({ min: 1, max: 200 });
  return fc.tuple(fc.constantFrom(...Object.values(harms)), place, size).map(([harm, ...where]) => harm(...where));
}

type Path = readonly string[];
const isContainer = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !ArrayBuffer.isView(value);

function pathsIn(value: unknown, path: Path = []): Path[] {
  const inner = isContainer(value) ? Object.entries(value).flatMap(([key, item]) => pathsIn(item, [...path, key])) : [];
  return [path, ...inner];
}

function replaced(value: unknown, [key, ...rest]: Path, replacement: unknown): unknown {
  if (key === undefined || !isContainer(value)) return replacement;
  return Object.assign(Array.isArray(value) ? [...value] : { ...value }, {
    [key]: replaced(value[key], rest, replacement),
  });
}

const wrongValues = [
  undefined,
  null,
  true,
  0,
  -1,
  0.5,
  7,
  1e9,
  1e308,
  '',
  'wrong',
  '1 / 0',
  '__proto__',
  [],
  [1],
  [[]],
  {},
  { min: 1 },
];

/** Data with one value, at any depth, replaced by another of any type. */
export function valueDamage(data: unknown): fc.Arbitrary<{ damaged: unknown; description: string }> {
  return fc
    .noBias(fc.tuple(fc.constantFrom(...pathsIn(data)), fc.constantFrom(...wrongValues)))
    .map(([path, value]) => ({
      damaged: replaced(data, path, value),
      description: `${path.join('.')} = ${JSON.stringify(value)}`,
    }));
}
