import { pointToWorld } from '../../../components/transform.ts';
import { slownessOf } from '../../../components/water/dispersion.ts';
import type { Surf } from '../../../components/water/surf.ts';
import { water } from '../../../components/water/water.ts';
import type { Component } from '../../../engine/component.ts';
import type { Reader } from '../../../engine/context.ts';
import type { vec3 } from '../../../engine/math/index.ts';
import { type Bed, BedSampler, bedsOf } from '../bed.ts';
import type { PlacedWater } from '../bodies.ts';
import { delayPerMetre, delaysOver } from './travel-times.ts';

/** A map of what one bed does to one body's train of waves. */
export interface Shore {
  /** Differs when its values do. */
  readonly key: string;
  /** The place of its first point in the world, and its columns and its rows for each metre from there. */
  readonly origin: vec3.Vec2;
  readonly axes: readonly [vec3.Vec2, vec3.Vec2];
  readonly columns: number;
  readonly rows: number;
  /** Beyond its edge, the delay fades out over this many cells. */
  readonly margin: number;
  /** A pair for each point: the train's delay in seconds, and 1 if the train can get there, or else 0. */
  readonly values: Float32Array;
}

const pointsAlongSide = 160;
/** A plane that is less steep than this has no shore. */
const leastSlope = 1e-4;

/** A map is made for the water's level to the nearest this share of the run-up, so that a tide seldom needs a new one. */
const tideStep = 0.05;

const dot = (a: readonly number[], b: readonly number[]): number => a[0] * b[0] + a[1] * b[1];
const scaled = ([x, z]: readonly number[], factor: number): vec3.Vec2 => [x * factor, z * factor];

/** On the beach itself, the train goes on as a bore of a depth that follows from its height. */
const slownessOver = ({ angularFrequency, runUp }: Surf, still: number): number =>
  slownessOf(angularFrequency, Math.max(still, 0.7 * runUp));

/** Marks the points that water can reach from the edge by running up no higher than `runUp`, and those beside them. */
function markExposed(stills: Float64Array, runUp: number, values: Float32Array): void {
  const side = pointsAlongSide;
  const open: number[] = [];
  const reach = (at: number): void => {
    if (values[2 * at + 1]) return;
    values[2 * at + 1] = 1;
    if (stills[at] > -runUp) open.push(at);
  };
  for (let step = 0; step < side; step++)
    for (const at of [step, step * side, step * side + side - 1, side * (side - 1) + step]) reach(at);
  for (const at of open) {
    const column = at % side;
    for (let row = Math.max(at - side, column); row <= at + side && row < stills.length; row += side)
      for (let other = row - Math.min(column, 1); other <= row + Math.min(side - 1 - column, 1); other++) reach(other);
  }
}

function terrainShore(
  sampler: BedSampler,
  { pose }: Bed,
  size: vec3.Vec2,
  level: number,
  surf: Surf,
): Omit<Shore, 'key'> {
  const side = pointsAlongSide;
  // A hair inside the edge, where rounding cannot leave the terrain.
  const corner = (x: number, z: number): vec3.Vec2 => {
    const place = pointToWorld(pose, [0.4999 * x * size[0], 0, 0.4999 * z * size[1]]);
    return [place[0], place[2]];
  };
  const origin = corner(-1, -1);
  const steps = [corner(1, -1), corner(-1, 1)].map(([x, z]) => scaled([x - origin[0], z - origin[1]], 1 / (side - 1)));
  const spacing = steps.map((step) => Math.sqrt(dot(step, step))) as vec3.Vec2;
  const stills = new Float64Array(side * side).map((_, at) => {
    const [column, row] = [at % side, Math.floor(at / side)];
    sampler.x = origin[0] + column * steps[0][0] + row * steps[1][0];
    sampler.z = origin[1] + column * steps[0][1] + row * steps[1][1];
    sampler.sample();
    return level - sampler.height;
  });
  const deep = slownessOver(surf, Infinity);
  const delays = delaysOver(
    { side, spacing, slowness: stills.map((still) => slownessOver(surf, still)) },
    steps.map((step, axis) => (deep * dot(step, surf.direction)) / spacing[axis]) as vec3.Vec2,
  );
  const values = new Float32Array(2 * side * side);
  for (let at = 0; at < delays.length; at++) values[2 * at] = delays[at];
  markExposed(stills, surf.runUp, values);
  // Over this margin, the fading delay changes a wave's length by less than a third.
  const margin = 1 + (5 * delays.reduce((a, b) => Math.max(a, b), 0)) / (deep * Math.min(...spacing));
  const axes = [scaled(steps[0], 1 / dot(steps[0], steps[0])), scaled(steps[1], 1 / dot(steps[1], steps[1]))] as const;
  return { origin, axes, columns: side, rows: side, margin, values };
}

