// How fire gets onto a ground, off it, and is put out there.
import { flammable } from '../../components/flammable.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { sweptBounds } from '../../engine/geometry/bounds.ts';
import { vec3 } from '../../engine/math/index.ts';
import { BurnGrid } from '../../queries/burning/burn-grid.ts';
import type { FuelBed } from '../../queries/burning/fuel-bed.ts';
import { type GroundBurns, groundBurns } from '../../queries/burning/ground-burns.ts';
import { boundsOfOutline, nearestIn, outlineOf, uprightOutline } from '../../queries/burning/outline.ts';
import { solidsOf } from '../../queries/solids/solids.ts';
import { Front } from './front.ts';
import { fuelWithin, type HeatSource, isClear } from './heat.ts';
import { warm } from './things.ts';

/** Metres: how far the heat of burning ground reaches, and how far over the ground it comes from. */
const [groundReach, flameHeart] = [1.2, 0.1];
/** Seconds between one look at a tile's water and its neighbours, and the next. */
const tileInterval = 0.25;

export const gridsOf = (context: Context<Component>): GroundBurns['grids'] =>
  (context.resource(groundBurns) as GroundBurns).grids;

const raised = ([x, y, z]: vec3.Vec3): vec3.Vec3 => [x, y + flameHeart, z];

/** Lights the cells that are within `reach` of a source's outline. */
export function lightGround(
  context: Context<Component>,
  bed: FuelBed,
  { id, outline, reach }: Pick<HeatSource, 'id' | 'outline' | 'reach'>,
): void {
  const grids = gridsOf(context);
  const radius = reach + 0.75 * Math.max(...bed.cell);
  const [left, top, right, bottom] = bed.cellsWithin(sweptBounds(boundsOfOutline(outline), [0, 0, 0], radius));
  let grid = grids.get(bed.id);
  let isNew = true;
  const cells: [number, number, vec3.Vec3][] = [];
  for (let row = top; row <= bottom; row++) {
    for (let column = left; column <= right; column++) {
      if (grid?.times[grid.indexOf(column, row)]) {
        isNew = false;
        continue;
      }
      const point = bed.pointAt(column, row);
      const [x, y, z] = vec3.subtract(nearestIn(outline, point), point);
      // A small fire lights the cell that it is in, wherever in it that is; but it must be near the ground.
      if (x * x + z * z > radius * radius || Math.abs(y) > reach + flameHeart + Math.sqrt(x * x + z * z) / 2) continue;
      if (isClear(context, [outline.position, raised(point)], id, bed.id)) cells.push([column, row, point]);
    }
  }
  if (cells.length === 0) return;
  grid ??= new BurnGrid(bed.columns, bed.rows, context.time - 1);
  const front = new Front(context, bed, grid);
  let place: vec3.Vec3 | undefined;
  for (const [column, row, point] of cells) {
    if (!front.isOpen(point, point)) continue;
    front.ignite(column, row);
    place = nearestIn(outline, point);
  }
  if (!place) return;
  grids.set(bed.id, grid);
  if (!grid.isAlight || !bed.settings.burning) context.set(bed.id, { flammable: { burning: true } });
  grid.isAlight = true;
  if (isNew) context.emit({ type: 'ignite', position: place, source: bed.id, target: id === bed.id ? 0 : id });
}

/** Warms a thing from the nearest cell in flames that it can see. */
function warmFromGround(context: Context<Component>, { bed, grid, now }: Front, id: number, seconds: number): void {
  const outline = outlineOf(context, solidsOf(context), id);
  if (!outline) return;
  const reach = groundReach + bed.cell[0] / 2;
  const [left, top, right, bottom] = bed.cellsWithin(sweptBounds(boundsOfOutline(outline), [0, 0, 0], reach));
  let [most, place] = [0, outline.position];
  for (let row = top; row <= bottom && most < 1; row++) {
    for (let column = left; column <= right; column++) {
      const at = grid.indexOf(column, row);
      if (!grid.times[at] || grid.times[at + 1] <= now) continue;
      const flame = raised(bed.pointAt(column, row));
      const point = nearestIn(outline, flame, true);
      const exposure = Math.min((reach - vec3.distance(flame, point)) / groundReach, 1);
      if (exposure > most && isClear(context, [flame, point, outline.position], bed.id, id))
        [most, place] = [exposure, point];
    }
  }
  if (most > 0) warm(context, id, outline, most * seconds, place, bed.id);
}

/** One tick of a ground that burns, or that has been lit or put out by an edit. */
export function burnGround(context: Context<Component>, bed: FuelBed): void {
  const { id, settings } = bed;
  const grid = gridsOf(context).get(id);
  if (!grid?.isAlight) {
    const [x, , z] = settings.origin;
    const outline = uprightOutline(
      bed.pointAt((x / bed.size[0] + 0.5) * bed.columns - 0.5, (z / bed.size[1] + 0.5) * bed.rows - 0.5),
    );
    if (settings.fuel) lightGround(context, bed, { id, outline, reach: 0 });
    if (!gridsOf(context).get(id)?.isAlight) context.set(id, { flammable: { burning: false } });
    return;
  }
  const front = new Front(context, bed, grid);
  let doused: vec3.Vec3 | undefined;
  if (settings.burning) front.advance();
  else for (let tile = 0; tile < grid.nextLook.length; tile++) doused = front.douse(tile, true) ?? doused;
  const period = Math.max(Math.round(tileInterval / context.dt), 1);
  const tiles = front.burningTiles();
  for (const tile of tiles) if ((tile + context.tick) % period === 0) doused = front.douse(tile, false) ?? doused;
  if (context.tick % period === 0 && context.peek(flammable).count > 1) {
    const near = new Set(tiles.flatMap((tile) => fuelWithin(context, front.boundsOf(tile, groundReach)).things));
    for (const thing of [...near].sort((a, b) => a - b)) warmFromGround(context, front, thing, period * context.dt);
  }
  if (doused) context.emit({ type: 'douse', position: doused, source: id });
  grid.isAlight = front.burningTiles().length > 0 || grid.isWaiting();
  if (!grid.isAlight) context.set(id, { flammable: { burning: false } });
}
