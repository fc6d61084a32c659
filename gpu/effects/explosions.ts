import type { Explosion } from '../../components/explosion/explosion.ts';
import { chargeScale, debrisDuration, scorchStrength } from '../../components/explosion/scaling.ts';
import { quat, smoothstep, vec3 } from '../../engine/math/index.ts';
import type { Shot } from '../common/shot.ts';
import type { Emitter } from '../particles/emitters.ts';
import { cloudOf, explosionSize, groundLevel, groundSlope } from '../smoke/cloud.ts';
import { flameRadiance } from './heat.ts';
import type { Moment } from './moment.ts';
import { glowingBall, type Traces } from './traces.ts';

/** Seconds, for 1 kg. */
const flashDuration = 1.6;
const sparkDuration = 1.9;
const earthDuration = 1.5;
const streamerDuration = 2.6;
/** Metres, for 1 kg. */
const scorchRadius = 2.3;
const throwingReach = 26;
const charColor: vec3.Vec3 = [0.014, 0.012, 0.011];

function addFlash(shot: Shot, moment: Moment<Explosion>, { lights }: Traces): void {
  const { origin, size, time, radius, rise } = cloudOf(shot, moment);
  // Soot hides more and more of the fire, so its light fades faster than it cools.
  const heat = 0.9 * Math.exp(-time / 0.028) + 0.55 + 0.45 * Math.exp(-time / 0.5);
  const showing = Math.exp(-time / 0.32) * smoothstep(flashDuration, flashDuration / 2, time);
  lights.push(
    glowingBall(
      vec3.add(origin, [0, rise * size, 0]),
      0.8 * radius * size,
      vec3.scale(flameRadiance(heat), 1.6 * showing),
    ),
  );
}

export function addScorch(shot: Shot, moment: Moment<Explosion>, { decals }: Traces): void {
  const { fields, age, position } = moment;
  const opacity = 0.96 * scorchStrength(fields, age) * smoothstep(0, 0.05, age / chargeScale(fields));
  if (opacity === 0 || !shot.settings.scorchMarks) return;
  const radius = scorchRadius * explosionSize(shot, fields);
  decals.push({
    kind: 'scorch',
    position: [position[0], groundLevel(shot, moment), position[2]],
    rotation: quat.between([0, 1, 0], vec3.normalize(fields.groundNormal)),
    halfExtents: [radius, 0.7 * radius, radius],
    color: charColor,
    opacity,
    seed: fields.seed,
  });
}

/** The flash of a volumetric explosion, and what it throws. */
export function addExplosion(shot: Shot, moment: Moment<Explosion>, traces: Traces): void {
  const { fields, position, drift } = moment;
  const pace = chargeScale(fields);
  const age = moment.age / pace;
  if (age < flashDuration) addFlash(shot, moment, traces);
  if (!shot.settings.sparks || age >= debrisDuration) return;

  const size = explosionSize(shot, fields);
  const ground = groundLevel(shot, moment);
  const onGround = fields.burst === 'ground';
  const wind = fields.startWind;
  const common = {
    position: [
      position[0],
      onGround ? Math.max(position[1], ground + 0.05 * size) : position[1],
      position[2],
    ] as vec3.Vec3,
    reach:
      throwingReach * size +
      vec3.length(drift) +
      vec3.length(wind) * moment.age +
      (onGround ? 0 : Math.min(position[1] - ground, 5 * size * age * age)),
    direction: onGround ? vec3.normalize(vec3.add(vec3.normalize(fields.groundNormal), [0, 1, 0])) : undefined,
    slope: groundSlope(fields),
    seed: fields.seed,
    ...{ age, size, pace, drift, wind, ground },
  };
  const add = (kind: Emitter['kind'], count: number, duration: number, color?: vec3.Vec3): void => {
    if (age < duration) traces.emitters.push({ ...common, kind, count, duration, color });
  };
  if (onGround) {
    add('clods', 112, debrisDuration, fields.dustColor);
    add('earth', 36, earthDuration, vec3.scale(fields.dustColor, 0.28));
  }
  add('sparks', 112, sparkDuration);
  add('debris', 24, debrisDuration, [0.05, 0.045, 0.04]);
  add('streamers', 6 * 10, streamerDuration, vec3.scale(fields.smokeColor, 0.55));
}
