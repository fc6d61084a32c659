import { airOf } from '../../components/air.ts';
import {
  burningTime,
  type Fire,
  fire,
  fireDuration,
  fireSmokeLifetime,
  fireStrength,
  hasJumped,
  jumpDuration,
} from '../../components/fire.ts';
import { lerp, vec3 } from '../../engine/math/index.ts';
import type { Frame } from '../core/graph/frame.ts';
import { definePass } from '../core/graph/pass.ts';
import { relative } from '../core/view.ts';
import { type ActiveEffect, activeEffects } from '../effects/active.ts';
import { sprayColor } from '../effects/bursts.ts';
import { addGlow } from '../effects/glow.ts';
import { flameRadiance } from '../effects/heat.wesl';
import { plumeClimb, plumeStart, plumeWindTime } from '../effects/plume.wesl';
import { effectSettings } from '../effects/settings.ts';
import { addEmitter, type Emitter } from '../particles/emitters.ts';
import { type Plume, plumeList } from '../smoke/lists.ts';
import { plumeKnots } from '../smoke/shadow.wesl';

const sootColor: vec3.Vec3 = [0.036, 0.034, 0.032];

/** Seconds that a fire steams for when water puts it out. */
const steamDuration = 3;

/** Where smoke that left at each knot of the trail is now, newest first, as x, y, z and seconds ago. */
function trailOf(frame: Frame, { fields, position, drift }: ActiveEffect<Fire>): number[] {
  const { time, timeOffset } = frame.snapshot;
  // While effects run ahead of the world, the fire stands where the world left it.
  const knots = [
    ...position,
    0,
    ...(timeOffset > 0 ? [...vec3.addScaled(position, airOf(frame.reader).wind, timeOffset), timeOffset] : []),
  ];
  // A fire that was put somewhere else since the last tick has yet to get the knots of that jump.
  const lastPlace = fields.lastPlace && relative(frame.view, fields.lastPlace);
  if (lastPlace && hasJumped(fields, vec3.distance(lastPlace, position)))
    knots.push(...lastPlace, timeOffset + jumpDuration);
  for (const knot of fields.trail.toReversed()) {
    const ago = time + timeOffset - knot.time;
    if (ago > knots[knots.length - 1]) knots.push(...relative(frame.view, vec3.add(knot.origin, drift)), ago);
  }
  return knots;
}

/** A factor of about 1, which wavers at a fire's puffing frequency: 1.5 / √diameter Hz (Cetegen and Ahmed 1993). */
function flicker({ fields, age }: ActiveEffect<Fire>): number {
  const phase = (2 * Math.PI * 1.5 * age) / Math.sqrt(2 * fields.size) + (fields.seed % 1000);
  return 1 + 0.13 * Math.sin(phase) + 0.1 * Math.sin(2.71 * phase) + 0.07 * Math.sin(6.37 * phase);
}

/** Seconds since the smoke at each knot of a plume left the fire. */
const plumeAges = [0.2, 1.6, 4, fireSmokeLifetime];

/** The column that `fireSmoke` in fire.wesl fills with puffs. */
function plumeOf({ fields, age, position }: ActiveEffect<Fire>, trail: readonly number[]): Plume {
  const knots = new Array<number>(4 * (plumeKnots + 2));
  let at = 0;
  for (const [knot, oldest] of plumeAges.entries()) {
    const ago = Math.min(oldest, age);
    const carried = plumeWindTime(ago);
    while (at + 8 < trail.length && trail[at + 7] < carried) at += 4;
    const next = Math.min(at + 4, trail.length - 4);
    const share = Math.min((carried - trail[at + 3]) / Math.max(trail[next + 3] - trail[at + 3], 1e-6), 1);
    for (let axis = 0; axis < 3; axis++) knots[4 * knot + axis] = lerp(trail[at + axis], trail[next + axis], share);
    const climbed = plumeClimb(fields.size, ago);
    knots[4 * knot + 1] += plumeStart * fields.size + climbed;
    knots[4 * knot + 3] = 0.9 * fields.size + 0.23 * climbed;
    const fed = fireStrength(fields, age - ago) * Math.min(age - ago, 1);
    knots[4 * plumeKnots + knot] = 4.5 * fed * Math.min(ago, 1) * (1 - ago / fireSmokeLifetime) ** 2;
    // The noise repeats a whole number of times before this wraps.
    knots[4 * (plumeKnots + 1) + knot] = 1.6 * (((age + (fields.seed % 97)) % 500) - ago);
  }
  return { knots, distance: vec3.length(position) };
}

function addFires(frame: Frame): void {
  for (const effect of activeEffects(frame, fire)) {
    const { fields, age, position } = effect;
    const { size, duration: fuelled, dousedAge } = fields;
    const burning = burningTime(fields);
    if (age >= fireDuration(fields) || burning === 0) continue;
    const strength = fireStrength(fields, age);
    const flames = vec3.scale(flameRadiance(0.82), 0.9 * strength * flicker(effect) * Math.min(age / 0.25, 1));
    if (strength > 0) addGlow(frame, vec3.add(position, [0, size, 0]), 0.9 * size, flames);

    const trail = trailOf(frame, effect);
    if (frame.shown.smoke) frame.add(plumeList, plumeOf(effect, trail));
    let carried = 0;
    for (let at = 0; at < trail.length; at += 4)
      carried = Math.max(carried, vec3.distance(position, [trail[at], trail[at + 1], trail[at + 2]]));
    const add = (kind: Emitter['kind'], count: number, duration: number, reach: number): void => {
      if (age >= burning + duration) return;
      const births = (age * count) / duration;
      const seed = (fields.seed + Math.floor(births)) % 2 ** 32;
      const clock = [age, fuelled - age, fuelled / 5, age - burning];
      addEmitter(frame, {
        kind,
        count,
        duration,
        reach,
        position,
        size,
        trail,
        seed,
        age: births % 1,
        clock,
        color: sootColor,
      });
    };
    const plume = carried + 4 * size + 16 * Math.sqrt(size);
    add('fireSmoke', 56, fireSmokeLifetime, plume);
    if (dousedAge === undefined || age < dousedAge) {
      add('flames', 18, 0.85 * Math.sqrt(size), 5 * size);
      if (frame.settings(effectSettings).sparks) add('embers', 14, 2, plume);
    } else if (age < dousedAge + steamDuration) {
      const drift = vec3.scale(effect.drift, 1 - dousedAge / Math.max(age, 1e-6));
      const steam = { position, size, drift, seed: fields.seed, age: age - dousedAge, duration: steamDuration };
      addEmitter(frame, {
        ...steam,
        kind: 'gunSmoke',
        count: 14,
        direction: [0, 1, 0],
        reach: plume,
        color: sprayColor,
      });
    }
  }
}

/** Lists the flames, smoke, embers and light of each fire. */
export const listFires = definePass({ name: 'fires', run: addFires });
