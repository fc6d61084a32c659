import { blastTarget } from '../components/blast-target.ts';
import { body } from '../components/body.ts';
import { breakable } from '../components/breakable.ts';
import { character } from '../components/character.ts';
import { flow } from '../components/flow/flow.ts';
import { joint } from '../components/joint.ts';
import { vehicle } from '../components/vehicle.ts';
import type { Component } from '../engine/component.ts';
import { RepriseError } from '../engine/error.ts';
import type { Features } from '../engine/setup.ts';
import { physics } from './bodies/bodies.ts';
import { flows } from './flow/resource.ts';

/** A solver that a world can do without, and then never loads. */
export interface OptionalSolver {
  /** The option of a world that leaves it out when false. */
  readonly option: 'physics' | 'flow';
  readonly title: string;
  readonly resource: string;
  /** Those that need it. */
  readonly components: readonly Component[];
}

export const optionalSolvers: readonly OptionalSolver[] = [
  {
    option: 'physics',
    title: 'physics',
    resource: physics.name,
    components: [body, joint, character, vehicle, breakable, blastTarget],
  },
  { option: 'flow', title: 'the solver of floods', resource: flows.name, components: [flow] },
];

/** Leaves a solver out, and has the components that need it refused. */
export function without(features: Features, { option, title, resource, components }: OptionalSolver): Features {
  const refusing = (component: Component): Component => ({
    ...component,
    check() {
      const message = `a ${component.name} needs ${title}, and this world was made with the option ${option}: false`;
      throw new RepriseError(message, { path: [component.name] });
    },
  });
  return {
    ...features,
    components: features.components?.map((own) =>
      components.some(({ name }) => name === own.name) ? refusing(own) : own,
    ),
    resources: features.resources?.filter(({ name }) => name !== resource),
  };
}
