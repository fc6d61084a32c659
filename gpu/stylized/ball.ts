import type { Explosion } from '../../components/explosion/explosion.ts';
import { chargeScale } from '../../components/explosion/scaling.ts';
import { clamp, smoothstep, vec3 } from '../../engine/math/index.ts';
import { randomFrom } from '../../engine/random.ts';
import type { Shot } from '../common/shot.ts';
import type { Moment } from '../effects/moment.ts';
import { explosionSize } from '../smoke/cloud.ts';

/** A stylised explosion at one moment: a ball of fire, which goes on as a ball of smoke that dissolves. */
export interface Ball {
  readonly id: number;
  /** Relative to the camera. */
  readonly center: vec3.Vec3;
  /** The radius of the plain sphere, and one that holds it when distorted. */
  readonly size: number;
  readonly radius: number;
  readonly burning: boolean;
  /** The share of the smoke's life that has passed. */
  readonly elapsed: number;
  readonly puffiness: number;
  /** Radiance in general, in creases, and on crests and at the rim. */
  readonly glow: vec3.Vec3;
  readonly creaseGlow: vec3.Vec3;
  readonly rimGlow: vec3.Vec3;
  readonly albedo: vec3.Vec3;
  /** Three unit vectors. */
  readonly axes: readonly number[];
}

type Gradient = NonNullable<Explosion['gradient']>;

/** Seconds, for 1 kg. */
const fireTime = 0.45;
/** The smoke lasts this share of `smokeLifetime`: being opaque, it must not hide the game for long. */
const smokeShare = 0.14;
/** Metres, for 1 kg. */
const fullRadius = 1.45;
/** The ease-out is left at this share of its course, while it still has speed to hand to the smoke. */
const easeCut = 0.7;
/** The most that ball.wesl pushes a vertex out by the end, in radii. */
const mostDistortion = 2;

const defaultGradient: Gradient = [
  { at: 0, color: [14, 12, 8] },
  { at: 0.2, color: [6, 2.6, 0.25] },
  { at: 0.5, color: [3, 0.55, 0.03] },
  { at: 0.8, color: [0.9, 0.07, 0.012] },
  { at: 1, color: [0.12, 0.015, 0.008] },
];

function colorAt(gradient: Gradient, share: number): vec3.Vec3 {
  const stops = gradient.toSorted((a, b) => a.at - b.at);
  const after = stops.find(({ at }) => at >= share) ?? stops[stops.length - 1];
  const before = stops.findLast(({ at }) => at <= share) ?? stops[0];
  return vec3.lerp(before.color, after.color, after.at > before.at ? (share - before.at) / (after.at - before.at) : 0);
}

/** The radius, from 0 to 1 while it burns, at a time in units of the fire's length. The smoke starts at the fire's last speed. */
export function swelling(time: number): number {
  const eased = (share: number): number => 1 - (1 - share) ** 3;
  const lastSpeed = (3 * easeCut * (1 - easeCut) ** 2) / eased(easeCut);
  return time < 1 ? eased(time * easeCut) / eased(easeCut) : 1 + lastSpeed * (1 - Math.exp(1 - time));
}

/** `undefined` once it has dissolved. */
export function ballOf(shot: Shot, { id, fields, age, position, drift }: Moment<Explosion>): Ball | undefined {
  const time = age / chargeScale(fields);
  const elapsed = Math.max(time - fireTime, 0) / (smokeShare * fields.smokeLifetime);
  if (elapsed >= 1) return undefined;
  const burnt = time / fireTime;
  const size = fullRadius * explosionSize(shot, fields) * Math.max(swelling(burnt), 0.05);
  const random = randomFrom(fields.seed);
  const axis = (): vec3.Vec3 => {
    const [height, angle] = [2 * random() - 1, 2 * Math.PI * random()];
    return [Math.sqrt(1 - height * height) * Math.cos(angle), height, Math.sqrt(1 - height * height) * Math.sin(angle)];
  };
  const { gradient = defaultGradient } = fields;
  // The last colour of the fire lingers a moment in the smoke, so that the change does not show.
  const glowAt = (share: number): vec3.Vec3 => vec3.scale(colorAt(gradient, share), smoothstep(1.25, 1, share));
  return {
    id,
    center: vec3.addScaled(position, drift, clamp(elapsed, 0, 1)),
    size,
    radius: size * (1.2 + mostDistortion * elapsed),
    burning: burnt < 1,
    elapsed,
    puffiness: 0.5 * smoothstep(-0.3, 0.9, burnt),
    glow: glowAt(burnt),
    creaseGlow: glowAt(0.55 * burnt),
    rimGlow: glowAt(burnt * 1.25 + 0.12),
    albedo: vec3.scale(fields.smokeColor, smoothstep(0.5, 0.9, burnt)),
    axes: [...axis(), ...axis(), ...axis()],
  };
}
