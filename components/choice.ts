import type { FieldSpec } from '../engine/fields/field.ts';

/** The number that stands for one of a field's choices in its column. */
export function choiceIndex(spec: FieldSpec, choice: string): number {
  return spec.kind === 'choice' ? spec.choices.indexOf(choice) : -1;
}
