import { airOf } from '../../components/air.ts';
import { domeRadius, groundWindShare, type Hole, type Smoke, smoke } from '../../components/smoke.ts';
import { worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { smoothstep, vec3 } from '../../engine/math/index.ts';
import type { Burst, Clearing } from './burst.ts';

/** Seconds that a hole takes to open, and the share of its time after which it starts to close. */
const [openingTime, openShare] = [0.06, 0.35];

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
    return {
      id,
      seed,
      form: 'screen',
      position: origin ?? worldPose(reader, id).position,
      drift: vec3.scale([x, 0, z], groundWindShare),
      size: domeRadius(volume),
      pace: 1,
      age,
      lifetime: duration,
      ground: -Infinity,
      slope: [0, 0],
      smokeColor: color,
      dustColor: color,
      heat: 0,
      clearings: holes.map((hole) => clearingOf(hole, age)).filter(({ radius }) => radius > 0),
    };
  });
}
