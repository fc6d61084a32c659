import { transform } from '../../components/transform.ts';
import { resolveWater, type WaterInput } from '../../components/water/water.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { refuseValue, unknownName } from '../../engine/error.ts';
import { field, type Inputs } from '../../engine/fields/field.ts';
import { parseField, parseFields } from '../../engine/fields/parse.ts';
import type { Vec3 } from '../../engine/math/vec3.ts';
import { refuseExtraArguments } from '../../engine/misuse.ts';
import { BedSampler } from './bed.ts';
import { placeWater, poseWater } from './bodies.ts';
import { isWet } from './surface.ts';
import { WaveSurface } from './surfaces/waves.ts';
import { Waters, watersOf } from './waters.ts';

export interface WaterSample {
  /** The place is within the outline of a body of water. */
  inside: boolean;
  /** There is more than 1 mm of water there, and no body keeps the point dry. */
  wet: boolean;
  /** A point given as a triple is in that water. */
  submerged: boolean;
  /** The water's entity; 0 if none. */
  water: number;
  /** World y of the surface, or of the bed where that is higher; −Infinity outside all water. */
  height: number;
  /** World y of the bed, or of a rectangle's bottom; −Infinity if there is neither. */
  bed: number;
  /** Metres from the surface to the bed; 0 where it is not wet. */
  depth: number;
  normal: Vec3;
  /** The velocity of the water at the surface, in m/s. */
  velocity: Vec3;
  /** The area of the surface over its area at rest: below 1 at crests. */
  compression: number;
}

/** Arrays to be filled, with one number for each point, or three for `normal` and `velocity`. Flags are 0 or 1. */
export type WaterSamples = {
  readonly [Name in keyof WaterSample]?: { readonly length: number; [index: number]: number };
};

/** What `waterAt` gives. */
interface LoneWater {
  /** World y above which there is no water. */
  readonly top: number;
}

/** A world, a system's context, `readSnapshot`'s result, or `waterAt`'s. */
export type WaterSource = Pick<Reader<Component>, 'cached'> | LoneWater;

/** A point may be asked for within this many metres of the origin. */
const farthest = 1e12;

const timeField = field.number({ min: -1e12, max: 1e12, unit: 's' });

/** One body of water at any time, with no world and so no bed, for `sampleWater` and `sampleWaterBatch`. */
export function waterAt(
  entity: { readonly water: WaterInput; readonly transform?: Inputs<typeof transform.fields> },
  time = 0,
): LoneWater {
  refuseExtraArguments('waterAt', 2, arguments);
  const settings = resolveWater(entity?.water);
  const pose = parseFields(transform.fields, entity.transform ?? {}, ['transform']);
  const body = placeWater(poseWater(settings, pose), parseField(timeField, time, ['time']) as number);
  return new Waters([new WaveSurface(body, new BedSampler([], 0))]);
}

function watersIn(source: WaterSource): Waters {
  if (source instanceof Waters) return source;
  if (typeof (source as Reader<Component>)?.cached === 'function') return watersOf(source as Reader<Component>);
  throw refuseValue(['world'], source, "a world, a system's context, or what readSnapshot() or waterAt() returned");
}

function blankSample(): WaterSample {
  return {
    inside: false,
    wet: false,
    submerged: false,
    water: 0,
    height: 0,
    bed: 0,
    depth: 0,
    normal: [0, 1, 0],
    velocity: [0, 0, 0],
    compression: 1,
  };
}

