import { math, type Vec3 } from 'reprise';

const { vec3 } = math;

/** Metres from a tank's middle, beyond which its shells fall short. */
export const gunRange = 26;
/** Seconds between shells, and between canisters of smoke. */
export const [shellReload, smokeReload] = [1.5, 12];

/** Radians from +X towards −Z. */
export const bearingOf = ([x, , z]: readonly number[]): number => math.atan2(-z, x);
export const along = (bearing: number, distance: number): Vec3 => [
  distance * math.cos(bearing),
  0,
  -distance * math.sin(bearing),
];

/** The shorter turn from one bearing to another. */
export function turnBetween(from: number, to: number): number {
  return to - from - 2 * Math.PI * Math.round((to - from) / (2 * Math.PI));
}

/** Where a shot from a tank comes down: along its turret, as far as its aim or as the gun reaches. */
export function landingPlace(tank: Vec3, bearing: number, aim: readonly number[]): Vec3 {
  const distance = vec3.length([aim[0] - tank[0], 0, aim[2] - tank[2]]);
  const [x, , z] = vec3.add(tank, along(bearing, math.clamp(distance, 8, gunRange)));
  return [x, distance > gunRange + 3 ? 0 : math.clamp(aim[1], 0, 3), z];
}

/** The velocity that carries a round between two points in some seconds, if nothing drags it. */
export function throwVelocity(from: Vec3, to: Vec3, seconds: number, gravity: readonly [number, number, number]): Vec3 {
  return vec3.addScaled(vec3.scale(vec3.subtract(to, from), 1 / seconds), gravity, -seconds / 2);
}
