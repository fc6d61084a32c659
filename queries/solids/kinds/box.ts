import { BoxForm } from '../../../engine/geometry/convex.ts';
import { tetrahedron } from '../../../engine/geometry/points.ts';
import { vec3 } from '../../../engine/math/index.ts';
import type { ShapeKind } from './kind.ts';

export const box: ShapeKind = {
  key: ({ halfExtents }) => `box ${halfExtents}`,
  form: ({ halfExtents }) => new BoxForm(halfExtents),
  outline: ({ halfExtents }) =>
    [1, -1].flatMap((sign) => tetrahedron.map((corner) => vec3.multiply(vec3.scale(corner, sign), halfExtents))),
  primitive: ({ halfExtents }, scale) => ({
    type: 'cuboid',
    halfExtents: vec3.multiply(halfExtents, scale).map(Math.abs) as vec3.Vec3,
  }),
  fillsBounds: true,
};
