import { type Fire, fire, fireStrength } from '../../components/fire.ts';
import { worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import { defineSystem } from '../../engine/system.ts';
import { fuelOfFlames } from '../../queries/burning/outline.ts';
import type { SampleForecast } from '../../queries/water/forecast.ts';
import { watersOf } from '../../queries/water/waters.ts';

/** Water covers a fire when it stands over its base by this share of its size, so that a ripple does not put it out. */
const covered = 0.1;

/** Puts out each fire that water covers. */
export const dousing = defineSystem<Component>({
  name: 'dousing',
  run(context) {
    if (context.peek(fire).count === 0) return;
    const waters = watersOf(context);
    if (waters.surfaces.length === 0) return;
    for (const id of context.query(fire)) {
      const burning = context.view(id, fire) as Fire;
      const age = context.time - burning.startTime;
      if (fireStrength(burning, age) === 0) continue;
      const { position } = worldPose(context, id);
      if (!waters.around(position, -covered * burning.size)) continue;
      context.set(id, { fire: { dousedAge: age } });
      // A flammable thing announces the end of its own flames.
      if (!fuelOfFlames(context, id)) context.emit({ type: 'douse', position, source: id });
    }
  },
});

/** A fire samples the water at its base. */
export const fireSamples: SampleForecast = (context, expect) => {
  for (const id of context.query(fire)) {
    const [x, , z] = worldPose(context, id).position;
    expect(x, z, x, z);
  }
};
