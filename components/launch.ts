import { type Component, defineComponent, type ViewOf } from '../engine/component.ts';
import { field } from '../engine/fields/field.ts';
import { albedoField, cloudFields, flameColorField } from './effects/common.ts';
import { replacementField } from './effects/effect.ts';
import { energyField, energyScale } from './energy.ts';

const fields = {
  direction: field.vec3({ default: [1, 0, 0], nonZero: 'any', description: 'In the world; of any length' }),
  energy: energyField,
  owner: field.entity({ cause: true, description: 'Who fired' }),
  target: field.entity({ description: 'The projectile that left' }),
  flameColor: flameColorField,
  smokeColor: albedoField,
  effect: replacementField,
  ...cloudFields,
  announced: field.boolean({ default: false, description: 'Its event has been emitted' }),
};

export const launch: Component<'launch', typeof fields> = defineComponent({
  name: 'launch',
  description: 'A muzzle flash and its smoke. The entity is removed when nothing of it shows any more',
  fields,
});

export type Launch = ViewOf<typeof launch>;

/** Seconds until its smoke is gone: 0.75 for a machine gun, and 2 for a tank gun. */
export function launchDuration(energy: number): number {
  return 0.5 + 1.5 * energyScale(energy);
}
