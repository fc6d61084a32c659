import { type Hit, hit } from '../../../components/hit.ts';
import { splashRipple } from '../../../components/water/ring.ts';
import type { DisturbanceKind } from './disturbance.ts';

/** A round or a body that enters water. Its ring does not act, or a body would be thrown by its own splash. */
export const splashes: DisturbanceKind = {
  component: hit,
  describe(reader, id) {
    const { water, startTime, energy } = reader.view(id, hit) as Hit;
    if (!water || startTime === undefined) return undefined;
    return { water, startTime, ripple: splashRipple(energy), acts: false };
  },
};
