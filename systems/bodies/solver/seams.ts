// Where two solids lie flush, a body that slides off one strikes the hidden side of the next. So while it slides over
// faces that share a plane, it meets only those that it is really over.
import { layersMeet } from '../../../components/layers.ts';
import { pointToWorld } from '../../../components/transform.ts';
import { boundsOverlap, centerOf, halfExtentsOf, sweptBounds } from '../../../engine/geometry/bounds.ts';
import { separation } from '../../../engine/geometry/gjk.ts';
import { boxConvex, type Convex, placedConvex, reachAlong } from '../../../engine/geometry/support.ts';
import { quat, vec3 } from '../../../engine/math/index.ts';
import { convexAt } from '../../../queries/solids/convexes.ts';
import type { Solid } from '../../../queries/solids/solid.ts';
import { axes } from '../mass.ts';

/** Metres. A body slides on a face if it is no farther over it than `hover`, and no deeper in it than `sunk`. */
const hover = 0.03;
const sunk = 0.02;

/** Faces share a plane if their heights differ by less than this many metres, and their normals by about half a degree. */
const flush = 0.003;
const parallel = 0.99995;

/** A body is over a face once it overlaps by this many metres, which is more than it has sunk. */
const overlap = 0.01;

/** A solid that a body may slide on, and how far the body has moved relative to it since the tick began. */
export interface Neighbour {
  readonly solid: Solid;
  readonly offset: vec3.ReadonlyVec3;
  /** How far it will move in the next step. */
  readonly motion: vec3.ReadonlyVec3;
}

interface Face extends Neighbour {
  readonly normal: vec3.Vec3;
  /** Metres from the face to the body. */
  readonly gap: number;
  /** The solid's box, less `overlap` all round. A plane has none. */
  readonly core: Convex | undefined;
}

/** Boxes, cylinders and meshes count as the boxes round them. */
export const mayHaveSeams = ({ shape: { kind, pieces } }: Solid): boolean =>
  !pieces && kind !== 'terrain' && kind !== 'sphere' && kind !== 'capsule';

function facesNear(slider: Convex, neighbour: Neighbour): Face[] {
  const { solid, offset, motion } = neighbour;
  const { form, pose, kind } = solid;
  const box = kind.isLandscape ? [0, 0, 0, 0, 0, 0] : [...form.min, ...form.max];
  const center = pointToWorld(pose, centerOf(box));
  const half = vec3.multiply(halfExtentsOf(box), pose.scale).map(Math.abs);
  const faces: Face[] = [];
  for (const axis of kind.isLandscape ? [1] : [0, 1, 2]) {
    const along = quat.rotate(pose.rotation, axes[axis]);
    for (const side of [1, -1]) {
      const normal = vec3.scale(along, side);
      const gap = -vec3.dot(center, normal) - reachAlong(slider, vec3.scale(along, -side)) - half[axis];
      if (gap < -sunk || gap > hover + Math.max(-vec3.dot(motion, normal), 0)) continue;
      const inner = half.map((each) => each - Math.min(overlap, each / 2)) as vec3.Vec3;
      const core = kind.isLandscape ? undefined : placedConvex(boxConvex(inner), center, pose.rotation);
      faces.push({
        solid,
        offset: vec3.addScaled(offset, normal, -vec3.dot(offset, normal)),
        motion,
        normal,
        gap,
        core,
      });
    }
  }
  return faces;
}

/** Metres that a body would have to slide to be over a face. */
function distanceAside(slider: Convex, { core, offset, normal }: Face): number {
  if (!core) return 0;
  const found = separation(slider, core, offset);
  return (found.distance + slider.radius) * vec3.length(vec3.cross(found.normal, normal));
}

/** The ids of the solids that a part of a body must pass over in the next step. */
export function hiddenFrom(part: Solid, neighbours: readonly Neighbour[]): Set<number> | undefined {
  const near = neighbours.filter(({ solid, offset, motion }) => {
    const reached = sweptBounds(part.presentBounds, vec3.add(offset, motion), hover);
    return boundsOverlap(solid.presentBounds, 0, reached) && layersMeet(part.shape, solid.shape);
  });
  if (near.length < 2) return undefined;
  const slider = convexAt(part.shape, part.pose);
  let faces = near.flatMap((neighbour) => facesNear(slider, neighbour));
  const hidden = new Set<number>();
  while (faces.length > 1) {
    const [{ normal, gap }] = faces;
    const level = faces.filter((face) => vec3.dot(face.normal, normal) > parallel && Math.abs(face.gap - gap) < flush);
    faces = faces.filter((face) => !level.includes(face));
    const asides = level.length > 1 ? level.map((face) => distanceAside(slider, face)) : [];
    const least = Math.min(...asides);
    if (least > 1.5 * overlap) continue;
    const support = asides.indexOf(least);
    for (const [index, { solid }] of level.entries())
      if (index !== support && asides[index] > 1e-4) hidden.add(solid.id);
  }
  return hidden.size ? hidden : undefined;
}
