/** A symmetric, positive definite matrix whose rows are kept from their first entry that is not 0 to the diagonal. */
export class Skyline {
  readonly #entries: Float64Array;
  /** Entry (row, column) is at `#bases[row] + column`. */
  readonly #bases: Int32Array;

  /** `firsts` has the first column of each row. */
  constructor(private readonly firsts: Int32Array) {
    let length = 0;
    this.#bases = firsts.map((first, row) => {
      length += row - first + 1;
      return length - 1 - row;
    });
    this.#entries = new Float64Array(length);
  }

  /** Entries over the diagonal are left out. */
  add(row: number, column: number, value: number): void {
    if (column <= row) this.#entries[this.#bases[row] + column] += value;
  }

  /** Replaces `values` by the x for which this × x = values, by Cholesky's method. The matrix is used up. */
  solve(values: Float64Array): void {
    const [entries, bases, firsts] = [this.#entries, this.#bases, this.firsts];
    for (let row = 0; row < firsts.length; row++) {
      const [base, first] = [bases[row], firsts[row]];
      for (let column = first; column <= row; column++) {
        const other = bases[column];
        const given = entries[base + column];
        let rest = given;
        for (let at = Math.max(first, firsts[column]); at < column; at++)
          rest -= entries[base + at] * entries[other + at];
        // What hangs by a mere point has no stiffness left to rounding, and is given a little.
        entries[base + column] =
          column < row ? rest / entries[other + column] : Math.sqrt(Math.max(rest, 1e-12 * given));
      }
      for (let at = first; at < row; at++) values[row] -= entries[base + at] * values[at];
      values[row] /= entries[base + row];
    }
    for (let row = firsts.length - 1; row >= 0; row--) {
      values[row] /= entries[bases[row] + row];
      for (let at = firsts[row]; at < row; at++) values[at] -= entries[bases[row] + at] * values[row];
    }
  }
}
