// A front follows the quickest path from cell to cell, by steps in 56 directions (Finney 2002, "Fire growth using minimum
// travel time methods"). From a point it grows as an ellipse with that point at its rear focus.
import { airOf } from '../../components/air.ts';
import { normalToWorld } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { boundsAround, sweptBounds } from '../../engine/geometry/bounds.ts';
import { quat, vec3 } from '../../engine/math/index.ts';
import { type BurnGrid, burnTileSide, gridMargin } from '../../queries/burning/burn-grid.ts';
import type { FuelBed } from '../../queries/burning/fuel-bed.ts';
import { Caster } from '../../queries/solids/caster.ts';
import { solidsOf } from '../../queries/solids/solids.ts';
import { type Waters, watersOf } from '../../queries/water/waters.ts';

/** The head runs at 1 + |push| times the speed in still air. These give the push of 1 m/s of wind, and of a slope's tangent squared. */
const [windPush, slopePush] = [0.6, 25];
const mostPush = 18;
/** Seconds. A cell is looked at this often at least, so that it follows the wind; and it catches no further in the past. */
const [longestWait, mostBackdating] = [1, 0.25];
/** Metres over the ground at which a fixed solid stops a front, and between the places where a step is tested for water. */
const [creepHeight, waterSpacing] = [0.04, 0.2];

/** Columns and rows. No step is a multiple of another. */
const steps = Array.from({ length: 121 }, (_, index) => [
  (index % 11) - gridMargin,
  Math.floor(index / 11) - gridMargin,
])
  .filter(([x, z]) => x * x + z * z <= 26 && [2, 3, 5].every((factor) => x % factor || z % factor))
  .sort(([x, z], [otherX, otherZ]) => x * x + z * z - otherX * otherX - otherZ * otherZ);

/** One ground's fire, for one tick. */
export class Front {
  /** Seconds after the grid's epoch. */
  readonly now: number;
  readonly #waters: Waters;
  readonly #caster: Caster;
  readonly #wind: vec3.Vec3;
  /** For each step: its offset in the grid, its metres along X and Z, and its length. */
  readonly #steps = new Float64Array(4 * steps.length);

  constructor(
    context: Context<Component>,
    readonly bed: FuelBed,
    readonly grid: BurnGrid,
  ) {
    this.now = Math.fround(context.time - grid.epoch);
    this.#waters = watersOf(context);
    this.#caster = new Caster(solidsOf(context), ({ id, body }) => id !== bed.id && !body);
    this.#wind = vec3.scale(airOf(context).wind, windPush);
    const [width, depth] = [bed.cell[0] * Math.sign(bed.pose.scale[0]), bed.cell[1] * Math.sign(bed.pose.scale[2])];
    for (let index = 0; index < steps.length; index++) {
      const [x, z] = [steps[index][0] * width, steps[index][1] * depth];
      this.#steps.set([steps[index][1] * grid.stride + 2 * steps[index][0], x, z, Math.sqrt(x * x + z * z)], 4 * index);
    }
  }

  /** Lights the cells that the front has reached. */
  advance(): void {
    const { grid, now } = this;
    const look = (column: number, row: number, caught: number, due: number): void => {
      if (!caught && due <= now) this.#look(column, row);
    };
    for (let tile = 0; tile < grid.nextLook.length; tile++) if (grid.nextLook[tile] <= now) grid.sweep(tile, look);
  }

  ignite(column: number, row: number, time = this.now): void {
    const { grid } = this;
    grid.set(column, row, time, time + this.bed.settings.fuel);
    for (let z = Math.max(row - 1, 0); z <= row + 1 && z < grid.rows; z++)
      for (let x = Math.max(column - 1, 0); x <= column + 1 && x < grid.columns; x++)
        if (!grid.times[grid.indexOf(x, z)]) grid.set(x, z, 0, this.now);
  }

