import { type Pose, worldPose } from '../../components/transform.ts';
import { angularFrequencyOf, shoalDepthOf, wrapAngle } from '../../components/water/dispersion.ts';
import type { Ring } from '../../components/water/ring.ts';
import type { Wave } from '../../components/water/spectrum.ts';
import { highestBreaker, type Surf, surfOf } from '../../components/water/surf.ts';
import { completeWater, type WaterSettings, water, wavesOf } from '../../components/water/water.ts';
import { ChangeTracker } from '../../engine/changes.ts';
import type { Component } from '../../engine/component.ts';
import { type Reader, requireReader } from '../../engine/context.ts';
import { atan2, quat, type vec3 } from '../../engine/math/index.ts';
import { refuseExtraArguments } from '../../engine/misuse.ts';
import { PlacedCache } from './placed-cache.ts';
import { ringsOn } from './rings.ts';
import { type Wake, wakesOn } from './wakes/wakes.ts';

/** One Gerstner wave in the world's frame. */
export interface WorldWave {
  /** A unit `[x, z]` in the world. */
  readonly direction: vec3.Vec2;
  /** In rad/m. */
  readonly wavenumber: number;
  /** In rad/s. */
  readonly angularFrequency: number;
  readonly amplitude: number;
  readonly steepness: number;
  /** At the body's centre and its present time, in [0, 2π). */
  readonly phase: number;
  /** It dies down where the still water is shallower than this, in metres. */
  readonly shoalDepth: number;
}

/**
 * What the simulation needs of a body of water at one moment. Its `halfExtents` and `depth` have the entity's scale.
 */
export interface PlacedWater
  extends Pick<WaterSettings, 'shape' | 'halfExtents' | 'depth' | 'edgeFadeDistance' | 'density' | 'timeScale'> {
  readonly id: number;
  /** In the world; y is the mean level. */
  readonly center: vec3.Vec3;
  /** Radians about +Y, from +X towards −Z. */
  readonly yaw: number;
  /** Its own X axis as a unit `[x, z]` in the world. Its Z axis is then `[−z, x]`. */
  readonly axis: vec3.Vec2;
  /** A unit `[x, z]` in the world. */
  readonly rippleDirection: vec3.Vec2;
  /** Seconds: the reader's time, times `timeScale`, plus `timeOffset`. */
  readonly time: number;
  readonly waves: readonly WorldWave[];
  readonly rings: readonly Ring[];
  readonly wakes: readonly Wake[];
  /** `undefined` if its waves die down in shallows. */
  readonly surf: Surf | undefined;
  /** Metres that waves, rings and wakes together can move the surface up or down. */
  readonly maxHeight: number;
  /** Metres that waves can move it sideways. */
  readonly maxSway: number;
}

/** A body of water as it stands at one moment, with every one of its fields. */
export interface WaterBody extends PlacedWater, Omit<WaterSettings, keyof PlacedWater> {}

function unit(x: number, z: number): vec3.Vec2 {
  const length = Math.sqrt(x * x + z * z);
  return length > 0 ? [x / length, z / length] : [1, 0];
}

const addAmplitude = (sum: number, { amplitude }: { amplitude: number }): number => sum + amplitude;

/** Water with no rings and no wakes, whose phases are those at its time 0. */
export type RestingWater = Omit<PlacedWater, 'id' | 'time' | 'rings' | 'wakes'> & { readonly timeOffset: number };

/** A body of water at a pose. Water stays level, so of the rotation only the heading of its X axis counts. */
export function poseWater(
  settings: WaterSettings,
  { position, rotation, scale }: Pose,
  own: readonly Wave[] = wavesOf(settings),
): RestingWater {
  const heading = quat.rotate(rotation, [1, 0, 0]);
  const axis = unit(heading[0], heading[2]);
  const turned = ([x, z]: vec3.Vec2): vec3.Vec2 => unit(x * axis[0] - z * axis[1], x * axis[1] + z * axis[0]);
  const waves = own.map(({ direction, wavelength, amplitude, steepness, phase }): WorldWave => {
    const wavenumber = (2 * Math.PI) / wavelength;
    let [stacked, squares] = [0, 0];
    for (const other of own) {
      if (other.wavelength > wavelength) continue;
      stacked += other.amplitude;
      squares += other.amplitude * other.amplitude;
    }
    return {
      direction: turned(direction),
      wavenumber,
      angularFrequency: angularFrequencyOf(wavenumber),
      amplitude,
      steepness,
      phase,
      // The many waves of a sea never all crest at once.
      shoalDepth: shoalDepthOf(wavelength, settings.sea ? Math.min(stacked, 2 * Math.sqrt(squares)) : stacked),
    };
  });
  const surf = (settings.surf ?? settings.sea) ? surfOf(waves) : undefined;
  const stacked = waves.reduce(addAmplitude, 0);
  return {
    shape: settings.shape,
    edgeFadeDistance: settings.edgeFadeDistance,
    density: settings.density,
    timeScale: settings.timeScale,
    timeOffset: settings.timeOffset,
    center: [...position],
    yaw: atan2(0 - axis[1], axis[0]),
    axis,
    halfExtents: [settings.halfExtents[0] * Math.abs(scale[0]), settings.halfExtents[1] * Math.abs(scale[2])],
    depth: settings.depth * Math.abs(scale[1]),
    rippleDirection: turned(settings.rippleDirection),
    waves,
    surf,
    maxHeight: surf ? highestBreaker(surf, stacked) : stacked,
    maxSway: waves.reduce((sum, { steepness, wavenumber }) => sum + steepness / wavenumber, 0),
  };
}

