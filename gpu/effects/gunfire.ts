import { energyScale } from '../../components/energy.ts';
import { hit, hitDuration } from '../../components/hit.ts';
import { launch, launchDuration } from '../../components/launch.ts';
import { projectile } from '../../components/projectile.ts';
import { vec3 } from '../../engine/math/index.ts';
import type { Shot } from '../common/shot.ts';
import { relative } from '../common/view.ts';
import { flameRadiance } from './heat.ts';
import { momentsOf } from './moment.ts';
import { addSplash } from './splashes.ts';
import { glowingBall, type Traces } from './traces.ts';

/** Seconds of flight that a tracer's streak shows. */
const tracerTime = 0.02;
/** In the units of time of what a hit throws. */
const earthDuration = 0.8;
const gunSmokeColor: vec3.Vec3 = [0.38, 0.365, 0.34];
const hitDustColor: vec3.Vec3 = [0.36, 0.32, 0.26];

/** Seconds. The shortest outlasts a frame at 20 frames a second, so that no shot goes unseen. */
function flashDuration(size: number): number {
  return 0.05 + 0.07 * size;
}

function addLaunches(shot: Shot, { emitters, lights }: Traces): void {
  for (const { fields, age, position, drift } of momentsOf(shot, launch)) {
    const size = energyScale(fields.energy);
    const direction = vec3.normalize(fields.direction);
    const common = { position, direction, age, size, drift, seed: fields.seed, reach: 8 * size + vec3.length(drift) };
    const [flash, smoke] = [flashDuration(size), launchDuration(fields.energy)];
    if (age < flash) {
      emitters.push({ ...common, kind: 'muzzleFlash', count: 22, duration: flash });
      lights.push(
        glowingBall(
          vec3.addScaled(position, direction, 1.2 * size),
          0.8 * size,
          vec3.scale(flameRadiance(1.2), 1 - age / flash),
        ),
      );
    }
    if (age < smoke && shot.settings.sparks)
      emitters.push({
        ...common,
        kind: 'gunSmoke',
        count: Math.min(5 + Math.round(14 * size), 24),
        duration: smoke,
        color: gunSmokeColor,
      });
  }
}

function addTracers(shot: Shot, { emitters }: Traces): void {
  if (!shot.settings.tracers) return;
  for (const { fields, position } of momentsOf(shot, projectile)) {
    if (!fields.tracer) continue;
    const reach = Math.min(
      vec3.length(fields.velocity) * tracerTime,
      vec3.distance(position, relative(shot.view, fields.origin)),
    );
    const size = 0.025 + 0.55 * fields.diameter;
    emitters.push({
      kind: 'tracer',
      count: 1,
      position,
      size,
      reach: reach + size,
      direction: vec3.scale(vec3.normalize(fields.velocity), -reach),
    });
  }
}

function addHits(shot: Shot, traces: Traces): void {
  const { emitters, lights } = traces;
  for (const moment of momentsOf(shot, hit)) {
    const { fields, age, position, drift } = moment;
    if (fields.onWater && !fields.explosive) addSplash(shot, moment, traces);
    const size = energyScale(fields.energy);
    const duration = hitDuration(fields.energy);
    if (fields.explosive || fields.onWater || age >= duration || size === 0) continue;
    const direction = vec3.normalize(fields.normal);
    const common = { position, direction, age, size, drift, seed: fields.seed, reach: 26 * size + vec3.length(drift) };
    const flash = flashDuration(size);
    if (age < flash) {
      emitters.push({ ...common, kind: 'hitFlash', count: 1, duration: flash });
      lights.push(
        glowingBall(
          vec3.addScaled(position, direction, 0.5 * size),
          0.35 * size,
          vec3.scale(flameRadiance(1.1), 1 - age / flash),
        ),
      );
    }
    if (!shot.settings.sparks) continue;
    // With time scaled by the square root of size, what is thrown falls at the true rate.
    const pace = Math.sqrt(size);
    const thrown = {
      ...common,
      pace,
      age: age / pace,
      wind: fields.startWind,
      ground: (fields.groundHeight ?? -Infinity) - shot.view.position[1],
    };
    emitters.push({ ...common, kind: 'hitDust', count: 7, duration, color: hitDustColor });
    if (thrown.age < earthDuration)
      emitters.push({
        ...thrown,
        kind: 'earth',
        count: 6,
        duration: earthDuration,
        size: 0.6 * size,
        color: vec3.scale(hitDustColor, 0.6),
      });
    emitters.push({ ...thrown, kind: 'clods', count: 12, duration: duration / pace, color: hitDustColor });
    if (thrown.age < 1.2) emitters.push({ ...thrown, kind: 'ricochets', count: 22, duration: 1.2 });
  }
}

export function addGunfire(shot: Shot, traces: Traces): void {
  addLaunches(shot, traces);
  addTracers(shot, traces);
  addHits(shot, traces);
}
