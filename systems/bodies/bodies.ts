import { body } from '../../components/body.ts';
import type { Component } from '../../engine/component.ts';
import { RepriseError } from '../../engine/error.ts';
import { defineResource } from '../../engine/resource.ts';
import { defineSystem } from '../../engine/system.ts';
import type { Physics } from './physics.ts';

/** Rapier is large, so it and all that uses it are loaded by the first world that has this resource. */
export const physics = defineResource<Physics>({
  name: 'physics',
  create: async (context) => (await import('./physics.ts')).createPhysics(context),
});

/** Stands in for `body` in a world without physics. */
export const refusedBody: typeof body = {
  ...body,
  check() {
    throw new RepriseError('a body needs physics, and this world was made with the option physics: false', {
      path: ['body'],
    });
  },
};

/** Moves rigid bodies, and emits their contacts. */
export const bodies = defineSystem<Component>({
  name: 'bodies',
  run(context) {
    context.resource(physics)?.step();
  },
});
