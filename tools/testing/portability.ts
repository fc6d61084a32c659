/** ECMAScript leaves the last bits of these to each engine. */
const inexact =
  'acos acosh asin asinh atan atan2 atanh cbrt cos cosh exp expm1 hypot log log10 log1p log2 pow sin sinh tan tanh';

const portableMath = 'whose last bits differ between JavaScript engines; use `math` from reprise';

const traps: readonly { holder: object; label: string; name: string; why: string }[] = [
  ...inexact.split(' ').map((name) => ({ holder: Math, label: 'Math', name, why: portableMath })),
  { holder: Math, label: 'Math', name: 'random', why: 'which differs on every run; use context.random()' },
  { holder: Date, label: 'Date', name: 'now', why: 'which differs on every run; use context.time' },
];

/** Runs `work`, and describes the first call that it makes to a function whose result is not the same everywhere. */
export function findUnportableCall(work: () => void): string | undefined {
  let found: string | undefined;
  const originals = traps.map(({ holder, label, name, why }) => {
    const original = Reflect.get(holder, name);
    Reflect.set(holder, name, (...parameters: unknown[]) => {
      found ??= `it calls ${label}.${name}, ${why}\n  ${new Error().stack?.split('\n')[2]?.trim() ?? ''}`;
      return original(...parameters);
    });
    return original;
  });
  try {
    work();
  } finally {
    for (const [index, { holder, name }] of traps.entries()) Reflect.set(holder, name, originals[index]);
  }
  return found;
}
