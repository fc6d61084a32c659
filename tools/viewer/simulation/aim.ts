import { math, type RayHit, raycast, sampleWater, type Vec3, type World } from 'reprise';
import type { Ray } from '../protocol.ts';

/** How far a click reaches, in metres. */
const reach = 5000;
/** The ray is marched through water in steps of at least this many metres. */
const shortestStep = 0.1;
/** Steps along the ray grow with distance, as the pixels do. */
const stepFraction = 0.01;
const bisections = 20;

/** The surface under a click: the first solid, or the water in front of it. From under water, only solids count. */
export function aimAt(world: World, { origin, direction }: Ray): RayHit | undefined {
  const solid = raycast(world, origin, direction, reach);
  const pointAt = (distance: number): Vec3 => math.vec3.addScaled(origin, direction, distance);
  const isWet = (distance: number): boolean => sampleWater(world, pointAt(distance)).submerged;
  if (world.query('water').length === 0 || isWet(0)) return solid;
  const end = solid?.distance ?? reach;
  let [dry, wet] = [0, 0];
  do {
    if (wet >= end) return solid;
    [dry, wet] = [wet, Math.min(wet + Math.max(shortestStep, wet * stepFraction), end)];
  } while (!isWet(wet));
  for (let count = 0; count < bisections; count++) {
    const middle = (dry + wet) / 2;
    [dry, wet] = isWet(middle) ? [dry, middle] : [middle, wet];
  }
  const { water, normal } = sampleWater(world, pointAt(wet));
  return { entity: water, point: pointAt(wet), normal, distance: wet };
}
