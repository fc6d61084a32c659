import type { Shape } from '../../../components/shape/shape.ts';
import type { vec3 } from '../../../engine/math/index.ts';
import { box } from './box.ts';
import type { ShapeKind } from './kind.ts';
import { mesh } from './mesh.ts';
import { pieces } from './pieces.ts';
import { plane } from './plane.ts';
import { capsule, cylinder, sphere } from './round.ts';
import { terrain } from './terrain.ts';

const shapeKinds: Readonly<Record<Shape['kind'], ShapeKind>> = { box, sphere, capsule, cylinder, plane, mesh, terrain };

export const kindOf = (shape: Shape): ShapeKind => (shape.pieces ? pieces : shapeKinds[shape.kind]);

export const formKey = (shape: Shape): string => kindOf(shape).key(shape);

/** Points whose hull is a shape's; none for a plane or a terrain. */
export const outlinePoints = (shape: Shape, sides = 24): vec3.Vec3[] => kindOf(shape).outline(shape, sides);
