import { defineComponent } from '../engine/component.ts';
import { field } from '../engine/fields/field.ts';

export const sun = defineComponent({
  name: 'sun',
  description: 'The light from far off. It also lights the atmosphere',
  unique: true,
  fields: {
    direction: field.vec3({
      default: [0.6, 0.65, 0.45],
      min: -1e9,
      max: 1e9,
      nonZero: 'any',
      description: 'Towards the sun',
    }),
    color: field.color({ default: [1, 1, 1] }),
    intensity: field.number({ default: 4, min: 0, max: 10000, description: 'Irradiance on a surface that faces it' }),
  },
});
