// The WGSL back end. It writes statements for one cell, and leaves bindings and entry points to its caller.
import type { CellAddress, Formula, Operation } from './formula.ts';
import { flattenStage, type Stage } from './stage.ts';
import { flatten, type Term } from './terms.ts';

/** The WGSL expression of each leaf of a formula. That of a cell must be one that can be assigned to. */
export interface WgslInputs {
  uniform(name: string): string;
  read(address: CellAddress): string;
}

/**
 * Declares `fence`, which the statements call. Drivers fuse and reorder float arithmetic, but not across an integer
 * operation. `zero` is an i32 expression that is 0 at run time, and that the driver cannot know, such as a uniform.
 */
export const fenceDeclaration = (zero: string): string =>
  `fn fence(value: f32) -> f32 { return bitcast<f32>(bitcast<i32>(value) | ${zero}); }`;

const nameOf = (term: number): string => `term${term}`;

function expressionOf(operation: Operation, [a, b, c]: readonly string[], inputs: WgslInputs): string {
  switch (operation.kind) {
    case 'constant':
      return `${operation.value.toExponential()}f`;
    case 'uniform':
      return inputs.uniform(operation.name);
    case 'read':
      return inputs.read(operation);
    case 'add':
      return `fence(${a} + ${b})`;
    case 'subtract':
      return `fence(${a} - ${b})`;
    case 'multiply':
      return `fence(${a} * ${b})`;
    case 'min':
    case 'max':
      return `${operation.kind}(${a}, ${b})`;
    case 'abs':
      return `abs(${a})`;
    case 'greater':
      return `${a} > ${b}`;
    case 'select':
      return `select(${c}, ${b}, ${a})`;
    case 'keep':
      return `select(0f, ${b}, ${a})`;
    case 'affineBits': {
      const { shift, factor, bias } = operation;
      return `bitcast<f32>(${bias}u + ${factor >>> 0}u * (bitcast<u32>(${a}) >> ${shift}u))`;
    }
  }
}

const declarationsOf = (terms: readonly Term[], inputs: WgslInputs): string[] =>
  terms.map(
    (term, index) => `let ${nameOf(index)} = ${expressionOf(term.operation, term.inputs.map(nameOf), inputs)};`,
  );

/** Statements that work out some formulas, and the name that each formula has after them. */
export function formulasToWgsl(
  formulas: readonly Formula[],
  inputs: WgslInputs,
): { statements: string; results: string[] } {
  const { terms, results } = flatten(formulas);
  return { statements: declarationsOf(terms, inputs).join('\n'), results: results.map(nameOf) };
}

/** Statements that run a stage at one cell. `largest` names the `atomic<u32>` that takes the bits of its maximum. */
export function stageToWgsl(stage: Stage, inputs: WgslInputs, largest: string): string {
  const { terms, results } = flattenStage(stage);
  const stores = stage.writes.map(([target], index) => `${inputs.read(target.operation)} = ${nameOf(results[index])};`);
  if (stage.largest) {
    // As integers, floats of 0 or more keep their order, and a NaN is larger than any of them.
    const bits = `bitcast<u32>(${nameOf(results[stage.writes.length])})`;
    stores.push(`if ${bits} > atomicLoad(&${largest}) { atomicMax(&${largest}, ${bits}); }`);
  }
  return [...declarationsOf(terms, inputs), ...stores].join('\n');
}
