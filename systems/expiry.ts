import { type Explosion, explosion } from '../components/explosion/explosion.ts';
import { explosionDuration } from '../components/explosion/scaling.ts';
import { shape } from '../components/shape/shape.ts';
import { defineSystem } from '../engine/system.ts';

/** Takes away effects that no longer show. An entity that is also a solid loses only the effect. */
export const expiry = defineSystem({
  name: 'expiry',
  components: [explosion, shape],
  run(context) {
    for (const id of context.query(explosion)) {
      const charge = context.view(id, explosion) as Explosion | undefined;
      if (!charge || context.time - charge.startTime <= explosionDuration(charge)) continue;
      if (context.has(id, shape)) context.set(id, { explosion: null });
      else context.remove(id);
    }
  },
});
