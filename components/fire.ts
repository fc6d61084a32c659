import { type Component, defineComponent, type ViewOf } from '../engine/component.ts';
import { field } from '../engine/fields/field.ts';
import { clamp, vec3 } from '../engine/math/index.ts';
import { albedoField, cloudFields, flameColorField } from './effects/common.ts';
import { replacementField } from './effects/effect.ts';

/** Seconds that smoke lasts after it has left the flames. */
export const fireSmokeLifetime = 8;

/** Seconds between the knots of a trail, at least. */
export const trailInterval = 0.25;

/** Enough to span the smoke's lifetime, with one to spare at each end. */
export const longestTrail = fireSmokeLifetime / trailInterval + 2;

const dyingShare = 0.2;

const knot = field.object({
  time: field.number({ unit: 's' }),
  origin: field.vec3({ unit: 'm', description: "The fire's world position at that time, less its drift at that time" }),
});

export interface TrailKnot {
  time: number;
  origin: vec3.Vec3;
}

/** The knots from `since` to `now` of a fire that stood still in a steady wind, and has `origin` now. */
export function standingTrail(
  since: number,
  now: number,
  origin: vec3.ReadonlyVec3,
  wind: vec3.ReadonlyVec3,
): TrailKnot[] {
  const last = Math.floor((now - since) / trailInterval);
  const count = clamp(last + 1, 0, longestTrail);
  return Array.from({ length: count }, (_, index) => {
    const time = since + (last + 1 - count + index) * trailInterval;
    return { time, origin: vec3.addScaled(origin, wind, now - time) };
  });
}

const fields = {
  size: field.number({
    default: 1,
    min: 0.001,
    max: 1000,
    unit: 'm',
    description: "Radius of the flames, whose base is at the entity's position",
  }),
  duration: field.number({
    default: 30,
    min: 0,
    max: 1e9,
    unit: 's',
    description: 'How long it burns; it dies down over the last fifth',
  }),
  dousedAge: field.optional(
    field.number({ min: 0, unit: 's', description: 'Its age when water put it out. The smoke made by then drifts on' }),
  ),
  flameColor: flameColorField,
  smokeColor: albedoField,
  effect: replacementField,
  ...cloudFields,
  trail: field.derived(
    field.list(knot, {
      maxLength: longestTrail,
      description: 'Oldest first. Smoke that left at a time now stands at the origin of that time plus `drift`',
    }),
  ),
  lastPlace: field.optional(field.vec3({ unit: 'm', description: 'Where it was at the last tick, kept by the world' })),
  lastStep: field.number({ default: 0, min: 0, unit: 'm', description: 'How far it moved in that tick, likewise' }),
};

export const fire: Component<'fire', typeof fields> = defineComponent({
  name: 'fire',
  description: 'Flames under a column of smoke, which follow their entity. Removed when the last smoke is gone',
  fields,
});

export type Fire = ViewOf<typeof fire>;

/** Whether a fire that is `distance` metres from its `lastPlace` was put there, and so leaves no smoke in between. */
export function hasJumped({ size, lastStep }: Pick<Fire, 'size' | 'lastStep'>, distance: number): boolean {
  return distance > 2 * size + 3 * lastStep;
}

/** Seconds between the two knots of a jump. */
export const jumpDuration = 1e-4;

type Burning = Pick<Fire, 'duration'> & Partial<Pick<Fire, 'dousedAge'>>;

/** The age in seconds at which its flames end. */
export function burningTime({ duration, dousedAge = duration }: Burning): number {
  return Math.min(duration, dousedAge);
}

/** How strongly it burns at an age in seconds, from 0 to 1. */
export function fireStrength(burning: Burning, age: number): number {
  const { duration } = burning;
  if (age < 0 || age >= burningTime(burning)) return 0;
  return Math.min((duration - age) / (duration * dyingShare), 1);
}

/** Seconds until nothing of it shows. */
export function fireDuration(burning: Burning): number {
  return burningTime(burning) + fireSmokeLifetime;
}
