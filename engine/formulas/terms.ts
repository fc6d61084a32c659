import type { Formula, Operation } from './formula.ts';

/** One operation of a flattened graph. Its inputs are the indices of earlier terms. */
export interface Term {
  readonly operation: Operation;
  readonly inputs: readonly number[];
  /** Whether it depends on a `read`. One that does not can be worked out once for all cells. */
  readonly varies: boolean;
}

export interface Terms {
  readonly terms: readonly Term[];
  /** For each formula that was given, the index of its term. */
  readonly results: readonly number[];
}

/**
 * Puts formulas in the order in which to work them out, with each common subexpression once. Every back end starts
 * here.
 */
export function flatten(formulas: readonly Formula[]): Terms {
  const terms: Term[] = [];
  const indices = new Map<Formula | string, number>();
  const indexOf = (formula: Formula): number => {
    let index = indices.get(formula);
    if (index !== undefined) return index;
    const { operation } = formula;
    const inputs = formula.inputs.map(indexOf);
    const key = JSON.stringify([operation, inputs]);
    const varies = operation.kind === 'read' || inputs.some((input) => terms[input].varies);
    index = indices.get(key) ?? terms.push({ operation, inputs, varies }) - 1;
    indices.set(key, index).set(formula, index);
    return index;
  };
  return { terms, results: formulas.map(indexOf) };
}
