/** A time that is on a tick but for rounding counts as that tick. */
const tickTolerance = 1e-6;

/** What shows a time given in ticks: the tick to be at, and the `alpha` of its snapshot. */
export function momentOf(ticks: number): { tick: number; alpha: number } {
  const tick = Math.max(Math.ceil(ticks - tickTolerance), 0);
  return { tick, alpha: tick - ticks < tickTolerance ? 1 : 1 - (tick - ticks) };
}
