import { type Explosion, explosion } from '../../../components/explosion/explosion.ts';
import { worldPose } from '../../../components/transform.ts';
import { burstRipple } from '../../../components/water/ring.ts';
import type { DisturbanceKind } from './disturbance.ts';

/** A charge that goes off in water. */
export const bursts: DisturbanceKind = {
  component: explosion,
  describe(reader, id) {
    const { water, waterHeight = Infinity, startTime, chargeMass, force } = reader.view(id, explosion) as Explosion;
    if (!water || startTime === undefined) return undefined;
    const depth = waterHeight - worldPose(reader, id).position[1];
    return { water, startTime, ripple: burstRipple(chargeMass, depth), acts: force };
  },
};
