import { worldPose } from '../../components/transform.ts';
import { burstRipple, mostRings, type Ring, ringAt, splashRipple } from '../../components/water/ring.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';

// Hits and explosions ask where the water is as they settle, so they are read here by name and not imported.

interface Caused {
  readonly id: number;
  readonly acts: boolean;
  readonly ring: ReturnType<typeof ringAt>;
}

/** Those that act come first, so that a look never changes what happens, and then the highest. */
function foremost(found: Caused[]): Caused[] {
  return found
    .sort((a, b) => Number(b.acts) - Number(a.acts) || b.ring.amplitude - a.ring.amplitude)
    .slice(0, mostRings);
}

function causedBy(reader: Reader<Component>, cause: 'explosion' | 'hit', water: number, time: number): Caused[] {
  const { members, numbers, stride, offsets } = reader.peek(cause);
  const { ids, rows } = members();
  const found: Caused[] = [];
  for (let index = 0; index < ids.length; index++) {
    const id = ids[index];
    const at = rows[index] * stride;
    const age = time - numbers[at + offsets.startTime];
    if (numbers[at + offsets.water] !== water || age <= 0) continue;
    const ripple =
      cause === 'hit'
        ? splashRipple(numbers[at + offsets.energy])
        : burstRipple(
            numbers[at + offsets.chargeMass],
            numbers[at + offsets.waterHeight] - worldPose(reader, id).position[1],
          );
    const acts = cause === 'explosion' && numbers[at + offsets.force] === 1;
    if (age < ripple.duration) found.push({ id, acts, ring: ringAt(ripple, age) });
  }
  return foremost(found);
}

/** There may be thousands of splashes, and every spawn asks for the water, so each water's choice is remembered. */
const createMemory = (): { moment: string; splashes: Map<number, Caused[]> } => ({ moment: '', splashes: new Map() });

/** The rings on one body of water at a time. */
export function ringsOn(reader: Reader<Component>, water: number, time: number): Ring[] {
  const memory = reader.cached(createMemory);
  const moment = `${time} ${reader.peek('hit').revision}`;
  if (memory.moment !== moment) memory.splashes.clear();
  memory.moment = moment;
  const splashes = memory.splashes.get(water) ?? causedBy(reader, 'hit', water, time);
  memory.splashes.set(water, splashes);
  return foremost([...causedBy(reader, 'explosion', water, time), ...splashes]).map(({ id, acts, ring }) => {
    const [x, , z] = worldPose(reader, id).position;
    return { x, z, acts, ...ring };
  });
}
