import { defineComponent } from '../engine/component.ts';
import { field } from '../engine/fields/field.ts';

export const decalKinds = ['disc', 'rectangle', 'ring', 'scorch', 'earth', 'ruts'] as const;

export const decal = defineComponent({
  name: 'decal',
  description: "A mark projected along the entity's −Y onto the solids within its box",
  fields: {
    kind: field.choice(decalKinds, {
      default: 'disc',
      description: '`earth` is a ragged patch of bare ground, and `ruts` two wheel tracks along X',
    }),
    halfExtents: field.vec3({ default: [0.5, 0.5, 0.5], min: 0.001, max: 1e5, unit: 'm' }),
    color: field.color({ default: [0.02, 0.02, 0.02], description: 'Albedo' }),
    opacity: field.number({ default: 1, min: 0, max: 1 }),
  },
});
