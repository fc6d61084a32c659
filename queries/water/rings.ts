import { worldPose } from '../../components/transform.ts';
import { mostRings, type Ring, ringAt } from '../../components/water/ring.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { disturbanceKinds } from './disturbances/index.ts';

/** The rings on one body of water at a time. */
export function ringsOn(reader: Reader<Component>, water: number, time: number): Ring[] {
  const found = disturbanceKinds.flatMap(({ component, describe }) =>
    reader.query(component).flatMap((id) => {
      const one = describe(reader, id);
      const age = time - (one?.startTime ?? time);
      return one?.water === water && age > 0 && age < one.ripple.duration
        ? [{ id, acts: one.acts, ring: ringAt(one.ripple, age) }]
        : [];
    }),
  );
  return found
    .sort((a, b) => Number(b.acts) - Number(a.acts) || b.ring.amplitude - a.ring.amplitude)
    .slice(0, mostRings)
    .map(({ id, acts, ring }) => {
      const [x, , z] = worldPose(reader, id).position;
      return { x, z, acts, ...ring };
    });
}
