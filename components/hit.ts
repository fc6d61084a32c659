import { type Component, defineComponent, type ViewOf } from '../engine/component.ts';
import { field } from '../engine/fields/field.ts';
import { albedoField, cloudFields, flameColorField, groundHeightField } from './effects/common.ts';
import { replacementField } from './effects/effect.ts';
import { energyField, energyScale } from './energy.ts';

const fields = {
  normal: field.vec3({
    default: [0, 1, 0],
    nonZero: 'any',
    description: 'Of the surface struck, in the world; of any length',
  }),
  energy: energyField,
  owner: field.entity({ cause: true, description: 'Who fired' }),
  target: field.entity({ description: 'The solid or the water that was struck' }),
  projectile: field.entity({ cause: true, description: 'The round; for a splash, the round or the body that went in' }),
  explosive: field.boolean({ default: false, description: 'An explosion shows in place of sparks' }),
  onWater: field.boolean({ default: false, description: 'It is a splash, with spray in place of sparks and dust' }),
  water: field.entity({ description: "The water that a splash's rings spread on, found at the spawn unless given" }),
  flameColor: flameColorField,
  dustColor: albedoField,
  effect: replacementField,
  ...cloudFields,
  groundHeight: groundHeightField,
  carried: field.optional(
    field.list(field.string(), {
      maxLength: 1024,
      description: "The game's components that it took over from the round. They go when it does",
    }),
  ),
  announced: field.boolean({ default: false, description: 'Its event has been emitted' }),
};

export const hit: Component<'hit', typeof fields> = defineComponent({
  name: 'hit',
  description:
    'The sparks and dust where a round struck, or a splash. The entity is removed when nothing of it shows any more',
  fields,
});

export type Hit = ViewOf<typeof hit>;

/** Seconds until its dust is gone: 1.5 for a machine gun, and 3 for a tank gun. */
export function hitDuration(energy: number): number {
  return 1.2 + 1.8 * energyScale(energy);
}
