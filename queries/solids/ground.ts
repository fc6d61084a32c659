import { terrainSurface } from '../../components/shape/terrain.ts';
import { normalToWorld, pointToLocal, pointToWorld } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { endless, Ray } from '../../engine/geometry/ray.ts';
import { vec3 } from '../../engine/math/index.ts';
import { Caster } from './caster.ts';
import type { Solid } from './solid.ts';
import { type Solids, solidsOf } from './solids.ts';
import { TerrainForm } from './terrain-form.ts';

export interface Ground {
  readonly point: vec3.Vec3;
  readonly normal: vec3.Vec3;
}

const down = [0, -1, 0] as const;

/** Metres above a point from which the search begins, so that a mesh that it rests on is not missed by rounding. */
const headroom = 1e-4;

/** The surface over a point that is buried in a solid: along a plane's or a terrain's own Y, and else straight up. */
function surfaceOver(solid: Solid, position: vec3.ReadonlyVec3): Ground | undefined {
  const { form, pose, kind } = solid;
  if (kind.isLandscape) {
    const [x, , z] = pointToLocal(pose, position);
    const flat = { height: 0, normal: [0, 1, 0] as const };
    const surface = form instanceof TerrainForm ? terrainSurface(form.terrain, x, z) : flat;
    return (
      surface && { point: pointToWorld(pose, [x, surface.height, z]), normal: normalToWorld(pose, surface.normal) }
    );
  }
  const span = 4 * vec3.length(vec3.multiply(form.max, pose.scale));
  const local = new Ray();
  solid.localize(new Ray().aim(vec3.addScaled(position, down, -span), down, span), local);
  if (!form.cast(local)) return undefined;
  return { point: pointToWorld(pose, local.tip()), normal: normalToWorld(pose, [local.nx, local.ny, local.nz]) };
}

/** `groundUnder`, for a caller that has the solids at hand. */
export function groundAmong(solids: Solids, position: vec3.ReadonlyVec3, ignore = 0): Ground | undefined {
  const around: Solid[] = [];
  const caster = new Caster(solids, (solid, inside) => {
    if (solid.lineage.includes(ignore)) return false;
    if (inside && !solid.body) around.push(solid);
    return !inside;
  });
  caster.ray.aim(vec3.addScaled(position, down, -headroom), down, endless);
  const found: (Ground | undefined)[] = [];
  const below = caster.cast();
  if (below) found.push(caster.surface());
  found.push(...around.sort((a, b) => a.id - b.id).map((solid) => surfaceOver(solid, position)));
  const away = (ground: Ground): number => vec3.distance(ground.point, position);
  return found.filter((ground) => ground !== undefined).sort((a, b) => away(a) - away(b))[0];
}

/**
 * The first surface straight down from a point, or that of a fixed solid that the point is buried in, whichever is
 * nearer. The entity `ignore` and its descendants do not count.
 */
export function groundUnder(
  reader: Pick<Reader<Component>, 'cached'>,
  position: vec3.ReadonlyVec3,
  ignore = 0,
): Ground | undefined {
  return groundAmong(solidsOf(reader), position, ignore);
}
