import type { Component } from '../engine/component.ts';
import type { Editor } from '../engine/context.ts';
import { defineResource } from '../engine/resource.ts';
import type { Physics } from './bodies/physics.ts';

type BodyCode = typeof import('./body-code.ts');

/** Rapier is large, so it and all that acts only on bodies are loaded by the first world that has this resource. */
export const physics = defineResource<Physics & { readonly code: BodyCode }>({
  name: 'physics',
  async create(context) {
    const code = await import('./body-code.ts');
    return Object.assign(await code.createPhysics(context), { code });
  },
});

/** `undefined` in a world without physics. */
export const bodyCodeOf = (world: Pick<Editor<Component>, 'resource'>): BodyCode | undefined =>
  world.resource(physics)?.code;
