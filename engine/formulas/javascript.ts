// The JavaScript back end. It interprets the graph, so it runs under a content-security policy that forbids `eval`.
import type { CellAddress, Formula, Operation } from './formula.ts';
import { flatten } from './terms.ts';

/** Where the leaves of a formula get their values. */
export interface FormulaInputs {
  uniform(name: string): number;
  read(address: CellAddress): number;
}

/** Works out some formulas at one cell. The array has a value for each, and is filled again by the next call. */
export type Evaluator = (inputs: FormulaInputs) => Float32Array;

type Step = (inputs: FormulaInputs) => number;

/** A condition is held as 1 or 0. Storing a step's result among the `values` rounds it to single precision. */
function stepOf(operation: Operation, [a, b, c]: readonly number[], values: Float32Array): Step {
  switch (operation.kind) {
    case 'constant':
      return () => operation.value;
    case 'uniform':
      return (inputs) => inputs.uniform(operation.name);
    case 'read':
      return (inputs) => inputs.read(operation);
    case 'add':
      return () => values[a] + values[b];
    case 'subtract':
      return () => values[a] - values[b];
    case 'multiply':
      return () => values[a] * values[b];
    case 'min':
      return () => Math.min(values[a], values[b]);
    case 'max':
      return () => Math.max(values[a], values[b]);
    case 'abs':
      return () => Math.abs(values[a]);
    case 'greater':
      return () => Number(values[a] > values[b]);
    case 'select':
      return () => (values[a] ? values[b] : values[c]);
    case 'keep':
      return () => (values[a] ? values[b] : 0);
    case 'affineBits': {
      const { shift, factor, bias } = operation;
      const bits = new Uint32Array(values.buffer);
      const resultBits = new Uint32Array(1);
      const result = new Float32Array(resultBits.buffer);
      return () => {
        resultBits[0] = bias + Math.imul(factor, bits[a] >>> shift);
        return result[0];
      };
    }
  }
}

export function createEvaluator(formulas: readonly Formula[]): Evaluator {
  const { terms, results } = flatten(formulas);
  const values = new Float32Array(terms.length);
  const outputs = new Float32Array(results.length);
  const steps = terms.map(({ operation, inputs }) => stepOf(operation, inputs, values));
  return (inputs) => {
    for (let term = 0; term < steps.length; term++) values[term] = steps[term](inputs);
    for (let output = 0; output < results.length; output++) outputs[output] = values[results[output]];
    return outputs;
  };
}
