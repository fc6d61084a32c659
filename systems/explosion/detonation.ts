import { type Explosion, explosion } from '../../components/explosion/explosion.ts';
import { worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import type { WorldEvent } from '../../engine/events.ts';
import { defineSystem } from '../../engine/system.ts';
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
      const { projectile, owner, chargeMass, burst } = context.view(id, explosion) as Explosion;
      const { position } = worldPose(context, id);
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
