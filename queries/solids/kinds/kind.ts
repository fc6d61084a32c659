import type { Shape } from '../../../components/shape/shape.ts';
import type { Form } from '../../../engine/geometry/ray.ts';
import type { vec3 } from '../../../engine/math/index.ts';

/** A shape that solvers know exactly, in metres. Round ones stand along Y. */
export type Primitive =
  | { readonly type: 'cuboid'; readonly halfExtents: vec3.Vec3 }
  | { readonly type: 'ball'; readonly radius: number }
  | { readonly type: 'capsule' | 'cylinder'; readonly radius: number; readonly halfHeight: number };

/**
 * All that rays, bodies and water need to know of one kind of shape. A new kind gives its `form` and its `outline`, and
 * is then a convex solid to all of them; the other members only make it more exact.
 */
export interface ShapeKind {
  /** Equal for two shapes exactly when they have the same geometry, craters aside. Stored water names solids by it. */
  key(shape: Shape): string;
  form(shape: Shape): Form;
  /** Points whose convex hull is the shape's. A circle has `sides`, which is a multiple of 4. */
  outline(shape: Shape, sides: number): vec3.Vec3[];
  /** What it is under a scale, unless that stretches it out of any primitive. */
  primitive?(shape: Shape, scale: vec3.ReadonlyVec3): Primitive | undefined;
  /** Nine numbers for each triangle, if it is a surface that need not be closed or convex. */
  triangles?(form: Form): Float64Array;
  /** It is ground: everything under it is inside it, so it has no volume and cannot fall. */
  readonly isLandscape?: boolean;
  /** Its form is all of the box round it. */
  readonly fillsBounds?: boolean;
}
