import { type Explosion, explosion } from '../../components/explosion/explosion.ts';
import { chargeScale, debrisDuration, scorchStrength } from '../../components/explosion/scaling.ts';
import { quat, smoothstep, vec3 } from '../../engine/math/index.ts';
import type { Frame } from '../core/graph/frame.ts';
import { definePass } from '../core/graph/pass.ts';
import { type ActiveEffect, activeEffects } from '../effects/active.ts';
import { explosionSize, groundLevel, groundSlope } from '../effects/bursts.ts';
import { addGlow } from '../effects/glow.ts';
import { flameRadiance } from '../effects/heat.wesl';
import { effectSettings } from '../effects/settings.ts';
import { decalList } from '../lights/lists.ts';
import { addEmitter } from '../particles/emitters.ts';
import { cloudOf } from '../smoke/cloud.ts';
import { cloudList } from '../smoke/lists.ts';
import { addWaterBurst } from './water-burst.ts';

/** These are in seconds, for a charge of 1 kg. */
const flashDuration = 1.6;
const sparkDuration = 1.9;
const earthDuration = 1.5;
const streamerDuration = 2.6;
/** These are in metres, for a charge of 1 kg. */
const scorchRadius = 2.3;
const throwingReach = 26;
/** The particles of each kind that a burst throws. A streamer is a trail of ten. */
const counts = { clods: 112, earth: 36, sparks: 112, debris: 24, streamers: 60 };
const debrisColor: vec3.Vec3 = [0.05, 0.045, 0.04];
const charColor: vec3.Vec3 = [0.014, 0.012, 0.011];

function addFlash(frame: Frame, effect: ActiveEffect<Explosion>): void {
  const { origin, size, time, radius, rise } = cloudOf(frame, effect);
  // Soot hides more and more of the fire, so its light fades faster than it cools.
  const heat = 0.9 * Math.exp(-time / 0.028) + 0.55 + 0.45 * Math.exp(-time / 0.5);
  const showing = Math.exp(-time / 0.32) * smoothstep(flashDuration, flashDuration / 2, time);
  addGlow(
    frame,
    vec3.add(origin, [0, rise * size, 0]),
    0.8 * radius * size,
    vec3.scale(flameRadiance(heat), 1.6 * showing),
  );
}

function addScorch(frame: Frame, effect: ActiveEffect<Explosion>): void {
  const { fields, age, position } = effect;
  const opacity = 0.96 * scorchStrength(fields, age) * smoothstep(0, 0.05, age / chargeScale(fields));
  if (opacity === 0 || !frame.settings(effectSettings).scorchMarks) return;
  const radius = scorchRadius * explosionSize(frame, fields);
  frame.add(decalList, {
    kind: 'scorch',
    position: [position[0], groundLevel(frame, effect), position[2]],
    rotation: quat.between([0, 1, 0], vec3.normalize(fields.groundNormal)),
    halfExtents: [radius, 0.7 * radius, radius],
    color: charColor,
    opacity,
    seed: fields.seed,
  });
}

/** Adds the flash of a volumetric explosion, and what it throws. */
function addExplosion(frame: Frame, effect: ActiveEffect<Explosion>): void {
  const { fields, position, drift } = effect;
  const pace = chargeScale(fields);
  const age = effect.age / pace;
  if (age < flashDuration) addFlash(frame, effect);
  if (!frame.settings(effectSettings).sparks || age >= debrisDuration) return;

  const size = explosionSize(frame, fields);
  const ground = groundLevel(frame, effect);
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
      vec3.length(wind) * effect.age +
      (onGround ? 0 : Math.min(position[1] - ground, 5 * size * age * age)),
    direction: onGround ? vec3.normalize(vec3.add(vec3.normalize(fields.groundNormal), [0, 1, 0])) : undefined,
    slope: groundSlope(fields),
    seed: fields.seed,
    ...{ age, size, pace, drift, wind, ground },
  };
  const add = (kind: keyof typeof counts, duration: number, color?: vec3.Vec3): void => {
    if (age < duration) addEmitter(frame, { ...common, kind, count: counts[kind], duration, color });
  };
  if (onGround) {
    add('clods', debrisDuration, fields.dustColor);
    add('earth', earthDuration, vec3.scale(fields.dustColor, 0.28));
  }
  add('sparks', sparkDuration);
  add('debris', debrisDuration, debrisColor);
  add('streamers', streamerDuration, vec3.scale(fields.smokeColor, 0.55));
}

/** Lists the mark that each explosion leaves, and all the parts of each volumetric one. */
export const listExplosions = definePass({
  name: 'explosions',
  run(frame) {
    for (const effect of activeEffects(frame, explosion)) {
      addScorch(frame, effect);
      if (effect.fields.style !== 'volumetric') continue;
      if (frame.shown.smoke) frame.add(cloudList, effect);
      (effect.fields.burst === 'water' ? addWaterBurst : addExplosion)(frame, effect);
    }
  },
});
