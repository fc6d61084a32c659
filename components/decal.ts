import { defineComponent } from '../engine/component.ts';
import { field } from '../engine/fields/field.ts';
import { imageField } from './image.ts';

export const decalKinds = ['disc', 'rectangle', 'ring', 'scorch', 'earth', 'ruts', 'hole'] as const;

const soot = 0.02;

export const decal = defineComponent({
  name: 'decal',
  description: "A mark projected along the entity's −Y onto the solids within its box",
  fields: {
    kind: field.choice(decalKinds, {
      default: 'disc',
      description:
        '`earth` is ragged bare ground, `ruts` two wheel tracks along X, and `hole` what a round leaves in a chipped patch',
    }),
    halfExtents: field.vec3({ default: [0.5, 0.5, 0.5], min: 0.001, max: 1e5, unit: 'm' }),
    color: field.color({ default: [soot, soot, soot], description: 'Albedo' }),
    opacity: field.number({ default: 1, min: 0, max: 1 }),
    texture: imageField(
      'Multiplies `color` and `opacity`, with its top towards −Z. It makes the default a white `rectangle`',
    ),
  },
  settle(context, id, given) {
    const { kind, color } = context.view(id, decal) as { kind: string; color: readonly number[] };
    if (!given.texture) return;
    const isSoot = !given.color && color.every((part) => part === soot);
    const changes = {
      ...(isSoot && { color: [1, 1, 1] }),
      ...(!given.kind && kind === 'disc' && { kind: 'rectangle' }),
    };
    context.set(id, { decal: changes });
  },
  watches: { fields: ['texture'], components: [] },
});
