import { airOf } from '../../components/air.ts';
import { burningTime, type Fire, fire, fireDuration, fireSmokeLifetime, fireStrength } from '../../components/fire.ts';
import { vec3 } from '../../engine/math/index.ts';
import type { Shot } from '../common/shot.ts';
import { relative } from '../common/view.ts';
import type { Emitter } from '../particles/emitters.ts';
import { sprayColor } from '../smoke/cloud.ts';
import { flameRadiance } from './heat.ts';
import { type Moment, momentsOf } from './moment.ts';
import { glowingBall, type Traces } from './traces.ts';

const sootColor: vec3.Vec3 = [0.03, 0.028, 0.027];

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

export function addFires(shot: Shot, { emitters, lights }: Traces): void {
  for (const moment of momentsOf(shot, fire)) {
    const { fields, age, position } = moment;
    const { size, duration: fuelled, dousedAge } = fields;
    const burning = burningTime(fields);
    if (age >= fireDuration(fields) || burning === 0) continue;
    const strength = fireStrength(fields, age);
    const flames = vec3.scale(flameRadiance(0.82), 0.9 * strength * flicker(moment) * Math.min(age / 0.25, 1));
    if (strength > 0) lights.push(glowingBall(vec3.add(position, [0, size, 0]), 0.9 * size, flames));

    const trail = trailOf(shot, moment);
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
      add('flames', 22, 0.85 * Math.sqrt(size), 5 * size);
      if (shot.settings.sparks) add('embers', 14, 2, plume);
    } else if (age < dousedAge + steamDuration) {
      const drift = vec3.scale(moment.drift, 1 - dousedAge / Math.max(age, 1e-6));
      const steam = { position, size, drift, seed: fields.seed, age: age - dousedAge, duration: steamDuration };
      emitters.push({ ...steam, kind: 'gunSmoke', count: 14, direction: [0, 1, 0], reach: plume, color: sprayColor });
    }
  }
}
