import { type Component, defineComponent, type ViewOf } from '../engine/component.ts';
import { field } from '../engine/fields/field.ts';
import { cuttingSeedField, mostPieces, substanceField } from './shape/pieces.ts';
import { shape } from './shape/shape.ts';
import { transform } from './transform.ts';

const fields = {
  material: substanceField,
  pieceSize: field.optional(
    field.number({
      min: 1e-3,
      max: 1e6,
      unit: 'm',
      description: "By default its material's, but less for a small solid and more for a huge one",
    }),
  ),
  strength: field.number({ default: 1, min: 1e-6, max: 1e9, description: 'Multiplies all that it can bear' }),
  seed: cuttingSeedField,
  damage: field.optional(
    field.list(field.number({ min: 0 }), {
      maxLength: 8 * mostPieces,
      description: 'Pairs of a piece and its damage, kept by the world. It cracks at 1 and shatters at 4',
    }),
  ),
  checked: field.string({
    default: '',
    description: 'Stands for its supports and loads when they were last found to hold, kept by the world',
  }),
  borne: field.number({
    default: 0,
    min: 0,
    unit: 'N',
    description: 'The greatest thrust of water that it has been found to bear, kept by the world',
  }),
  held: field.optional(
    field.boolean({ description: 'It stays up without support. By default, a fixed solid that has none at first' }),
  ),
};

export const breakable: Component<'breakable', typeof fields> = defineComponent({
  name: 'breakable',
  description: 'Lets blast, rounds, blows, water and its own weight break a box, a cylinder or a closed mesh',
  fields,
  watches: { fields: ['material', 'pieceSize', 'seed'], components: [shape, transform] },
});

export type Breakable = ViewOf<typeof breakable>;

export const fragment = defineComponent({
  name: 'fragment',
  description: 'A body that broke off a solid',
  fields: {
    source: field.entity({ description: 'The solid that it was first part of' }),
    volume: field.number({ default: 0, min: 0, unit: 'm³' }),
  },
});

export const mark = defineComponent({
  name: 'mark',
  description: 'A decal that a round left on its parent',
  fields: {},
});

export const rubble = defineComponent({
  name: 'rubble',
  description: 'The budgets for fragments and for marks',
  unique: true,
  fields: {
    budget: field.integer({ default: 1000, min: 0, description: 'Beyond this many, the smallest are removed' }),
    marks: field.integer({ default: 256, min: 0, description: 'Beyond this many, the oldest are removed' }),
  },
});
