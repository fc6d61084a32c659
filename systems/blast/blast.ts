import { body } from '../../components/body.ts';
import { blastScale, farthestScaledDistance } from '../../components/explosion/impulse.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { vec3 } from '../../engine/math/index.ts';
import { defineSystem } from '../../engine/system.ts';
import { solidsOf } from '../../queries/solids/solids.ts';
import { push } from '../bodies/forces.ts';
import { type Detonation, detonations } from '../explosion/detonation.ts';
import { Exposure, Load } from './exposure.ts';

/** A blast looks for shields from at least this far over the ground, in m/kg^⅓, so that a bump is not one. */
const eyeHeight = 0.1;

function loadsOf(context: Context<Component>, { event, charge }: Detonation): Map<number, Load> {
  const solids = solidsOf(context);
  const scale = blastScale(charge);
  const [x, y, z] = event.position;
  const { groundHeight = -Infinity } = charge;
  const isNearSurface = Math.abs(y - groundHeight) < scale;
  const eye = [x, isNearSurface ? Math.max(y, groundHeight + eyeHeight * scale) : y, z] as const;
  const exposure = new Exposure(solids, event.position, eye, scale, event.source);
  const loads = new Map<number, Load>();
  const range = farthestScaledDistance * scale;
  for (const solid of solids.partsWithin([x - range, y - range, z - range, x + range, y + range, z + range])) {
    if (!solid.shape.collides || solid.kind.isLandscape) continue;
    const load = loads.get(solid.body) ?? new Load();
    exposure.measure(solid, range, load);
    if (load.area > 0) loads.set(solid.body, load);
  }
  return loads;
}

/** Pushes bodies by the blast of each explosion in this tick, and emits what it did to each. */
export const blast = defineSystem<Component>({
  name: 'blast',
  run(context) {
    if (context.peek(body).count === 0) return;
    for (const detonation of detonations(context)) {
      const { event, charge } = detonation;
      if (!charge.force) continue;
      for (const [target, { area, impulse, moment, weighted }] of loadsOf(context, detonation)) {
        push(context, target, impulse, moment);
        const position = vec3.scale(weighted, 1 / area);
        context.emit({
          type: 'blast',
          key: `blast:${event.key}:${context.causeOf(target)}`,
          position,
          source: event.source,
          target,
          owner: charge.owner,
          impulse: vec3.length(impulse),
          direction: vec3.normalize(impulse),
          area,
          distance: vec3.distance(position, event.position),
        });
      }
    }
  },
});
