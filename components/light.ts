import { defineComponent } from '../engine/component.ts';
import { field } from '../engine/fields/field.ts';

export const light = defineComponent({
  name: 'light',
  description: 'A point light or, with an `outerAngleRadians`, a spot light',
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
    castsShadow: field.boolean({ default: true, description: 'False: it shines through solids, and costs less' }),
    direction: field.vec3({
      default: [0, 0, -1],
      min: -1e9,
      max: 1e9,
      nonZero: 'any',
      description: "The way that a spot shines, in the entity's frame",
    }),
    outerAngleRadians: field.optional(
      field.number({ min: 0.001, max: Math.PI, description: "From a spot's axis to where its light ends" }),
    ),
    innerAngleRadians: field.number({
      default: 0,
      min: 0,
      max: Math.PI,
      description: 'From that axis to where it starts to fade. At or past the outer angle, the edge is hard',
    }),
  },
});
