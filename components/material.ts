import { defineComponent } from '../engine/component.ts';
import { field } from '../engine/fields/field.ts';

export const surfaces = [
  'plain',
  'grassland',
  'soil',
  'rock',
  'concrete',
  'planks',
  'wornPaint',
  'tiles',
  'masonry',
  'foliage',
  'highland',
] as const;
export type Surface = (typeof surfaces)[number];

export const material = defineComponent({
  name: 'material',
  description: "How a shape looks. On a mesh, what is given replaces the model's own factor, and its textures stay",
  fields: {
    color: field.optional(
      field.color({ description: "Albedo; by default the model's, or the surface's own (0.6 if plain)" }),
    ),
    roughness: field.optional(
      field.number({ min: 0, max: 1, description: "By default the model's, or the surface's own (0.7 if plain)" }),
    ),
    metallic: field.optional(field.number({ min: 0, max: 1, description: "By default the model's, or 0" })),
    specular: field.number({ default: 1, min: 0, max: 1, description: '1 reflects 4% face on; 0 is pure Lambert' }),
    emissive: field.optional(field.color({ max: 10000, description: "Radiance; by default the model's, or none" })),
    opacity: field.number({ default: 1, min: 0, max: 1 }),
    surface: field.choice(surfaces, {
      default: 'plain',
      description: 'Procedural detail. A plane or terrain with no material is grassland',
    }),
  },
});
