import { blastTarget } from '../../components/blast-target.ts';
import { body } from '../../components/body.ts';
import { breakable } from '../../components/breakable.ts';
import type { Component } from '../../engine/component.ts';
import { defineSystem } from '../../engine/system.ts';
import { bodyCodeOf } from '../bodies/bodies.ts';
import { detonations } from '../explosion/detonation.ts';

/** Pushes bodies and breaks solids by the blast of each explosion in this tick, and emits what it did to each. */
export const blast = defineSystem<Component>({
  name: 'blast',
  run(context) {
    if ([body, breakable, blastTarget].every((component) => context.peek<Component>(component).count === 0)) return;
    for (const detonation of detonations(context))
      if (detonation.charge.force) bodyCodeOf<typeof import('./strike.ts')>(context)?.strike(context, detonation);
  },
});
