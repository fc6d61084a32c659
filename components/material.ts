import { defineComponent } from '../engine/component.ts';
import { field } from '../engine/fields/field.ts';
import { imageField } from './image.ts';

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
  'sand',
  'fracture',
] as const;
export type Surface = (typeof surfaces)[number];

export const material = defineComponent({
  name: 'material',
  description:
    "How a shape looks. On a mesh, each factor or texture that is given replaces the model's own, and the rest stay",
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
    texture: imageField(
      'Multiplies `color`, which is then white by default. Where it is over half transparent, it cuts holes',
    ),
    normalTexture: imageField('In tangent space, with green up the image, as in glTF'),
    roughnessMetalTexture: imageField('Green multiplies `roughness` and blue `metallic`, which are then 1 by default'),
    emissiveTexture: imageField('Multiplies `emissive`, which is then white by default'),
    textureSize: field.optional(
      field.vec2({
        min: 1e-6,
        max: 1e6,
        unit: 'm',
        description:
          'Of one repeat of the textures, on any shape but a mesh. By default they fit the shape, or 1 m of a plane',
      }),
    ),
  },
});
