// Explosions, gunfire and fires, as the effects that they are drawn as.
import { airOf } from '../../components/air.ts';
import type { Cloud } from '../../components/effects/common.ts';
import type { EffectAsset } from '../../components/effects/definition.ts';
import { effectNamed, type PresetName } from '../../components/effects/presets.ts';
import { energyScale } from '../../components/energy.ts';
import { type Explosion, explosion } from '../../components/explosion/explosion.ts';
import { chargeScale, explosionDuration, scorchFade } from '../../components/explosion/scaling.ts';
import { burningTime, type Fire, fire, hasJumped, jumpDuration, type TrailKnot } from '../../components/fire.ts';
import { hit, hitDuration } from '../../components/hit.ts';
import { launch, launchDuration } from '../../components/launch.ts';
import { projectile } from '../../components/projectile.ts';
import { type Pose, worldPose } from '../../components/transform.ts';
import { splashSize } from '../../components/water/ring.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { exp, ln, quat, vec3 } from '../../engine/math/index.ts';
import type { Cause, CauseInput, CauseKind, Tuning } from './causes.ts';
import { driftAgo, driftEntries } from './gusts.ts';
import { effectHistories, historyIn } from './history.ts';
import { extendPath, type Moment } from './paths.ts';

/** The components that may name an effect to be drawn as. */
export const replaceable = [explosion, fire, launch, hit] as const;

const up: vec3.Vec3 = [0, 1, 0];
/** No two hits have the same energy, so sizes are rounded down to steps of about this share, and can share their tables. */
const sizeStep = Math.LN2 / 32;
/** A fire that has kept within this many metres of where it is has stood still. */
const stillness = 1e-4;

const stepped = (size: number): number => size && exp(sizeStep * Math.floor(ln(size) / sizeStep + 1e-9));

function poseAlong(position: vec3.Vec3, axis: vec3.ReadonlyVec3 = up): Pose {
  return { position, rotation: axis === up ? [0, 0, 0, 1] : quat.between(up, vec3.normalize(axis)), scale: [1, 1, 1] };
}

type Replaceable = Cloud & { readonly effect?: EffectAsset | PresetName };

/** The cause of what keeps its own account of the wind, and meets only the ground under it. */
function cloudCause(
  id: number,
  fields: Replaceable,
  preset: PresetName,
  pose: Pose,
  parameters: Record<string, unknown>,
): { -readonly [Name in keyof Cause]: Cause[Name] } {
  return {
    id,
    effect: effectNamed(fields.effect ?? preset),
    epochs: [{ since: 0, parameters }],
    defaultDuration: undefined,
    startTime: fields.startTime,
    seed: fields.seed,
    pose,
    ownWind: { start: fields.startWind, drift: fields.drift },
    floor: undefined,
    meets: 'under',
    gradient: undefined,
  };
}

/** An explosion with the renderer's settings in place of its defaults. They cannot make it outlast its entity. */
export function tunedExplosion(fields: Explosion, tuning: Tuning): Explosion {
  const { sizeScale = 1, smokeColor, dustColor, smokeLifetime, scorchLifetime } = tuning;
  if (sizeScale === 1 && (smokeColor ?? dustColor ?? smokeLifetime ?? scorchLifetime) === undefined) return fields;
  const tuned = <Name extends keyof Tuning & keyof Explosion>(name: Name): Explosion[Name] =>
    String(fields[name]) === String(explosion.fields[name].default)
      ? ((tuning[name] ?? fields[name]) as Explosion[Name])
      : fields[name];
  const lasts = explosionDuration(fields);
  return {
    ...fields,
    sizeScale: fields.sizeScale * sizeScale,
    smokeColor: tuned('smokeColor'),
    dustColor: tuned('dustColor'),
    smokeLifetime: Math.min(tuned('smokeLifetime'), lasts / chargeScale(fields)),
    scorchLifetime: Math.min(tuned('scorchLifetime'), lasts / (1 + scorchFade)),
  };
}

/** The hue of the light that a fireball with these colours casts. */
function hueOf(gradient: NonNullable<Explosion['gradient']>): vec3.Vec3 {
  const sum = gradient.reduce<vec3.Vec3>(
    (total, { color }) => vec3.addScaled(total, color, 1 / (Math.max(...color) || 1)),
    [0, 0, 0],
  );
  return vec3.scale(sum, 1 / (Math.max(...sum) || 1));
}

function causeOfExplosion({ reader, tuning = {} }: CauseInput, id: number): Cause | undefined {
  const given = reader.view(id, explosion);
  if (!given || (given.style !== 'volumetric' && !given.effect)) return undefined;
  const fields = tunedExplosion(given, tuning);
  const { burst, smokeColor, dustColor, smokeLifetime, gradient, groundNormal } = fields;
  const { flameColor = gradient && hueOf(gradient) } = fields;
  const pace = chargeScale(fields);
  const size = pace * fields.sizeScale;
  const [x, y, z] = worldPose(reader, id).position;
  const height = (burst === 'water' ? fields.waterHeight : fields.groundHeight) ?? (burst === 'air' ? undefined : y);
  const parameters = { size, pace, smokeLifetime, smokeColor, dustColor, flameColor, depth: 0 };
  let cause: ReturnType<typeof cloudCause>;
  if (burst === 'water') {
    parameters.depth = (height as number) - y;
    cause = cloudCause(id, fields, 'waterBurst', poseAlong([x, height as number, z]), parameters);
    cause.meets = 'floor';
  } else if (burst === 'air') cause = cloudCause(id, fields, 'airBurst', poseAlong([x, y, z]), parameters);
  else {
    const pose = poseAlong(
      [x, Math.max(y, (height as number) + 0.05 * size), z],
      vec3.add(vec3.normalize(groundNormal), [0, 1.001, 0]),
    );
    cause = cloudCause(id, fields, 'groundBurst', pose, parameters);
  }
  if (height !== undefined) cause.floor = { height, normal: burst === 'water' ? up : vec3.normalize(groundNormal) };
  cause.defaultDuration = fields.effect && pace;
  cause.gradient = gradient;
  return cause;
}

