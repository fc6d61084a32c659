import { type Plane, planes, steppedPlanes } from '../../components/flow/planes.ts';
import { inputPlanes } from '../cache/patch.ts';

/** Seven planes of the largest grid fit the default limit on a binding. */
const planesToBank = 7;
const uploaded: readonly Plane[] = [...steppedPlanes, ...inputPlanes];
const others = planes.filter((plane) => !uploaded.includes(plane));

/**
 * A bank is a buffer of planes that lie end to end, each laid out as in the solver's memory. These are each one's
 * planes.
 */
export const banks: readonly (readonly Plane[])[] = [
  steppedPlanes,
  inputPlanes,
  ...Array.from({ length: Math.ceil(others.length / planesToBank) }, (_, index) =>
    others.slice(index * planesToBank, (index + 1) * planesToBank),
  ),
];

export function placeOf(plane: Plane): { bank: number; slot: number } {
  const bank = banks.findIndex((held) => held.includes(plane));
  return { bank, slot: banks[bank].indexOf(plane) };
}
