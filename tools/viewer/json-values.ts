import { isPlain, type Plain } from './json-text.ts';

export type Path = readonly (string | number)[];

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce((value, key) => (value as Plain | undefined)?.[key], root);
}

/** A copy with the value at a path replaced, or with `undefined` removed. It shares all that is off the path. */
export function withValue<Root>(root: Root, [key, ...rest]: Path, value: unknown): Root {
  if (key === undefined) return value as Root;
  if (root === undefined && value === undefined) return root;
  const inner = withValue((root as Plain | undefined)?.[key], rest, value);
  if (Array.isArray(root)) return root.toSpliced(key as number, 1, ...(inner === undefined ? [] : [inner])) as Root;
  const copy: Plain = { ...(root as Plain), [key]: inner };
  if (inner === undefined) delete copy[key];
  return copy as Root;
}

/** Rounds every number in a value, so that a file gets 0.3 and not 0.30000000000000004. */
export function rounded<Value>(value: Value, decimals = 5): Value {
  if (typeof value === 'number') return (Number(value.toFixed(decimals)) + 0) as Value;
  if (Array.isArray(value)) return value.map((item) => rounded(item, decimals)) as Value;
  if (!isPlain(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, rounded(part, decimals)])) as Value;
}

/** `wanted`, or if that is taken, its stem with the first free number. */
export function freeName(wanted: string, isTaken: (name: string) => boolean, separator = ' '): string {
  const stem = wanted.replace(new RegExp(`${separator}\\d+$`), '');
  let name = wanted;
  for (let count = 2; isTaken(name); count++) name = stem + separator + count;
  return name;
}