  /** Whether fire can pass in a straight line between two points on the ground. */
  isOpen(from: vec3.Vec3, to: vec3.Vec3): boolean {
    const span = vec3.subtract(to, from);
    const length = vec3.length(span);
    if (this.#waters.mayWet(to[0], to[2], length)) {
      const count = Math.min(Math.ceil(length / waterSpacing), 32) || 1;
      for (let index = count; index > 0; index--)
        if (this.#waters.around(vec3.addScaled(from, span, index / count))) return false;
    }
    this.#caster.ray.aim([to[0], to[1] + creepHeight, to[2]], length ? vec3.scale(span, -1) : [0, 1e-6, 0], 1);
    return !this.#caster.cast();
  }

  /** The tiles that may be in flames. */
  burningTiles(): number[] {
    const { lastFlame } = this.grid;
    const tiles: number[] = [];
    for (let tile = 0; tile < lastFlame.length; tile++) if (lastFlame[tile] > this.now) tiles.push(tile);
    return tiles;
  }

  /** A box in the world round a tile. The ground between the nine points that it is made from may stray by a little. */
  boundsOf(tile: number, margin: number): number[] {
    const [left, top] = this.grid.cornerOf(tile);
    const points = Array.from({ length: 9 }, (_, index) =>
      this.bed.pointAt(left + ((index % 3) * burnTileSide) / 2, top + (Math.floor(index / 3) * burnTileSide) / 2),
    );
    return sweptBounds(boundsAround(points), [0, 0, 0], margin + 2 * this.bed.cell[0]);
  }

  /** Puts out a tile's cells that are under water, or all of them, and gives the place of one. */
  douse(tile: number, all: boolean): vec3.Vec3 | undefined {
    const { bed, grid, now } = this;
    const [left, top] = grid.cornerOf(tile);
    const [x, , z] = bed.pointAt(left + burnTileSide / 2, top + burnTileSide / 2);
    if (!all && !this.#waters.mayWet(x, z, burnTileSide * Math.max(...bed.cell))) return undefined;
    let place: vec3.Vec3 | undefined;
    grid.sweep(tile, (column, row, caught, second) => {
      if (!caught && all) grid.set(column, row, 0, 0);
      if (!caught || second <= now) return;
      const point = bed.pointAt(column, row);
      if (!all && !this.#waters.around(point)) return;
      grid.set(column, row, caught, -now);
      place ??= point;
    });
    return place;
  }

  /** What wind and slope add to the speed at the bed's last point, along its own X and Z. */
  #push(): vec3.Vec3 {
    const { pose, incline } = this.bed;
    const [x, y, z] = normalToWorld(pose, [-incline.slopeX, 1, -incline.slopeZ]);
    const run = Math.sqrt(x * x + z * z);
    const rise = run / Math.max(Math.abs(y), run);
    const uphill = run ? (-slopePush * rise * rise) / run : 0;
    const push = quat.rotate(quat.conjugate(pose.rotation), vec3.addScaled(this.#wind, [x, 0, z], uphill));
    push[1] = 0;
    return vec3.scale(push, Math.min(mostPush / vec3.length(push), 1));
  }

  /** Lights a cell if fire has got there, or else notes when it may have. */
  #look(column: number, row: number): void {
    const { bed, grid, now } = this;
    const { times } = grid;
    const table = this.#steps;
    const at = grid.indexOf(column, row);
    const point = bed.pointAt(column, row);
    const push = this.#push();
    const strength = vec3.length(push);
    const { resistance } = bed.settings;
    const perMetre = (resistance * (2 + strength)) / (2 + 2 * strength);
    const [saved, savedZ] = [(push[0] * perMetre) / (2 + strength), (push[2] * perMetre) / (2 + strength)];
    // Each turn takes the next quickest step, until one is open.
    for (let after = -Infinity; ; ) {
      let [arrival, best] = [Infinity, 0];
      for (let step = 0; step < table.length; step += 4) {
        const from = at - table[step];
        const caught = times[from];
        // A cell that was put out lights nothing, and nor does one that the front left long ago.
        if (!caught || times[from + 1] < 0 || now - caught > table[step + 3] * resistance + 2 * longestWait) continue;
        // The last term tells equal steps apart.
        const time =
          caught + perMetre * table[step + 3] - saved * table[step + 1] - savedZ * table[step + 2] + step * 1e-9;
        if (time > after && time < arrival) [arrival, best] = [time, step / 4];
      }
      if (arrival > now) {
        grid.set(column, row, 0, arrival < Infinity ? Math.min(arrival, now + longestWait) : 0);
        return;
      }
      if (this.isOpen(bed.pointAt(column - steps[best][0], row - steps[best][1]), point)) {
        this.ignite(column, row, Math.max(arrival, now - mostBackdating));
        return;
      }
      if (after === -Infinity && !this.isOpen(point, point)) {
        grid.set(column, row, 0, 0);
        return;
      }
      after = arrival;
    }
  }
}
