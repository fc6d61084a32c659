import { PlaneForm } from '../../../engine/geometry/convex.ts';
import type { ShapeKind } from './kind.ts';

export const plane: ShapeKind = {
  key: () => 'plane',
  form: () => new PlaneForm(),
  outline: () => [],
  isLandscape: true,
};
