import { defineComponent } from '../engine/component.ts';
import { refuseValue } from '../engine/error.ts';
import { field } from '../engine/fields/field.ts';

/** The rays of this many fill the largest buffer that every WebGPU device can bind. */
const mostProbes = 8192;

export const probeGrid = defineComponent({
  name: 'probeGrid',
  description: "A lattice of probes, from the transform's position, that turns bounced light on",
  unique: true,
  fields: {
    spacing: field.vec3({ default: [1, 1, 1], min: 0.001, max: 1e4, unit: 'm' }),
    counts: field.vec3({ default: [4, 2, 4], min: 1, max: 64 }),
  },
  check({ counts }) {
    if (!counts.every(Number.isInteger) || counts[0] * counts[1] * counts[2] > mostProbes)
      throw refuseValue(['probeGrid', 'counts'], counts, `whole numbers that make at most ${mostProbes} probes`);
  },
});
