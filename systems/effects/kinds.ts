import { choiceIndex } from '../../components/choice.ts';
import type { cloudFields, effectFields } from '../../components/effects/common.ts';
import { effect } from '../../components/effects/effect.ts';
import { explosion } from '../../components/explosion/explosion.ts';
import { explosionDuration } from '../../components/explosion/scaling.ts';
import { fire, fireDuration } from '../../components/fire.ts';
import { hit, hitDuration } from '../../components/hit.ts';
import { launch, launchDuration } from '../../components/launch.ts';
import { smoke } from '../../components/smoke.ts';
import { splashDuration } from '../../components/water/ring.ts';
import type { Component } from '../../engine/component.ts';

export interface EffectKind<Own extends typeof effectFields> {
  readonly component: Component<string, Own>;
  /** The seconds that the effect whose row starts at `numbers[at]` lasts. One that has yet to act is never over. */
  duration(numbers: Float64Array, at: number, offsets: Readonly<Record<string, number>>): number;
}

const groundBurst = choiceIndex(explosion.fields.burst, 'ground');

/** The effects that keep their own account of the wind. */
export const cloudKinds: readonly EffectKind<typeof cloudFields>[] = [
  {
    component: explosion,
    duration: (numbers, at, offsets) =>
      numbers[at + offsets.detonated]
        ? explosionDuration({
            chargeMass: numbers[at + offsets.chargeMass],
            smokeLifetime: numbers[at + offsets.smokeLifetime],
            scorchLifetime: numbers[at + offsets.scorchLifetime],
            burst: numbers[at + offsets.burst] === groundBurst ? 'ground' : 'air',
          })
        : Infinity,
  },
  {
    component: launch,
    duration: (numbers, at, { announced, energy }) =>
      numbers[at + announced] ? launchDuration(numbers[at + energy]) : Infinity,
  },
  {
    component: hit,
    duration: (numbers, at, { announced, energy, onWater }) =>
      numbers[at + announced] ? (numbers[at + onWater] ? splashDuration : hitDuration)(numbers[at + energy]) : Infinity,
  },
  {
    component: fire,
    duration: (numbers, at, { duration, dousedAge }) =>
      fireDuration({ duration: numbers[at + duration], dousedAge: numbers[at + dousedAge] }),
  },
  { component: smoke, duration: (numbers, at, { duration }) => numbers[at + duration] },
];

/** Every effect that expires. */
export const effectKinds: readonly EffectKind<typeof effectFields>[] = [
  ...cloudKinds,
  { component: effect, duration: (numbers, at, { endAge }) => numbers[at + endAge] },
];
