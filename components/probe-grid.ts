import { defineComponent } from '../engine/component.ts';
import { field } from '../engine/fields/field.ts';

export const probeGrid = defineComponent({
  name: 'probeGrid',
  description: "A lattice of probes, from the transform's position, that turns bounced light on",
  unique: true,
  fields: {
    spacing: field.vec3({ default: [1, 1, 1], min: 0.001, max: 1e4, unit: 'm' }),
    counts: field.vec3({ default: [4, 2, 4], min: 1, max: 64 }),
  },
});
