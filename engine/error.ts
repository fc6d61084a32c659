import { closest, distance } from 'fastest-levenshtein';

/** Keys and indices that lead to a value inside an entity or a scene. */
export type Path = readonly (string | number)[];

/** Every refusal of bad input. Whatever threw it is as it was before the call. */
export class RepriseError extends Error {
  override readonly name = 'RepriseError';
  readonly path: Path;

  constructor(message: string, options: { path?: Path; cause?: unknown } = {}) {
    super(message, options);
    this.path = options.path ?? [];
  }
}

/** Runs `work`, and says where it was in any refusal that it throws. */
export function within<T>(place: string | (() => string), path: Path, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof RepriseError)) throw error;
    const label = typeof place === 'string' ? place : place();
    const message = label ? `${label}: ${error.message}` : error.message;
    throw new RepriseError(message, { path: [...path, ...error.path], cause: error.cause });
  }
}

export function showPath(path: Path): string {
  return path.map((key, index) => (typeof key === 'number' ? `[${key}]` : index ? `.${key}` : key)).join('');
}

const longestShown = 80;

/** A value as a message quotes it; unlike JSON, this keeps NaN and Infinity. */
export function showValue(value: unknown, depth = 0): string {
  let text: string;
  if (typeof value === 'string') text = JSON.stringify(value);
  else if (typeof value === 'function') text = 'a function';
  else if (typeof value !== 'object' || value === null) text = String(value);
  else if (depth > 1) text = '…';
  else if (Array.isArray(value))
    text = `[${value
      .slice(0, 20)
      .map((item) => showValue(item, depth + 1))
      .join(', ')}]`;
  else {
    const entries = Object.entries(value).slice(0, 10);
    text = `{ ${entries.map(([key, item]) => `${key}: ${showValue(item, depth + 1)}`).join(', ')} }`;
  }
  return text.length > longestShown ? `${text.slice(0, longestShown)}…` : text;
}

/** The end of a message about an unknown name: the nearest known one, if any is near. */
export function suggestion(name: string, known: readonly string[]): string {
  if (known.length === 0) return '';
  const typed = name.slice(0, longestShown).toLowerCase();
  const lowered = known.map((candidate) => candidate.toLowerCase());
  const nearest = lowered.find((candidate) => typed.length > 3 && candidate.includes(typed)) ?? closest(typed, lowered);
  const isNear = nearest.includes(typed) || distance(typed, nearest) <= Math.max(2, nearest.length / 2);
  return isNear ? `; did you mean ${showValue(known[lowered.indexOf(nearest)])}?` : '';
}

export function unknownName(what: string, name: string, known: readonly string[], path: Path): RepriseError {
  const hint = suggestion(name, known) || '.';
  return new RepriseError(`unknown ${what} ${showValue(name)}${hint} Known: ${known.join(', ')}`, { path });
}

/** Refuses an object of options that has a key which is not `known`. */
export function onlyKeys(what: string, input: object, known: readonly string[]): void {
  const stranger = Object.keys(input ?? {}).find((key) => !known.includes(key));
  if (stranger !== undefined) throw unknownName(what, stranger, known, [stranger]);
}

export function refuseValue(path: Path, value: unknown, allowed: string): RepriseError {
  const found = value === undefined ? 'missing' : showValue(value);
  return new RepriseError(`${showPath(path)} is ${found}; it must be ${allowed}`, { path });
}
