import { hit } from '../../../components/hit.ts';
import { splashRipple } from '../../../components/water/ring.ts';
import type { DisturbanceKind } from './disturbance.ts';

/** A round or a body that enters water. Its ring does not act, or a body would be thrown by its own splash. */
export const splashes: DisturbanceKind = {
  component: hit,
  describe(reader, id) {
    const { numbers, stride, offsets, rowOf } = reader.peek(hit);
    const at = rowOf(id) * stride;
    const water = numbers[at + offsets.water];
    if (!(water > 0)) return undefined;
    const ripple = splashRipple(numbers[at + offsets.energy]);
    return { water, startTime: numbers[at + offsets.startTime], ripple, acts: false };
  },
};
