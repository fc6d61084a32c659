import { type Explosion, explosion, mostScorched } from '../../components/explosion/explosion.ts';
import { scorchRadius, scorchStrength } from '../../components/explosion/scaling.ts';
import { worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import type { WorldEvent } from '../../engine/events.ts';
import { defineSystem } from '../../engine/system.ts';
import { solidsToScorch } from '../../queries/effects/scorch.ts';
import { takeDue } from '../due.ts';
import { effectKey } from '../keys.ts';
import { settleExplosion } from './settle.ts';

type Burst = WorldEvent<'explosion'>['burst'];

/** Announces each explosion once, in the first step that ends at or after its start. */
export const detonation = defineSystem<Component>({
  name: 'detonation',
  run(context) {
    for (const id of takeDue(context, explosion, 'detonated')) {
      settleExplosion(context, id, true);
      const charge = context.view(id, explosion) as Explosion;
      const { projectile, owner, chargeMass, burst } = charge;
      const { position } = worldPose(context, id);
      const near = scorchStrength(charge, 0) > 0 ? solidsToScorch(context, position, scorchRadius(charge)) : undefined;
      if (near && near.length <= mostScorched) {
        const scorched = near.map((solid) => ({ entity: solid.id, position: solid.pose.position }));
        context.set(id, { explosion: { scorched } });
      }
      const key = effectKey(context, 'explosion', id, projectile !== 0);
      context.emit({ type: 'explosion', key, position, source: id, owner, chargeMass, burst: burst as Burst });
    }
  },
});

export interface Detonation {
  readonly event: WorldEvent<'explosion'>;
  readonly charge: Explosion;
}

/** The explosions that have gone off in this tick. */
export function detonations(context: Context<Component>): Detonation[] {
  return context.events.flatMap((event) => {
    if (event.type !== 'explosion') return [];
    const charge = context.view(event.source, explosion);
    return charge ? [{ event, charge }] : [];
  });
}
