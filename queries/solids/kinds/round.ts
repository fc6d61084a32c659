import { RoundForm } from '../../../engine/geometry/convex.ts';
import { roundPoints } from '../../../engine/geometry/points.ts';
import type { ShapeKind } from './kind.ts';

const isAlike = (a: number, b: number): boolean => Math.abs(Math.abs(a) - Math.abs(b)) <= Math.abs(a) * 1e-6;

export const sphere: ShapeKind = {
  key: ({ radius }) => `sphere ${radius} 0`,
  form: ({ radius }) => new RoundForm(radius, 0, 'round'),
  outline: ({ radius }, sides) => roundPoints(radius, 0, 'round', sides),
  primitive: ({ radius }, [x, y, z]) =>
    isAlike(x, y) && isAlike(x, z) ? { type: 'ball', radius: Math.abs(radius * x) } : undefined,
};

function tube(type: 'capsule' | 'cylinder', ends: 'round' | 'flat'): ShapeKind {
  return {
    key: ({ radius, halfHeight }) => `${type} ${radius} ${halfHeight}`,
    form: ({ radius, halfHeight }) => new RoundForm(radius, halfHeight, ends),
    outline: ({ radius, halfHeight }, sides) => roundPoints(radius, halfHeight, ends, sides),
    primitive: ({ radius, halfHeight }, [x, y, z]) =>
      isAlike(x, z) && (ends === 'flat' || isAlike(x, y))
        ? { type, radius: Math.abs(radius * x), halfHeight: Math.abs(halfHeight * y) }
        : undefined,
  };
}

export const capsule = tube('capsule', 'round');
export const cylinder = tube('cylinder', 'flat');
