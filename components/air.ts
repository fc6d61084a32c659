import { type Component, defineComponent, type ValuesOf } from '../engine/component.ts';
import type { Reader } from '../engine/context.ts';
import { field } from '../engine/fields/field.ts';
import { parseFields } from '../engine/fields/parse.ts';

export const air = defineComponent({
  name: 'air',
  description: 'The air that smoke drifts in and things drag against',
  unique: true,
  fields: {
    wind: field.vec3({ default: [0, 0, 0], min: -1000, max: 1000, unit: 'm/s' }),
    density: field.number({ default: 1.225, min: 0, max: 2000, unit: 'kg/m³' }),
  },
});

/** The world's air, or still air at sea level if it has none. */
export function airOf(reader: Pick<Reader<Component>, 'get' | 'query'>): ValuesOf<typeof air> {
  return reader.get(reader.query(air)[0], air) ?? parseFields(air.fields, {}, []);
}
