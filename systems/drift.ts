import { air, airOf } from '../components/air.ts';
import { explosion } from '../components/explosion/explosion.ts';
import { clamp } from '../engine/math/index.ts';
import { defineSystem } from '../engine/system.ts';

/** Adds up the wind that each cloud has met, so that a change of wind bends smoke and does not move it at once. */
export const drift = defineSystem({
  name: 'drift',
  components: [air, explosion],
  run(context) {
    const { wind } = airOf(context);
    const { rows, numbers, stride, offsets } = context.columns(explosion);
    for (const row of rows) {
      const blown = clamp(context.time - numbers[row * stride + offsets.startTime], 0, context.dt);
      for (let axis = 0; axis < 3; axis++) numbers[row * stride + offsets.drift + axis] += wind[axis] * blown;
    }
  },
});