/** A body of water at one of the world's times. */
export function placeWater(
  resting: RestingWater,
  now: number,
  { id, rings, wakes }: Pick<PlacedWater, 'id' | 'rings' | 'wakes'> = { id: 0, rings: [], wakes: [] },
): PlacedWater {
  const time = now * resting.timeScale + resting.timeOffset;
  const waves = resting.waves.map((wave) => ({ ...wave, phase: wrapAngle(wave.phase - wave.angularFrequency * time) }));
  // Wakes come highest first, and more than two seldom crest at one place.
  const maxHeight = [...rings, ...wakes.slice(0, 2)].reduce(addAmplitude, resting.maxHeight);
  return { ...resting, id, time, waves, rings, wakes, maxHeight };
}

/** Whether a place in the world is within `margin` metres of a body's outline. */
export function isWithinOutline(
  { shape, center, axis, halfExtents }: Pick<PlacedWater, 'shape' | 'center' | 'axis' | 'halfExtents'>,
  x: number,
  z: number,
  margin = 0,
): boolean {
  const awayX = x - center[0];
  const awayZ = z - center[2];
  return (
    shape !== 'rectangle' ||
    (Math.abs(awayX * axis[0] + awayZ * axis[1]) <= halfExtents[0] + margin &&
      Math.abs(awayZ * axis[0] - awayX * axis[1]) <= halfExtents[1] + margin)
  );
}

/** A wave's phase at a point of the world, in [0, 2π). From there, single precision is enough for a shader. */
export function phaseAt(
  { center }: WaterBody,
  { direction, wavenumber, phase }: WorldWave,
  x: number,
  z: number,
): number {
  return wrapAngle(wavenumber * (direction[0] * (x - center[0]) + direction[1] * (z - center[2])) + phase);
}

/** An entity's water with every field filled in, and as it lies in the world. */
export interface WaterEntity {
  readonly id: number;
  readonly settings: WaterSettings;
  readonly resting: RestingWater;
}

function createEntities(reader: Reader<Component>): PlacedCache<WaterEntity> {
  // Making waves from a spectrum is slow, so water that has only moved keeps its own.
  const changes = new ChangeTracker([water]);
  const settings = new Map<number, readonly [WaterSettings, readonly Wave[]]>();
  return new PlacedCache(reader, new ChangeTracker([water]), (id) => {
    for (const changed of changes.since(reader)) {
      const fields = reader.view(changed, water);
      const whole = fields && completeWater(fields);
      if (whole) settings.set(changed, [whole, wavesOf(whole)]);
      else settings.delete(changed);
    }
    const own = settings.get(id);
    return own && { id, settings: own[0], resting: poseWater(own[0], worldPose(reader, id), own[1]) };
  });
}

/** Every entity with water, in rising order of id. The list and each entry are the same objects until they change. */
export function waterEntities(reader: Reader<Component>): readonly WaterEntity[] {
  return reader.cached(createEntities).list();
}

/** Every body of water, in rising order of id. Rings are effects, and run `effectsAhead` seconds ahead as those do. */
export function waterBodies(reader: Reader<Component>, effectsAhead = 0): WaterBody[] {
  refuseExtraArguments('waterBodies', 2, arguments);
  requireReader(reader);
  const { time } = reader;
  return waterEntities(reader).map(({ id, settings, resting }) => {
    const rings = ringsOn(reader, id, time + effectsAhead).map((ring) => ({ ...ring }));
    return { ...settings, ...placeWater(resting, time, { id, rings, wakes: wakesOn(reader, id, time) }) };
  });
}
