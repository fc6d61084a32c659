import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { worldPose } from '../transform.ts';
import { burstRipple, mostRings, type Ring, type Ripple, ringAt, splashRipple } from './ring.ts';

// Hits and explosions ask where the water is as they settle, so they are read here by name and not imported.

/**
 * The rings on one body of water at a time. Those that act come first, so that a look never changes what happens, and
 * then the highest.
 */
export function ringsOn(reader: Reader<Component>, water: number, time: number): Ring[] {
  const found: { id: number; acts: boolean; ring: ReturnType<typeof ringAt> }[] = [];
  const gather = (name: string, rippleOf: (id: number, read: (field: string) => number) => [Ripple, boolean]): void => {
    const { members, numbers, stride, offsets } = reader.peek(name);
    const { ids, rows } = members();
    for (let index = 0; index < ids.length; index++) {
      const at = rows[index] * stride;
      if (numbers[at + offsets.water] !== water) continue;
      const age = time - numbers[at + offsets.startTime];
      if (!(age > 0)) continue;
      const [ripple, acts] = rippleOf(ids[index], (field) => numbers[at + offsets[field]]);
      if (age < ripple.duration) found.push({ id: ids[index], acts, ring: ringAt(ripple, age) });
    }
  };
  gather('explosion', (id, read) => [
    burstRipple(read('chargeMass'), read('waterHeight') - worldPose(reader, id).position[1]),
    read('force') === 1,
  ]);
  gather('hit', (_, read) => [splashRipple(read('energy')), false]);
  found.sort((a, b) => Number(b.acts) - Number(a.acts) || b.ring.amplitude - a.ring.amplitude);
  return found.slice(0, mostRings).map(({ id, acts, ring }) => {
    const [x, , z] = worldPose(reader, id).position;
    return { ...ring, x, z, acts };
  });
}
