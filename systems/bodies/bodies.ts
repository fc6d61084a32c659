import { blastTarget } from '../../components/blast-target.ts';
import { body } from '../../components/body.ts';
import { breakable } from '../../components/breakable.ts';
import { character } from '../../components/character.ts';
import { joint } from '../../components/joint.ts';
import { vehicle } from '../../components/vehicle.ts';
import type { Component } from '../../engine/component.ts';
import { RepriseError } from '../../engine/error.ts';
import { defineSystem } from '../../engine/system.ts';
import { physics } from '../on-demand.ts';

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
