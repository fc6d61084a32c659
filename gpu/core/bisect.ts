/** The first of `count` indices that passes a test, or `count` if none does. All after one that passes must pass too. */
export function firstIndexWhere(count: number, passes: (index: number) => boolean): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
