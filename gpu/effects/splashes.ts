import type { Explosion } from '../../components/explosion/explosion.ts';
import { chargeScale } from '../../components/explosion/scaling.ts';
import type { Hit } from '../../components/hit.ts';
import { splashDuration, splashSize } from '../../components/water/ring.ts';
import { vec3 } from '../../engine/math/index.ts';
import type { Shot } from '../common/shot.ts';
import { explosionSize, groundLevel, sprayColor, spraySize } from '../smoke/cloud.ts';
import { flameRadiance } from './heat.ts';
import type { Moment } from './moment.ts';
import { glowingBall, type Traces } from './traces.ts';

/** Seconds, for 1 kg. */
const sprayDuration = 2.6;
const bubbleDuration = 3.5;
const flashDuration = 0.09;

export function addSplash(shot: Shot, { fields, age, position }: Moment<Hit>, { emitters }: Traces): void {
  if (!shot.settings.sparks || age >= splashDuration(fields.energy)) return;
  const size = 0.55 * splashSize(fields.energy);
  // With time scaled by the square root of size, what is thrown falls at the true rate.
  const pace = Math.sqrt(size);
  const thrown = {
    position,
    size,
    pace,
    age: age / pace,
    seed: fields.seed,
    wind: fields.startWind,
    ground: position[1],
    color: sprayColor,
  };
  const reach = 16 * size + vec3.length(fields.startWind) * age;
  if (thrown.age < sprayDuration)
    emitters.push({ ...thrown, kind: 'spray', count: 108, duration: sprayDuration, reach });
}

/** What a water burst has beside its column, which is marched. */
export function addWaterBurst(shot: Shot, moment: Moment<Explosion>, { emitters, lights }: Traces): void {
  const { fields, position } = moment;
  const pace = chargeScale(fields);
  const age = moment.age / pace;
  const size = explosionSize(shot, fields);
  const ground = groundLevel(shot, moment);
  const common = { age, pace, ground, seed: fields.seed, color: sprayColor };
  if (age < flashDuration) {
    lights.push(glowingBall(position, 0.6 * size, vec3.scale(flameRadiance(1.3), 1 - age / flashDuration)));
    emitters.push({
      ...common,
      kind: 'hitFlash',
      count: 1,
      position,
      size: 3 * size,
      reach: 3 * size,
      duration: flashDuration,
    });
  }
  if (!shot.settings.sparks) return;
  if (age < bubbleDuration && position[1] < ground)
    emitters.push({ ...common, kind: 'bubbles', count: 40, position, size, reach: 8 * size, duration: bubbleDuration });
  const thrown = 1.5 * spraySize(shot, moment);
  const foot: vec3.Vec3 = [position[0], ground, position[2]];
  const reach = 16 * thrown + vec3.length(fields.startWind) * moment.age;
  if (age < sprayDuration)
    emitters.push({
      ...common,
      kind: 'spray',
      count: 330,
      position: foot,
      size: thrown,
      reach,
      wind: fields.startWind,
      duration: sprayDuration,
    });
}
