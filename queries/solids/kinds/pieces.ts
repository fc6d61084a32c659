import type { Pieces } from '../../../components/shape/pieces.ts';
import { hashOf } from '../../../engine/hash.ts';
import { PiecesForm } from '../../breakable/pieces-form.ts';
import type { ShapeKind } from './kind.ts';

/** A box, a cylinder or a mesh that has broken. */
export const pieces: ShapeKind = {
  key: ({ kind, halfExtents, radius, halfHeight, src, pieces: own }) =>
    `pieces ${hashOf([kind, halfExtents, radius, halfHeight, src?.hash, own])}`,
  form: (shape) => new PiecesForm(shape, shape.pieces as Pieces),
  outline(shape) {
    const form = new PiecesForm(shape, shape.pieces as Pieces);
    return form.hulls(true).flatMap((hull) => form.cornersOf(hull));
  },
};
