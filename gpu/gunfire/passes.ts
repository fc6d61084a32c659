import { energyScale } from '../../components/energy.ts';
import { type Hit, hit, hitDuration } from '../../components/hit.ts';
import { launch, launchDuration } from '../../components/launch.ts';
import { projectile } from '../../components/projectile.ts';
import { splashDuration, splashSize } from '../../components/water/ring.ts';
import { vec3 } from '../../engine/math/index.ts';
import type { Frame } from '../core/graph/frame.ts';
import { definePass } from '../core/graph/pass.ts';
import { relative } from '../core/view.ts';
import { type ActiveEffect, activeEffects } from '../effects/active.ts';
import { sprayColor, sprayDuration } from '../effects/bursts.ts';
import { addGlow } from '../effects/glow.ts';
import { flameRadiance } from '../effects/heat.wesl';
import { effectSettings } from '../effects/settings.ts';
import { addEmitter } from '../particles/emitters.ts';

/** Seconds of flight that a tracer's streak shows. */
const tracerTime = 0.02;
/** How long flung earth lasts, in the scaled time of what a hit throws. */
const earthDuration = 0.8;
const gunSmokeColor: vec3.Vec3 = [0.38, 0.365, 0.34];
const hitDustColor: vec3.Vec3 = [0.36, 0.32, 0.26];

/** The seconds that a flash lasts. The shortest outlasts a frame at 20 frames a second, so that no frame goes unseen. */
function flashDuration(size: number): number {
  return 0.05 + 0.07 * size;
}

function addLaunches(frame: Frame): void {
  for (const { fields, age, position, drift } of activeEffects(frame, launch)) {
    const size = energyScale(fields.energy);
    const direction = vec3.normalize(fields.direction);
    const common = { position, direction, age, size, drift, seed: fields.seed, reach: 8 * size + vec3.length(drift) };
    const [flash, smoke] = [flashDuration(size), launchDuration(fields.energy)];
    if (age < flash) {
      addEmitter(frame, { ...common, kind: 'muzzleFlash', count: 22, duration: flash });
      addGlow(
        frame,
        vec3.addScaled(position, direction, 1.2 * size),
        0.8 * size,
        vec3.scale(flameRadiance(1.2), 1 - age / flash),
      );
    }
    if (age < smoke && frame.settings(effectSettings).sparks)
      addEmitter(frame, {
        ...common,
        kind: 'gunSmoke',
        count: Math.min(5 + Math.round(14 * size), 24),
        duration: smoke,
        color: gunSmokeColor,
      });
  }
}

function addTracers(frame: Frame): void {
  if (!frame.settings(effectSettings).tracers) return;
  for (const { fields, position } of activeEffects(frame, projectile)) {
    if (!fields.tracer) continue;
    const reach = Math.min(
      vec3.length(fields.velocity) * tracerTime,
      vec3.distance(position, relative(frame.view, fields.origin)),
    );
    const size = 0.025 + 0.55 * fields.diameter;
    addEmitter(frame, {
      kind: 'tracer',
      count: 1,
      position,
      size,
      reach: reach + size,
      direction: vec3.scale(vec3.normalize(fields.velocity), -reach),
    });
  }
}

function addSplash(frame: Frame, { fields, age, position }: ActiveEffect<Hit>): void {
  if (!frame.settings(effectSettings).sparks || age >= splashDuration(fields.energy)) return;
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
    addEmitter(frame, { ...thrown, kind: 'spray', count: 108, duration: sprayDuration, reach });
}

function addHits(frame: Frame): void {
  for (const effect of activeEffects(frame, hit)) {
    const { fields, age, position, drift } = effect;
    if (fields.onWater && !fields.explosive) addSplash(frame, effect);
    const size = energyScale(fields.energy);
    const duration = hitDuration(fields.energy);
    if (fields.explosive || fields.onWater || age >= duration || size === 0) continue;
    const direction = vec3.normalize(fields.normal);
    const common = { position, direction, age, size, drift, seed: fields.seed, reach: 26 * size + vec3.length(drift) };
    const flash = flashDuration(size);
    if (age < flash) {
      addEmitter(frame, { ...common, kind: 'hitFlash', count: 1, duration: flash });
      addGlow(
        frame,
        vec3.addScaled(position, direction, 0.5 * size),
        0.35 * size,
        vec3.scale(flameRadiance(1.1), 1 - age / flash),
      );
    }
    if (!frame.settings(effectSettings).sparks) continue;
    // With time scaled by the square root of size, what is thrown falls at the true rate.
    const pace = Math.sqrt(size);
    const thrown = {
      ...common,
      pace,
      age: age / pace,
      wind: fields.startWind,
      ground: (fields.groundHeight ?? -Infinity) - frame.view.position[1],
    };
    addEmitter(frame, { ...common, kind: 'hitDust', count: 7, duration, color: hitDustColor });
    if (thrown.age < earthDuration)
      addEmitter(frame, {
        ...thrown,
        kind: 'earth',
        count: 6,
        duration: earthDuration,
        size: 0.6 * size,
        color: vec3.scale(hitDustColor, 0.6),
      });
    addEmitter(frame, { ...thrown, kind: 'clods', count: 12, duration: duration / pace, color: hitDustColor });
    if (thrown.age < 1.2) addEmitter(frame, { ...thrown, kind: 'ricochets', count: 22, duration: 1.2 });
  }
}

/** Lists muzzle flashes, tracers and hits. */
export const listGunfire = definePass({
  name: 'gunfire',
  run(frame) {
    addLaunches(frame);
    addTracers(frame);
    addHits(frame);
  },
});
