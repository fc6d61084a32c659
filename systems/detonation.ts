import { type Explosion, explosion } from '../components/explosion/explosion.ts';
import { worldPose } from '../components/transform.ts';
import { defineSystem } from '../engine/system.ts';

/** Announces each explosion once, in the first step that ends at or after its start. */
export const detonation = defineSystem({
  name: 'detonation',
  components: [explosion],
  run(context) {
    const { ids, rows, numbers, stride, offsets } = context.columns(explosion);
    for (let index = 0; index < ids.length; index++) {
      const at = rows[index] * stride;
      if (numbers[at + offsets.detonated] || numbers[at + offsets.startTime] > context.time) continue;
      numbers[at + offsets.detonated] = 1;
      const id = ids[index];
      const { seed, startTime, owner, chargeMass, burst } = context.view(id, explosion) as Explosion;
      const { position } = worldPose(context, id);
      const key = `explosion:${context.tick}:${context.seedFrom('detonation', seed, startTime, position)}`;
      context.emit({ type: 'explosion', key, position, source: id, owner, chargeMass, burst });
    }
  },
});
