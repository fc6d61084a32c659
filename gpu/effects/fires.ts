import { airOf } from '../../components/air.ts';
import { burningTime, type Fire, fire, fireDuration, fireSmokeLifetime, fireStrength } from '../../components/fire.ts';
import { lerp, vec3 } from '../../engine/math/index.ts';
import type { Shot } from '../common/shot.ts';
import { relative } from '../common/view.ts';
import type { Emitter } from '../particles/emitters.ts';
import { sprayColor } from '../smoke/cloud.ts';
import type { Plume } from '../smoke/shadow.ts';
import { flameRadiance } from './heat.ts';
import { type Moment, momentsOf } from './moment.ts';
import { glowingBall, type Traces } from './traces.ts';

const sootColor: vec3.Vec3 = [0.036, 0.034, 0.032];

/** Seconds that a fire steams for when water puts it out. */
const steamDuration = 3;

/** Where smoke that left at each knot of the trail is now, newest first, as x, y, z and seconds ago. */
function trailOf(shot: Shot, { fields, position, drift }: Moment<Fire>): number[] {
  const { time, timeOffset } = shot.snapshot;
  // While effects run ahead of the world, the fire stands where the world left it.
  const knots = [
    ...position,
    0,
    ...(timeOffset > 0 ? [...vec3.addScaled(position, airOf(shot.reader).wind, timeOffset), timeOffset] : []),
  ];
  for (const knot of fields.trail.toReversed()) {
    const ago = time + timeOffset - knot.time;
    if (ago > knots[knots.length - 1]) knots.push(...relative(shot.view, vec3.add(knot.origin, drift)), ago);
  }
  return knots;
}

/** About 1, wavering at a fire's puffing frequency: 1.5 / √diameter Hz (Cetegen and Ahmed 1993). */
function flicker({ fields, age }: Moment<Fire>): number {
  const phase = (2 * Math.PI * 1.5 * age) / Math.sqrt(2 * fields.size) + (fields.seed % 1000);
  return 1 + 0.13 * Math.sin(phase) + 0.1 * Math.sin(2.71 * phase) + 0.07 * Math.sin(6.37 * phase);
}

/** Seconds since the smoke at each knot of a plume left the fire. */
const plumeAges = [0.2, 1.6, 4, fireSmokeLifetime];

/** The column that `fireSmoke` in fire.wesl fills with puffs. */
function plumeOf({ fields, age, position }: Moment<Fire>, trail: readonly number[]): Plume {
  const knots = new Array<number>(6 * plumeAges.length);
  let at = 0;
  for (const [knot, oldest] of plumeAges.entries()) {
    const ago = Math.min(oldest, age);
    const carried = ago - 0.45 * (1 - Math.exp(-ago / 0.9));
    while (at + 8 < trail.length && trail[at + 7] < carried) at += 4;
    const next = Math.min(at + 4, trail.length - 4);
    const share = Math.min((carried - trail[at + 3]) / Math.max(trail[next + 3] - trail[at + 3], 1e-6), 1);
    for (let axis = 0; axis < 3; axis++) knots[4 * knot + axis] = lerp(trail[at + axis], trail[next + axis], share);
    const climbed = 2.6 * Math.sqrt(fields.size) * (0.42 * ago + 0.9 * (1 - Math.exp(-ago / 1.5)));
    knots[4 * knot + 1] += 0.9 * fields.size + climbed;
    knots[4 * knot + 3] = 0.9 * fields.size + 0.23 * climbed;
    const fed = fireStrength(fields, age - ago) * Math.min(age - ago, 1);
    knots[16 + knot] = 4.5 * fed * Math.min(ago, 1) * (1 - ago / fireSmokeLifetime) ** 2;
    // The noise repeats a whole number of times before this wraps.
    knots[20 + knot] = 1.6 * (((age + (fields.seed % 97)) % 500) - ago);
  }
  return { knots, distance: vec3.length(position) };
}

export function addFires(shot: Shot, { emitters, lights, plumes }: Traces): void {
  for (const moment of momentsOf(shot, fire)) {
    const { fields, age, position } = moment;
    const { size, duration: fuelled, dousedAge } = fields;
    const burning = burningTime(fields);
    if (age >= fireDuration(fields) || burning === 0) continue;
    const strength = fireStrength(fields, age);
    const flames = vec3.scale(flameRadiance(0.82), 0.9 * strength * flicker(moment) * Math.min(age / 0.25, 1));
    if (strength > 0) lights.push(glowingBall(vec3.add(position, [0, size, 0]), 0.9 * size, flames));

    const trail = trailOf(shot, moment);
    plumes.push(plumeOf(moment, trail));
    let carried = 0;
    for (let at = 0; at < trail.length; at += 4)
      carried = Math.max(carried, vec3.distance(position, [trail[at], trail[at + 1], trail[at + 2]]));
    const add = (kind: Emitter['kind'], count: number, duration: number, reach: number): void => {
      if (age >= burning + duration) return;
      const births = (age * count) / duration;
      const seed = (fields.seed + Math.floor(births)) % 2 ** 32;
      const clock = [age, fuelled - age, fuelled / 5, age - burning];
      emitters.push({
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
      if (shot.settings.sparks) add('embers', 14, 2, plume);
    } else if (age < dousedAge + steamDuration) {
      const drift = vec3.scale(moment.drift, 1 - dousedAge / Math.max(age, 1e-6));
      const steam = { position, size, drift, seed: fields.seed, age: age - dousedAge, duration: steamDuration };
      emitters.push({ ...steam, kind: 'gunSmoke', count: 14, direction: [0, 1, 0], reach: plume, color: sprayColor });
    }
  }
}
