import { field, type Views } from '../../engine/fields/field.ts';
import { substanceNames } from './substances.ts';

/** The most pieces that the box round one solid may be cut into. */
export const mostPieces = 10_000;

export const substanceField = field.choice(substanceNames, { default: 'concrete' });
export const cuttingSeedField = field.integer({
  default: 0,
  min: 0,
  max: 0xffff_ffff,
  description: 'Equal solids with equal seeds break alike, and share the work of cutting',
});

const fields = {
  material: substanceField,
  size: field.number({ min: 1e-6, max: 1e9, unit: 'm' }),
  seed: cuttingSeedField,
  scale: field.vec3({ min: -1e12, max: 1e12, nonZero: 'each', description: 'That of the solid when it broke' }),
  origin: field.vec3({
    default: [0, 0, 0],
    unit: 'm',
    description: "Where the entity's origin is in the scaled solid",
  }),
  source: field.entity({ description: 'The solid whose look it keeps' }),
  kept: field.list(field.integer({ min: 0 }), { maxLength: 4 * mostPieces, description: 'In rising order' }),
};

/** Part of a shape: how the whole is cut, and which of the pieces are here. */
export const piecesField = field.optional(
  field.object(fields, { description: 'What is left of a shape that has broken, kept by the world' }),
);

export type Pieces = Views<typeof fields>;
