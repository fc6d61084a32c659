// How heat gets from flames to what is near them.
import { type Flammable, flammable } from '../../components/flammable.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { type Bounds, sweptBounds } from '../../engine/geometry/bounds.ts';
import { vec3 } from '../../engine/math/index.ts';
import { type FuelBed, fuelBedOf } from '../../queries/burning/fuel-bed.ts';
import { boundsOfOutline, nearestIn, type Outline, outlineOf } from '../../queries/burning/outline.ts';
import { Caster } from '../../queries/solids/caster.ts';
import type { Solid } from '../../queries/solids/solid.ts';
import { solidsOf } from '../../queries/solids/solids.ts';
import { warm } from './things.ts';

/** Flames, or a fireball. */
export interface HeatSource {
  readonly id: number;
  readonly outline: Outline;
  /** From its outline to the tips of its flames. */
  readonly plume: vec3.Vec3;
  /** The metres from the flames at which their heat has fallen to nothing. */
  readonly reach: number;
  /** The seconds of heat that it gives now to what is in the flames. */
  readonly seconds: number;
}

/** The flammable entity that a solid burns with, or 0. What stands on a ground does not burn with it. */
function ownerOf(context: Context<Component>, solid: Solid): number {
  const id = solid.lineage.find((member) => context.has(member, flammable)) ?? 0;
  return id === solid.id || !solidsOf(context).get(id)?.kind.isLandscape ? id : 0;
}

/** The things and the grounds that can catch and have a solid in a box, in rising order of id. */
export function fuelWithin(context: Context<Component>, box: Bounds): { things: number[]; beds: FuelBed[] } {
  const things: number[] = [];
  const beds: FuelBed[] = [];
  const owners = new Set(
    solidsOf(context)
      .within(box)
      .map((solid) => ownerOf(context, solid)),
  );
  for (const id of [...owners].filter(Boolean).sort((a, b) => a - b)) {
    const { burning, burnt, fuel } = context.view(id, flammable) as Flammable;
    const bed = fuelBedOf(context, id);
    if (bed && fuel) beds.push(bed);
    else if (!burning && burnt < fuel) things.push(id);
  }
  return { things, beds };
}

/** Whether heat that follows a path gets to `target` or the path's end. Only the solids of `source` let it through. */
export function isClear(
  context: Context<Component>,
  path: readonly vec3.Vec3[],
  source: number,
  target: number,
): boolean {
  let leg = 1;
  const caster = new Caster(
    solidsOf(context),
    (solid, inside) => solid.id !== source && ownerOf(context, solid) !== source && !(inside && leg === 1),
  );
  for (; leg < path.length; leg++) {
    const span = vec3.subtract(path[leg], path[leg - 1]);
    caster.ray.aim(path[leg - 1], span, 1);
    const struck = span.some(Boolean) && caster.cast();
    if (struck) return ownerOf(context, struck) === target;
  }
  return true;
}

export const boundsOfHeat = ({ outline, plume, reach }: HeatSource): number[] =>
  sweptBounds(boundsOfOutline(outline), plume, reach);

/** Warms a thing from the part of the flames that is nearest to it, of those that it can see. */
export function warmFrom(context: Context<Component>, source: HeatSource, id: number): void {
  const outline = outlineOf(context, solidsOf(context), id);
  if (!outline) return;
  let [most, place] = [0, outline.position];
  for (const share of [0, 0.5, 1]) {
    const flame = { ...source.outline, position: vec3.addScaled(source.outline.position, source.plume, share) };
    // Going to and fro between two boxes closes in on their nearest points.
    let nearest = flame.position;
    for (let turn = 0; turn < 3; turn++) nearest = nearestIn(flame, nearestIn(outline, nearest));
    const exposure = 1 - vec3.distance(nearest, nearestIn(outline, nearest)) / source.reach;
    const point = nearestIn(outline, nearest, true);
    const path = [source.outline.position, flame.position, point, outline.position];
    if (exposure > most + 1e-6 && isClear(context, path, source.id, id)) [most, place] = [exposure, point];
  }
  if (most > 0) warm(context, id, outline, most * source.seconds, place, source.id);
}