/** One line of points up the slope, from deep water to well above the shore. */
function planeShore(sampler: BedSampler, { pose }: Bed, level: number, surf: Surf): Omit<Shore, 'key'> | undefined {
  const [x, y, z] = pose.position;
  [sampler.x, sampler.z] = [x, z];
  sampler.sample();
  const rise = [sampler.slopeX, sampler.slopeZ];
  const slope = Math.sqrt(dot(rise, rise));
  if (slope < leastSlope) return undefined;
  const uphill = scaled(rise, 1 / slope);
  const deep = slownessOver(surf, Infinity);
  const [deepest, columns] = [Math.PI / (deep * surf.angularFrequency), 8 * pointsAlongSide];
  const fall = (deepest + 3 * surf.runUp) / (columns - 1);
  const [along, across] = [uphill, [-uphill[1], uphill[0]]].map((axis) => deep * dot(axis, surf.direction));
  const values = new Float32Array(4 * columns).fill(1);
  for (let column = 0, delay = 0; column < columns; column++) {
    values[2 * column] = values[2 * (columns + column)] = delay;
    delay += (fall / slope) * delayPerMetre(slownessOver(surf, deepest - (column + 0.5) * fall), along, across);
  }
  const start = scaled(uphill, (level - deepest - y) / slope);
  const axes = [scaled(uphill, slope / fall), [0, 0] as vec3.Vec2] as const;
  return { origin: [x + start[0], z + start[1]], axes, columns, rows: 2, margin: 1e9, values };
}

/** Craters are left out, so that a blast does not make the waves jump. */
function shoreOf(bed: Bed, level: number, surf: Surf, key: string): Shore | undefined {
  const { terrain } = bed;
  const sampler = new BedSampler([{ ...bed, terrain: terrain && { ...terrain, dug: undefined } }], level);
  const shore = terrain ? terrainShore(sampler, bed, terrain.size, level, surf) : planeShore(sampler, bed, level, surf);
  return shore && { ...shore, key };
}

/** The last shores of each body of water, by their keys. */
const createShores = (): Map<number, Map<string, Shore | undefined>> => new Map();

export function shoresOf(reader: Reader<Component>, { id, center, surf }: PlacedWater): Shore[] {
  const known = reader.cached(createShores);
  const before = known.get(id);
  for (const other of known.keys()) if (other === id || !reader.has(other, water)) known.delete(other);
  if (!surf) return [];
  const shores = new Map<string, Shore | undefined>();
  const level = Math.round(center[1] / (tideStep * surf.runUp)) * tideStep * surf.runUp;
  for (const bed of bedsOf(reader)) {
    const { pose, terrain } = bed;
    const key = JSON.stringify([level, surf, pose, terrain?.grid.hash, terrain?.size, terrain?.heightScale]);
    shores.set(key, before?.has(key) ? before.get(key) : shoreOf(bed, level, surf, key));
  }
  known.set(id, shores);
  return [...shores.values()].filter((shore) => shore !== undefined);
}
