import { blastTarget } from '../../components/blast-target.ts';
import { body } from '../../components/body.ts';
import { breakable } from '../../components/breakable.ts';
import { character } from '../../components/character.ts';
import { joint } from '../../components/joint.ts';
import { vehicle } from '../../components/vehicle.ts';
import type { Component } from '../../engine/component.ts';
import type { Editor } from '../../engine/context.ts';
import { RepriseError } from '../../engine/error.ts';
import type { ResourceType } from '../../engine/resource.ts';
import { defineSystem } from '../../engine/system.ts';
import type { Physics } from './physics.ts';

/** Names the resource. systems/index.ts makes it, since it comes with code from several folders. */
export const physics = { name: 'physics' } as ResourceType<Physics & { readonly code: object }>;

/** One of the modules that systems/body-code.ts lists; `undefined` in a world without physics. */
export const bodyCodeOf = <Module>(world: Pick<Editor<Component>, 'resource'>): Module | undefined =>
  world.resource(physics)?.code as Module | undefined;

const needingPhysics: readonly string[] = [body, joint, character, vehicle, breakable, blastTarget].map(
  ({ name }) => name,
);

/** A component as a world without physics has it. */
export function withoutBodies(component: Component): Component {
  const { name } = component;
  if (!needingPhysics.includes(name)) return component;
  const message = `a ${name} needs physics, and this world was made with the option physics: false`;
  return {
    ...component,
    check() {
      throw new RepriseError(message, { path: [name] });
    },
  };
}

/** Moves rigid bodies, characters and vehicles, and emits the events of their contacts, joints and sensors. */
export const bodies = defineSystem<Component>({
  name: 'bodies',
  run(context) {
    context.resource(physics)?.step();
  },
});
