import type { Component } from '../../engine/component.ts';
import type { Editor } from '../../engine/context.ts';
import type { ResourceType } from '../../engine/resource.ts';
import { defineSystem } from '../../engine/system.ts';
import type { Physics } from './physics.ts';

/** Names the resource. systems/index.ts makes it, since it comes with code from several folders. */
export const physics = { name: 'physics' } as ResourceType<Physics & { readonly code: object }>;

/** One of the modules that systems/body-code.ts lists; `undefined` in a world without physics. */
export const bodyCodeOf = <Module>(world: Pick<Editor<Component>, 'resource'>): Module | undefined =>
  world.resource(physics)?.code as Module | undefined;

/** Moves rigid bodies, characters and vehicles, and emits the events of their contacts, joints and sensors. */
export const bodies = defineSystem<Component>({
  name: 'bodies',
  run(context) {
    context.resource(physics)?.step();
  },
});
