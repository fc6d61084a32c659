// Flames stay on their own side of the walls and the ceilings round them, which are taken to be planes.
import { type Bounds, halfExtentsOf } from '../../engine/geometry/bounds.ts';
import { vec3 } from '../../engine/math/index.ts';
import type { Outline } from '../../queries/burning/outline.ts';
import { Caster } from '../../queries/solids/caster.ts';
import type { Solid } from '../../queries/solids/solid.ts';
import { type Solids, solidsOf } from '../../queries/solids/solids.ts';
import { axesOf } from '../core/axes.ts';
import { FrameCache } from '../core/device/cache.ts';
import type { Frame } from '../core/graph/frame.ts';
import { relative, type View } from '../core/view.ts';

/** A point of it, in the world, and its normal towards the flames. */
export interface Wall {
  readonly point: vec3.Vec3;
  readonly normal: vec3.Vec3;
}

export interface Hearth {
  /** The entity whose solids do not count. */
  readonly id: number;
  readonly outline: Outline;
  /** Whether that is of a solid, which may itself reach through a wall. */
  readonly isSolid: boolean;
  readonly radius: number;
  /** In the world, round all its flames. */
  readonly box: Bounds;
}

/** Down, up, eight level and eight rising. */
const directions: readonly vec3.Vec3[] = [
  [0, -1, 0],
  [0, 1, 0],
  ...Array.from({ length: 16 }, (_, index) =>
    vec3.normalize([Math.cos((index * Math.PI) / 4), index >> 3, Math.sin((index * Math.PI) / 4)]),
  ),
];
/** Metres by which a plane is put behind a wall's face, so that no gap shows between it and the flames. */
const sinking = 2e-3;

export const heightOver = ({ point, normal }: Wall, place: vec3.Vec3): number =>
  vec3.dot(vec3.subtract(place, point), normal);

/** A wall as the shaders take it. */
export const planeOf = (view: View, { point, normal }: Wall): number[] => [
  ...normal,
  -vec3.dot(relative(view, point), normal),
];

function findWalls(solids: Solids, { outline, isSolid, radius }: Hearth, stops: (solid: Solid) => boolean): Wall[] {
  const caster = new Caster(solids, (solid, inside) => !inside && stops(solid));
  const heart = outline.position;
  const reach = 8 * radius + vec3.length(outline.halfExtents);
  const isBlocked = (target: vec3.Vec3): boolean => {
    caster.ray.aim(heart, vec3.subtract(target, heart), 1.05);
    return caster.cast() !== undefined;
  };
  const walls: Wall[] = [];
  for (const direction of directions) {
    caster.ray.aim(heart, direction, reach);
    if (!caster.cast() || caster.struck?.kind.isLandscape) continue;
    const wall = caster.surface();
    if (walls.some((other) => heightOver(other, wall.point) < 2 * sinking)) continue;
    const thickness = axesOf(outline.rotation).reduce(
      (sum, axis, index) => sum + Math.abs(vec3.dot(axis, wall.normal)) * outline.halfExtents[index],
      0,
    );
    if (isSolid && thickness > heightOver(wall, heart) + 0.05 * radius) continue;
    // A post or a kerb is no wall: one must go on in three directions out of four, and stand as high as the flames.
    const side = vec3.normalize(vec3.cross(Math.abs(wall.normal[1]) > 0.9 ? [0, 0, 1] : [0, 1, 0], wall.normal));
    const along = vec3.cross(wall.normal, side);
    const isOn = (axis: vec3.Vec3, radii: number): boolean =>
      isBlocked(vec3.addScaled(wall.point, axis, radii * radius));
    const count = [along, side].flatMap((axis) => [-0.7, 0.7].filter((radii) => isOn(axis, radii))).length;
    if (count >= 3 && (Math.abs(wall.normal[1]) > 0.9 || isOn(along, 2)))
      walls.push({ point: vec3.addScaled(wall.point, wall.normal, -sinking), normal: wall.normal });
  }
  return walls;
}

/** The walls of fires that stand among fixed solids, kept while none of them moves. */
class FixedWalls {
  readonly cache = new FrameCache<Wall[]>();

  endFrame(): void {
    this.cache.endFrame();
  }
}

export function wallsAround(frame: Frame, hearth: Hearth): Wall[] {
  const solids = solidsOf(frame.reader);
  const { id, outline, radius, box } = hearth;
  const isOther = (solid: Solid): boolean => !solid.lineage.includes(id);
  const isLarge = (solid: Solid): boolean => Math.max(...halfExtentsOf(solid.bounds)) > radius;
  const near = solids
    .within(box)
    .filter((solid) => !solid.kind.isLandscape && isOther(solid) && (!solid.body || isLarge(solid)));
  if (near.length === 0) return [];
  const find = (): Wall[] =>
    findWalls(solids, hearth, (solid) => solid.kind.isLandscape || near.some((other) => other.id === solid.id));
  if (near.some(({ body }) => body)) return find();
  const key = [
    solids.layoutRevision,
    near.map((solid) => solid.id),
    outline.position,
    outline.rotation,
    outline.halfExtents,
    radius,
  ];
  return frame.state(FixedWalls).cache.get(key.join(), find);
}
