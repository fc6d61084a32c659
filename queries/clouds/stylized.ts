import { airOf } from '../../components/air.ts';
import { type Explosion, explosion } from '../../components/explosion/explosion.ts';
import { chargeScale } from '../../components/explosion/scaling.ts';
import { worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { exp, smoothstep, vec3 } from '../../engine/math/index.ts';
import { barriersAround, barriersWithin, slide } from '../barriers/barriers.ts';
import type { Barrier } from '../barriers/standing.ts';
import type { Puff } from './puffs.ts';

/** How long it burns, in seconds, for a charge of 1 kg. */
const fireTime = 0.45;
/** The smoke lasts this share of `smokeLifetime`: being opaque, it must not hide the game for long. */
const smokeShare = 0.14;
/** Its radius when it has burnt, in metres, for a charge of 1 kg. */
const fullRadius = 1.45;
/** The ease-out is left at this share of its course, while it still has speed to hand to the smoke. */
const easeCut = 0.7;
/** Nothing of it goes further than this many of its full radii. */
export const ballReach = 5;

/** The radius, from 0 to 1 while it burns, at a time in units of the fire's length. The smoke starts at the fire's last speed. */
export function swelling(time: number): number {
  const eased = (share: number): number => 1 - (1 - share) * (1 - share) * (1 - share);
  const lastSpeed = (3 * easeCut * (1 - easeCut) * (1 - easeCut)) / eased(easeCut);
  return time < 1 ? eased(time * easeCut) / eased(easeCut) : 1 + lastSpeed * (1 - exp(1 - time));
}

/** The main ball of a stylised explosion at one moment. */
export interface MainBall {
  /** Its age in units of the fire's length, and the share of the smoke's life that has passed. */
  readonly burnt: number;
  readonly elapsed: number;
  /** Its radius when it has burnt, and now. */
  readonly full: number;
  readonly size: number;
  /** In the world. */
  readonly center: vec3.Vec3;
  readonly barriers: readonly Barrier[];
}

/** The directions from a cube's middle to its faces, edges and corners. */
const probes = (): vec3.Vec3[] =>
  Array.from({ length: 27 }, (_, at): vec3.Vec3 => [(at % 3) - 1, (Math.floor(at / 3) % 3) - 1, Math.floor(at / 9) - 1])
    .filter((direction) => direction.some(Boolean) && direction[1] >= 0)
    .map(vec3.normalize);

/** The radius at which a ball that barriers cut off has its volume again, up to twice that of one with none. */
function swollen(barriers: readonly Barrier[], center: vec3.Vec3, radius: number): number {
  const reaches = probes().map(
    (way) => vec3.distance(slide(barriers, center, vec3.scale(way, 2 * radius), 0), center) / radius,
  );
  const bulkAt = (factor: number): number =>
    reaches.map((reach) => Math.min(reach, factor)).reduce((sum, own) => sum + own * own * own, 0) / reaches.length;
  // The gas that a room holds back presses it out through the openings.
  const wanted = 1 + 3 * (1 - bulkAt(2) / 8) * (1 - bulkAt(2) / 8);
  let factor = 1;
  for (let step = 0.5; step > 0.002; step /= 2) if (bulkAt(factor + step) <= wanted) factor += step;
  return radius * factor;
}

/** `undefined` once it has dissolved. `position` is in the world. */
export function mainBallOf(
  reader: Reader<Component>,
  fields: Explosion,
  age: number,
  position: vec3.ReadonlyVec3,
  drift: vec3.ReadonlyVec3,
): MainBall | undefined {
  const time = age / chargeScale(fields);
  const elapsed = Math.max(time - fireTime, 0) / (smokeShare * fields.smokeLifetime);
  if (elapsed >= 1) return undefined;
  const burnt = time / fireTime;
  const full = fullRadius * chargeScale(fields) * fields.sizeScale;
  const size = full * Math.max(swelling(burnt), 0.05);
  const reach = ballReach * full + vec3.length(drift);
  const box = [-reach, reach].flatMap((side) => position.map((metres) => metres + side));
  const near = barriersWithin(reader, box);
  if (near.length === 0)
    return { burnt, elapsed, full, size, center: vec3.addScaled(position, drift, elapsed), barriers: near };
  // It starts just off the floor that it may lie on.
  const start = vec3.add(position, [0, 0.01, 0]);
  const barriers = barriersAround(near, start, reader.time);
  const center = slide(barriers, start, vec3.scale(drift, elapsed));
  return { burnt, elapsed, full, size: swollen(barriers, center, size), center, barriers };
}

export const isStylized = ({ style, effect }: Explosion): boolean => style !== 'volumetric' && !effect;

/** A stylised explosion's main ball as it is in a world, with no renderer's settings. */
export function stylizedBall(reader: Reader<Component>, id: number): MainBall | undefined {
  const fields = reader.view(id, explosion) as Explosion;
  const { time, timeOffset = 0 } = reader;
  const age = time + timeOffset - fields.startTime;
  if (!isStylized(fields) || age < 0) return undefined;
  const drift = vec3.addScaled(fields.drift, airOf(reader).wind, Math.min(timeOffset, age));
  return mainBallOf(reader, fields, age, worldPose(reader, id).position, drift);
}

/** It hides what is behind it as one ball, which dissolves. */
export function stylizedPuffs(reader: Reader<Component>, id: number): Puff[] {
  const ball = stylizedBall(reader, id);
  if (!ball) return [];
  const { center, size, elapsed, barriers } = ball;
  const opacity = smoothstep(0.85, 0.4, elapsed);
  const position = vec3.add(center, [0, 0.4 * elapsed * size, 0]);
  return [
    { position, radius: size * (1.08 + 0.2 * elapsed), opacity, erosion: 0, look: 'solid', held: { barriers, center } },
  ];
}
