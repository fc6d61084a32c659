import { airOf } from '../../components/air.ts';
import { burningTime, fire, fireDuration } from '../../components/fire.ts';
import { domeRadius, groundWindShare, type Hole, type Smoke, smoke } from '../../components/smoke.ts';
import { worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { exp, smoothstep, vec3 } from '../../engine/math/index.ts';
import type { Emitter } from '../effects/emitter.ts';
import type { Burst, Clearing } from './burst.ts';

/** Seconds that a hole takes to open, and the share of its time after which it starts to close. */
const [openingTime, openShare] = [0.06, 0.35];

/** Seconds in which smoke fills its volume, and the share of that by which it swells in all its life. */
const [fillingTime, laterSwelling] = [3, 0.1];
/** The share of its life after which it thins; its extinction until then, in 1/m; and the least optical depth of its radius. */
const [thickShare, extinction, leastDepth] = [0.6, 1.7, 7];
/** The m³ that gather over a fire whose flames are 1 m in radius, the seconds that they take, and their extinction in 1/m. */
const [pooledVolume, poolingTime, pooledExtinction] = [120, 9, 1.4];
const sootColor: vec3.Vec3 = [0.036, 0.034, 0.032];
/** Smoke that has gathered is older than that over the flames, and so paler by this factor. */
const paling = 2.4;

function clearingOf({ from, to, radius, age: made, duration }: Hole, age: number): Clearing {
  // It shows in the tick that makes it.
  const opened = age < made ? 0 : 0.4 + 0.6 * smoothstep(0, openingTime, age - made);
  return { from, to, radius: radius * opened * smoothstep(duration, openShare * duration, age - made) };
}

/** The `smoke` of each entity that has started and is not yet gone, in rising order of id. */
export function screensOf(reader: Reader<Component>): Burst[] {
  const { time, timeOffset = 0 } = reader;
  return reader.query(smoke).flatMap((id) => {
    const { volume, duration, color, startTime, seed, drift, origin, holes = [] } = reader.view(id, smoke) as Smoke;
    const age = time + timeOffset - startTime;
    if (!(age > 0 && age < duration)) return [];
    // While effects run ahead of the world, they drift on in the wind that it last had.
    const [x, , z] = vec3.addScaled(drift, airOf(reader).wind, Math.min(timeOffset, age));
    const size = domeRadius(volume);
    const share = Math.min(age / fillingTime, 1);
    const left = smoothstep(1, thickShare, age / duration);
    return {
      id,
      seed,
      form: 'air',
      position: origin ?? worldPose(reader, id).position,
      drift: vec3.scale([x, 0, z], groundWindShare),
      size,
      pace: 1,
      age,
      lifetime: duration,
      ground: -Infinity,
      slope: [0, 0],
      smokeColor: color,
      dustColor: color,
      heat: 0,
      screen: {
        filled: share * (2 - share) * smoothstep(-0.1, 0.15, share) * (1 + (laterSwelling * age) / duration),
        extinction: Math.max(extinction, leastDepth / size) * left * left * Math.sqrt(left),
        wisps: 0.6 * (1 - left),
        isHot: false,
        clearings: holes.map((hole) => clearingOf(hole, age)).filter(({ radius }) => radius > 0),
      },
    };
  });
}

/** The smoke that gathers under the roof over a fire, beside the puffs that rise to it. The emitter must have its obstacles. */
export function poolOf(reader: Reader<Component>, { isRoofed, cause, position, age }: Emitter): Burst | undefined {
  const fields = isRoofed ? reader.view(cause.id, fire) : undefined;
  if (!fields) return undefined;
  const { size, seed, smokeColor = sootColor } = fields;
  const [burning, lifetime] = [burningTime(fields), fireDuration(fields)];
  const filled = 1 - exp(-Math.max(Math.min(age, burning) - 0.7, 0) / poolingTime);
  if (!(filled > 0 && age < lifetime)) return undefined;
  const left = smoothstep(lifetime, burning, age) * smoothstep(0.7, 2.5, age);
  const color = vec3.min(vec3.scale(smokeColor, paling), [1, 1, 1]);
  return {
    id: cause.id,
    seed,
    form: 'air',
    position,
    drift: [0, 0, 0],
    pace: 1,
    age,
    lifetime,
    heat: 0,
    size: domeRadius(pooledVolume * size * Math.sqrt(size)),
    ground: -Infinity,
    slope: [0, 0],
    smokeColor: color,
    dustColor: color,
    screen: { filled, extinction: pooledExtinction * left * left, wisps: 0.45, isHot: true, clearings: [] },
  };
}
