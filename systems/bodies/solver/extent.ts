import { pointToWorld } from '../../../components/transform.ts';
import { boundsAround, centerOf, cornersOf, halfExtentsOf } from '../../../engine/geometry/bounds.ts';
import { quat, vec3 } from '../../../engine/math/index.ts';
import type { Solid } from '../../../queries/solids/solid.ts';

/** The size of a body's parts that collide, in its own frame and in metres. */
export interface Extent {
  readonly parts: readonly Solid[];
  /** Of the box round them. */
  readonly center: vec3.Vec3;
  readonly half: vec3.Vec3;
  /** All of them lie within this of its origin. */
  readonly radius: number;
  /** How far its surface moves for each radian that it turns. It is 0 for a ball about its own centre. */
  readonly swing: number;
  /** Half the thickness of its thinnest part. */
  readonly thinness: number;
  /** If it is one round part. A ball has no axis. */
  readonly roller?: { readonly radius: number; readonly axis: vec3.Vec3 | undefined };
}

export function extentOf(solids: readonly Solid[], centerOfMass: vec3.ReadonlyVec3): Extent {
  const parts = solids.filter(({ shape, form }) => shape.collides && form.min[0] <= form.max[0]);
  const corners = parts.flatMap(({ form, fit }) =>
    cornersOf([...form.min, ...form.max]).map((corner) => pointToWorld(fit, corner)),
  );
  const box = boundsAround(parts.length ? corners : [[0, 0, 0]]);
  const [center, half] = [centerOf(box), halfExtentsOf(box)];
  const thinness = parts.reduce(
    (least, { form, fit }) =>
      Math.min(least, ...vec3.multiply(halfExtentsOf([...form.min, ...form.max]), fit.scale).map(Math.abs)),
    Infinity,
  );
  const primitive = parts.length === 1 ? parts[0].kind.primitive?.(parts[0].shape, parts[0].fit.scale) : undefined;
  const isBall = primitive?.type === 'ball';
  const roller =
    primitive && primitive.type !== 'cuboid'
      ? { radius: primitive.radius, axis: isBall ? undefined : quat.rotate(parts[0].fit.rotation, [0, 1, 0]) }
      : undefined;
  const size = isBall ? half[0] : vec3.length(half);
  const swing = vec3.distance(center, centerOfMass) + (isBall ? 0 : size);
  return { parts, center, half, radius: vec3.length(center) + size, swing, thinness, roller };
}
