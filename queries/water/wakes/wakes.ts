import type { Component } from '../../../engine/component.ts';
import type { Reader } from '../../../engine/context.ts';
import { smoothstep, type vec3 } from '../../../engine/math/index.ts';
import { type Knot, type Trail, wakeTrails } from './trails.ts';

/** The most wakes that one body of water carries at a time. */
export const mostWakes = 32;

/** Seconds after which a wake starts to fade, and at which it is gone. */
const wakeFadeStart = 12;
export const wakeLifetime = 24;
/** Seconds in which a new wake builds up. */
const buildUpTime = 1;
/** The sine of Kelvin's angle is a third. This is its tangent. */
export const kelvinSlope = Math.sqrt(1 / 8);

/** The places of a station's numbers in its row. Those that a `Knot` has mean the same. */
export const station = {
  x: 0,
  z: 1,
  headingX: 2,
  headingZ: 3,
  /** Seconds since the bow was there. */
  age: 4,
  speed: 5,
  /** Metres: of its Kelvin waves. */
  amplitude: 6,
  curvature: 7,
  beam: 8,
  length: 9,
  height: 10,
  foam: 11,
} as const;

export const stationStride = 12;

/** A trail as it stands now. `WakeField` has its formula. */
export interface Wake {
  /** The entity that made it. */
  readonly body: number;
  /** A row for each station along the track, from the oldest to one just ahead of the bow. */
  readonly stations: Float64Array;
  /** A box that holds it, in the world: its middle, its unit X axis, and its half extents. */
  readonly center: vec3.Vec2;
  readonly axis: vec3.Vec2;
  readonly halfExtents: vec3.Vec2;
  /** Metres that it can move the surface up or down. */
  readonly amplitude: number;
}

const lifeAt = (age: number): number => 1 - smoothstep(wakeFadeStart, wakeLifetime, age);

/** Writes a knot as it would be after `onward` seconds on its course. */
function writeStation(
  stations: Float64Array,
  index: number,
  knot: Knot,
  onward: number,
  time: number,
  strength: number,
): void {
  const { speed, length, height } = knot;
  const at = index * stationStride;
  const age = time - knot.time - onward;
  // Waves that were made at different speeds drift out of step, and cancel.
  const drift = 0.4 * age * knot.surge;
  const spreading = Math.sqrt(length / (length + speed * Math.max(age, 0)));
  stations[at + station.x] = knot.x + knot.headingX * speed * onward;
  stations[at + station.z] = knot.z + knot.headingZ * speed * onward;
  stations[at + station.headingX] = knot.headingX;
  stations[at + station.headingZ] = knot.headingZ;
  stations[at + station.age] = age;
  stations[at + station.speed] = speed;
  stations[at + station.amplitude] = (strength * height * spreading) / (1 + drift * drift);
  stations[at + station.curvature] = knot.curvature;
  stations[at + station.beam] = knot.beam;
  stations[at + station.length] = length;
  stations[at + station.height] = strength * height;
  stations[at + station.foam] = strength * knot.foam;
}

function boundsOf(stations: Float64Array, axis: vec3.Vec2): Pick<Wake, 'center' | 'halfExtents'> {
  const [low, high] = [Infinity, -Infinity].map((end) => [end, end]);
  for (let at = 0; at < stations.length; at += stationStride) {
    const astern = stations[at + station.speed] * Math.max(stations[at + station.age], 0);
    const reach = kelvinSlope * astern + 1.5 * stations[at + station.beam];
    for (let side = 0; side < 2; side++) {
      const x = side ? -axis[1] : axis[0];
      const z = side ? axis[0] : axis[1];
      const place = stations[at + station.x] * x + stations[at + station.z] * z;
      // The margin is for the bulge of a turn between two stations.
      const abeam = reach * (0.1 + Math.abs(stations[at + station.headingX] * z - stations[at + station.headingZ] * x));
      low[side] = Math.min(low[side], place - abeam);
      high[side] = Math.max(high[side], place + abeam);
    }
  }
  const [along, across] = [(low[0] + high[0]) / 2, (low[1] + high[1]) / 2];
  return {
    center: [along * axis[0] - across * axis[1], along * axis[1] + across * axis[0]],
    halfExtents: [(high[0] - low[0]) / 2, (high[1] - low[1]) / 2],
  };
}

function wakeAt({ body, startTime, knots, head, height }: Trail, time: number): Wake {
  // Between two ticks, the bow has not got as far as the head.
  const lag = Math.min(time - head.time, 0);
  const bowTime = head.time + lag;
  let count = knots.length;
  while (count > 0 && knots[count - 1].time >= bowTime) count--;
  const stations = new Float64Array((count + 2) * stationStride);
  for (let index = 0; index <= count; index++) {
    const knot = index < count ? knots[index] : head;
    const onward = index < count ? 0 : lag;
    const strength = smoothstep(0, buildUpTime, knot.time + onward - startTime) * lifeAt(time - knot.time - onward);
    writeStation(stations, index, knot, onward, time, strength);
  }
  // The water rises ahead of a bow, and the waves run on from where one has stopped.
  writeStation(stations, count + 1, head, lag + (0.4 * head.beam) / head.speed + 0.5 * (time - bowTime), time, 0);
  const middle = count > 1 ? knots[(count + 1) >> 1] : head;
  const axis: vec3.Vec2 = [middle.headingX, middle.headingZ];
  return { body, stations, axis, ...boundsOf(stations, axis), amplitude: 3 * height };
}

const noWakes: readonly Wake[] = Object.freeze([]);

/** The wakes of each body of water that has been asked about, and what they follow from. */
class Wakes {
  readonly #chosen = new Map<number, readonly Wake[]>();
  #trails: readonly Trail[] = [];
  #time = Number.NaN;

  on(trails: readonly Trail[], water: number, time: number): readonly Wake[] {
    if (trails !== this.#trails || time !== this.#time) this.#chosen.clear();
    [this.#trails, this.#time] = [trails, time];
    const rank = ({ height, head }: Trail): number => height * lifeAt(time - head.time);
    const wakes =
      this.#chosen.get(water) ??
      trails
        .filter((trail) => trail.water === water && trail.startTime < time && rank(trail) > 0)
        .sort((a, b) => rank(b) - rank(a))
        .slice(0, mostWakes)
        .map((trail) => wakeAt(trail, time));
    this.#chosen.set(water, wakes);
    return wakes;
  }
}

const createWakes = (): Wakes => new Wakes();

/** The highest wakes on one body of water. The list is the same object for as long as they and the time are. */
export function wakesOn(reader: Reader<Component>, water: number, time: number): readonly Wake[] {
  const trails = reader.viewResource(wakeTrails);
  return trails?.length ? reader.cached(createWakes).on(trails, water, time) : noWakes;
}
