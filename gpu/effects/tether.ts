import { vec3 } from '../../engine/math/index.ts';
import { Caster } from '../../queries/solids/caster.ts';
import type { Solid } from '../../queries/solids/solid.ts';
import { solidsOf } from '../../queries/solids/solids.ts';
import type { FrameInput } from '../core/graph/input.ts';

/** A glow that is more than this many of its radii from its cause, as a firework's is, has left it. */
const longestTether = 6;

export const blocksLight = ({ kind, shape }: Solid): boolean => !kind.isLandscape && shape.visible && shape.castsShadow;

/**
 * Where a ball of flame glows from. It rises or flies from `origin` to `position`, which are relative to the camera,
 * but stops short of a roof or a wall. It gets round what is small, such as a log or a flying crate.
 */
export function tethered(
  { reader, view }: FrameInput,
  origin: vec3.Vec3,
  position: vec3.Vec3,
  radius: number,
  blocks = blocksLight,
): vec3.Vec3 {
  const distance = vec3.distance(position, origin);
  if (distance === 0 || distance > longestTether * radius) return position;
  const caster = new Caster(solidsOf(reader), (solid, inside) => !inside && blocks(solid));
  const isStopped = (direction: vec3.Vec3, reach: number): boolean => {
    caster.ray.aim(vec3.add(origin, view.position), vec3.normalize(direction), reach);
    return caster.cast() !== undefined;
  };
  const way = vec3.normalize(vec3.subtract(position, origin));
  const clearance = radius / 2;
  if (!isStopped(way, distance + clearance)) return position;
  const { reach } = caster.ray;
  const across = vec3.normalize(vec3.cross(way, Math.abs(way[1]) < 0.9 ? [0, 1, 0] : [1, 0, 0]));
  const asides = [across, vec3.cross(way, across)].flatMap((side) => [vec3.add(way, side), vec3.subtract(way, side)]);
  const waysRound = asides.filter((aside) => !isStopped(aside, 4 * reach + radius)).length;
  if (waysRound > 1) return position;
  return vec3.addScaled(origin, way, Math.min(Math.max(reach - clearance, reach / 2), distance));
}