/** Samples the pair or the triple at `numbers[at]`, by way of `point`. False if it is not a valid point. */
function sampleInto(
  waters: Waters,
  numbers: ArrayLike<number>,
  at: number,
  size: number,
  point: Vec3,
  out: WaterSample,
): boolean {
  for (let part = at; part < at + size; part++)
    if (typeof numbers[part] !== 'number' || !(Math.abs(numbers[part]) <= farthest)) return false;
  point[0] = numbers[at];
  point[1] = size === 3 ? numbers[at + 1] : Number.MAX_VALUE;
  point[2] = numbers[at + size - 1];
  const surface = waters.findAt(point);
  const { found } = waters;
  const wet = surface !== undefined && isWet(found) && !(size === 3 && waters.isKeptDry(point));
  out.inside = surface !== undefined;
  out.wet = wet;
  out.submerged = wet && point[1] < found.height;
  out.water = surface ? surface.id : 0;
  if (!surface) found.height = found.bed = -Infinity;
  out.height = Math.max(found.height, found.bed);
  out.bed = found.bed;
  out.depth = wet ? found.height - found.bed : 0;
  out.compression = wet ? found.compression : 1;
  const { normal, velocity } = out;
  normal[1] = wet ? 1 / Math.sqrt(1 + found.slopeX * found.slopeX + found.slopeZ * found.slopeZ) : 1;
  normal[0] = wet ? 0 - found.slopeX * normal[1] : 0;
  normal[2] = wet ? 0 - found.slopeZ * normal[1] : 0;
  velocity[0] = wet ? found.velocityX + 0 : 0;
  velocity[1] = wet ? found.velocityY + 0 : 0;
  velocity[2] = wet ? found.velocityZ + 0 : 0;
  return true;
}

/** The surface as it is drawn. `[x, z]` picks the highest water; `[x, y, z]` the water there, or the nearest below. */
export function sampleWater(source: WaterSource, point: readonly number[]): WaterSample {
  if (arguments.length > 2) refuseExtraArguments('sampleWater', 2, arguments);
  const waters = watersIn(source);
  const sample = blankSample();
  const size = point?.length;
  if ((size === 2 || size === 3) && sampleInto(waters, point, 0, size, [0, 0, 0], sample)) return sample;
  throw refuseValue(['point'], point, `[x, z] or [x, y, z], each a number within ±${farthest.toExponential()} m`);
}

/** `sampleWater` for many points, which are pairs in a row, or triples if `size` is 3. No point allocates anything. */
export function sampleWaterBatch(
  source: WaterSource,
  points: ArrayLike<number>,
  out: WaterSamples,
  size: 2 | 3 = 2,
): void {
  refuseExtraArguments('sampleWaterBatch', 4, arguments);
  const waters = watersIn(source);
  if (size !== 2 && size !== 3) throw refuseValue(['size'], size, '2 or 3');
  const count = points?.length / size;
  if (!Number.isInteger(count)) throw refuseValue(['points'], points, `an array of ${size} numbers for each point`);
  const sample = blankSample();
  if (typeof out !== 'object' || !out) throw refuseValue(['out'], out, 'an object of arrays, such as { height }');
  for (const name in out) {
    if (!(name in sample)) throw unknownName('sample field', name, Object.keys(sample), ['out', name]);
    const needed = name === 'normal' || name === 'velocity' ? 3 * count : count;
    const length = out[name as keyof WaterSample]?.length;
    if (!(Number(length) >= needed)) throw refuseValue(['out', name, 'length'], length, `at least ${needed}`);
  }
  const { inside, wet, submerged, water, height, bed, depth, normal, velocity, compression } = out;
  const point: Vec3 = [0, 0, 0];
  for (let index = 0; index < count; index++) {
    if (!sampleInto(waters, points, index * size, size, point, sample))
      throw refuseValue(['points'], points, `numbers within ±${farthest.toExponential()} m, and point ${index} is not`);
    if (inside) inside[index] = Number(sample.inside);
    if (wet) wet[index] = Number(sample.wet);
    if (submerged) submerged[index] = Number(sample.submerged);
    if (water) water[index] = sample.water;
    if (height) height[index] = sample.height;
    if (bed) bed[index] = sample.bed;
    if (depth) depth[index] = sample.depth;
    if (compression) compression[index] = sample.compression;
    for (let axis = 0; axis < 3; axis++) {
      if (normal) normal[index * 3 + axis] = sample.normal[axis];
      if (velocity) velocity[index * 3 + axis] = sample.velocity[axis];
    }
  }
}
