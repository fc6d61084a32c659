import { explosion } from '../../../components/explosion/explosion.ts';
import { worldPose } from '../../../components/transform.ts';
import { burstRipple } from '../../../components/water/ring.ts';
import type { DisturbanceKind } from './disturbance.ts';

/** A charge that goes off in water. */
export const bursts: DisturbanceKind = {
  component: explosion,
  describe(reader, id) {
    const { numbers, stride, offsets, rowOf } = reader.peek(explosion);
    const at = rowOf(id) * stride;
    const water = numbers[at + offsets.water];
    if (!(water > 0)) return undefined;
    const depth = numbers[at + offsets.waterHeight] - worldPose(reader, id).position[1];
    return {
      water,
      startTime: numbers[at + offsets.startTime],
      ripple: burstRipple(numbers[at + offsets.chargeMass], depth),
      acts: numbers[at + offsets.force] === 1,
    };
  },
};
