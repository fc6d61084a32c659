/** Where `f` crosses 0, which it must do once between `low` and `high`. */
export function bisect(f, low, high) {
  const rising = f(high) > f(low);
  for (let round = 0; round < 60; round++) {
    const middle = (low + high) / 2;
    if (f(middle) > 0 === rising) high = middle;
    else low = middle;
  }
  return low;
}
