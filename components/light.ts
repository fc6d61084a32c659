import { defineComponent } from '../engine/component.ts';
import { field } from '../engine/fields/field.ts';

export const light = defineComponent({
  name: 'light',
  description: 'A point light, without shadows',
  fields: {
    color: field.color({ default: [1, 1, 1] }),
    intensity: field.number({ default: 10, min: 0, max: 1e9, description: 'Irradiance at 1 m' }),
    range: field.optional(
      field.number({
        min: 0.001,
        max: 1e6,
        unit: 'm',
        description: 'It fades to nothing here; by default where it is too dim to see',
      }),
    ),
  },
});
