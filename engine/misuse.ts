import { RepriseError, showValue } from './error.ts';

const mustNotWait =
  'what it did after an await would be in no tick and no recording. Only a system may wait, in runAsync';

export function refuseAsync(what: string, code: unknown): void {
  if (Object.prototype.toString.call(code) === '[object AsyncFunction]')
    throw new RepriseError(`${what} is async, and ${mustNotWait}`);
}

export function isPromise(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === 'function';
}

/** For what a system or a command returned. */
export function refusePromise(kind: string, name: string, result: unknown): void {
  if (!isPromise(result)) return;
  // It goes on to fail at its next use of the context, and this refusal is the one to report.
  result.then(undefined, () => undefined);
  throw new RepriseError(`${kind} "${name}" returned a promise, and ${mustNotWait}`);
}

/** `map` and `forEach` hand their callback an index and the array after each item. */
const isArrayCallback = (given: ArrayLike<unknown>): boolean =>
  given.length === 3 && typeof given[1] === 'number' && (given[2] as unknown[] | undefined)?.[given[1]] === given[0];

/** Refuses more than `most` arguments, which JavaScript would pass over without a word. */
export function refuseExtraArguments(name: string, most: number, given: ArrayLike<unknown>): void {
  if (given.length <= most) return;
  const extra = Array.from(given).findIndex((value, index) => index >= most && value !== undefined);
  if (extra < 0 || isArrayCallback(given)) return;
  const takes = most === 0 ? 'no arguments' : `at most ${most} argument${most === 1 ? '' : 's'}`;
  throw new RepriseError(`${name} takes ${takes}, and was also given ${showValue(given[extra])}`);
}

/** Makes some methods of a class refuse extra arguments. */
export function limitArguments<Instance>(
  { prototype }: { readonly prototype: Instance },
  owner: string,
  limits: { readonly [Name in keyof Instance]?: number },
): void {
  for (const [name, most] of Object.entries(limits) as [keyof Instance & string, number][]) {
    const [method, label] = [prototype[name] as (...given: unknown[]) => unknown, `${owner}.${name}`];
    prototype[name] = function (this: Instance, ...given: unknown[]): unknown {
      refuseExtraArguments(label, most, given);
      return method.apply(this, given);
    } as never;
  }
}