function causeOfLaunch({ reader }: CauseInput, id: number): Cause | undefined {
  const fields = reader.view(id, launch);
  if (!fields) return undefined;
  const { energy, direction, flameColor, smokeColor } = fields;
  const parameters = { size: stepped(energyScale(energy)), flameColor, smokeColor };
  const cause = cloudCause(id, fields, 'muzzleFlash', poseAlong(worldPose(reader, id).position, direction), parameters);
  cause.defaultDuration = fields.effect && launchDuration(energy);
  return cause;
}

function causeOfHit({ reader }: CauseInput, id: number): Cause | undefined {
  const fields = reader.view(id, hit);
  if (!fields || (fields.explosive && !fields.effect)) return undefined;
  const { energy, normal, onWater, flameColor, dustColor } = fields;
  const { position } = worldPose(reader, id);
  const size = stepped(onWater ? 0.55 * splashSize(energy) : energyScale(energy));
  const pose = poseAlong(position, onWater ? up : normal);
  const cause = cloudCause(id, fields, onWater ? 'spray' : 'impact', pose, { size, flameColor, dustColor });
  const height = onWater ? position[1] : fields.groundHeight;
  if (height !== undefined) cause.floor = { height, normal: up };
  if (onWater) cause.meets = 'floor';
  cause.defaultDuration = fields.effect && hitDuration(energy);
  return cause;
}

function causeOfTracer({ reader }: CauseInput, id: number): Cause | undefined {
  const fields = reader.view(id, projectile);
  if (!fields?.tracer) return undefined;
  const { diameter, startTime, seed, velocity } = fields;
  const epochs = [{ since: 0, parameters: { size: 0.05 + 1.1 * diameter } }];
  const pose = poseAlong(worldPose(reader, id).position);
  return { id, effect: effectNamed('tracer'), epochs, startTime, seed, pose, velocity, meets: 'floor' };
}

/** The fields of a fire that reach only the flames and the smoke that come after a change to them. */
export const fireParameters = ({ size, flameColor, smokeColor }: Fire): Record<string, unknown> => ({
  size,
  ...(flameColor && { flameColor }),
  ...(smokeColor && { smokeColor }),
});

/** Where a fire has been, from its trail; `undefined` if it has stood still. */
function pathOfFire(
  reader: Reader<Component>,
  fields: Fire,
  pose: Pose,
  wind: vec3.ReadonlyVec3,
): Float64Array | undefined {
  const { time } = reader;
  const drifts = driftEntries(reader.viewResource(effectHistories)?.gusts, wind, time, time);
  const { trail, drift, lastPlace = pose.position } = fields;
  const placeOf = (knot: TrailKnot): vec3.Vec3 => {
    const place = driftAgo(drifts, wind, Math.max(time - knot.time, 0));
    for (let axis = 0; axis < 3; axis++) place[axis] = knot.origin[axis] + drift[axis] - place[axis];
    return place;
  };
  // A fire that was put somewhere else since the last tick has yet to get the knots of that jump.
  const hasJustJumped = hasJumped(fields, vec3.distance(lastPlace, pose.position));
  const hasStoodAt = (knot: TrailKnot): boolean =>
    knot.time >= time || vec3.distance(placeOf(knot), pose.position) < stillness;
  if (!hasJustJumped && trail.every(hasStoodAt)) return undefined;
  const moments: Moment[] = [];
  const add = (when: number, position: vec3.ReadonlyVec3): void => {
    const since = when - (moments.at(-1)?.time ?? -Infinity);
    if (since > 0)
      moments.push({ time: when, pose: { ...pose, position: [...position] }, isJump: since < 2 * jumpDuration });
  };
  for (const knot of trail) if (knot.time < time) add(knot.time, placeOf(knot));
  if (hasJustJumped) add(time - jumpDuration, lastPlace);
  add(time, pose.position);
  return extendPath(undefined, moments);
}

function causeOfFire({ reader }: CauseInput, id: number): Cause | undefined {
  const fields = reader.view(id, fire);
  const burning = fields && burningTime(fields);
  if (!fields || !burning) return undefined;
  const { duration, startTime, seed } = fields;
  const pose = poseAlong(worldPose(reader, id).position);
  const past = historyIn(reader.viewResource(effectHistories), fire, id)?.epochs ?? [{ since: 0, parameters: {} }];
  const epochs = past.map(({ since, parameters }, index) => ({
    since,
    parameters: {
      ...(index + 1 < past.length ? parameters : fireParameters(fields)),
      duration,
      doused: burning < duration,
    },
    duration: burning,
  }));
  const { wind } = airOf(reader);
  const path = pathOfFire(reader, fields, pose, wind);
  const isPassing = path !== undefined || wind.some(Boolean);
  return {
    id,
    effect: effectNamed(fields.effect ?? 'fire'),
    epochs,
    startTime,
    seed,
    pose,
    path,
    meets: 'all',
    pools: !path && !fields.effect,
    isPassing,
  };
}

export const builtInKinds: Readonly<Record<'explosion' | 'fire' | 'launch' | 'hit' | 'projectile', CauseKind>> = {
  explosion: { component: explosion, read: causeOfExplosion },
  fire: { component: fire, read: causeOfFire, hasHistory: true },
  launch: { component: launch, read: causeOfLaunch },
  hit: { component: hit, read: causeOfHit },
  projectile: { component: projectile, read: causeOfTracer },
};
