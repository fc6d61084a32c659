import { type Plane, planes } from '../../components/flow/planes.ts';
import { givenPlanes, movingPlanes } from '../cache/patch.ts';

/** Seven planes of the largest grid fit the default limit on a binding. */
const planesToBank = 7;
const known: readonly Plane[] = [...movingPlanes, ...givenPlanes];
const others = planes.filter((plane) => !known.includes(plane));

/** The planes of each buffer, which lie end to end, each laid out as in the solver's memory. */
export const banks: readonly (readonly Plane[])[] = [
  movingPlanes,
  givenPlanes,
  ...Array.from({ length: Math.ceil(others.length / planesToBank) }, (_, index) =>
    others.slice(index * planesToBank, (index + 1) * planesToBank),
  ),
];

export function placeOf(plane: Plane): { bank: number; slot: number } {
  const bank = banks.findIndex((held) => held.includes(plane));
  return { bank, slot: banks[bank].indexOf(plane) };
}
