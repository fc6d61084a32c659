import { type Flammable, flammable } from '../../components/flammable.ts';
import { shape, terrainGrid } from '../../components/shape/shape.ts';
import { Incline, type Terrain, terrainOf, terrainTriangle } from '../../components/shape/terrain.ts';
import { type Pose, pointToLocal, pointToWorld, worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { type Bounds, boundsAround, cornersOf } from '../../engine/geometry/bounds.ts';
import { clamp, type vec3 } from '../../engine/math/index.ts';

/** A ground that would have more cells along a side has larger ones. */
const mostCells = 2048;

/** The first column and row of some cells, and the last. */
export type CellRange = [number, number, number, number];

/** A flammable terrain or plane, and where its cells are. */
export class FuelBed {
  readonly columns: number;
  readonly rows: number;
  /** The metres across a cell, along its X and its Z. */
  readonly cell: vec3.Vec2;
  /** The ground at the last `pointAt`, in its own frame. */
  readonly incline = new Incline();

  constructor(
    readonly id: number,
    readonly settings: Flammable,
    readonly pose: Pose,
    readonly size: vec3.Vec2,
    readonly terrain: Terrain | undefined,
  ) {
    const [width, depth] = size;
    const side = Math.max(settings.cellSize, width / mostCells, depth / mostCells);
    this.columns = Math.max(Math.round(width / side), 1);
    this.rows = Math.max(Math.round(depth / side), 1);
    this.cell = [Math.abs(width * pose.scale[0]) / this.columns, Math.abs(depth * pose.scale[2]) / this.rows];
  }

  /** The middle of a cell, in the world. */
  pointAt(column: number, row: number): vec3.Vec3 {
    const { incline, size, terrain } = this;
    incline.x = clamp((column + 0.5) / this.columns - 0.5, -0.5, 0.5) * size[0];
    incline.z = clamp((row + 0.5) / this.rows - 0.5, -0.5, 0.5) * size[1];
    if (terrain) terrainTriangle(terrain, incline);
    return pointToWorld(this.pose, [incline.x, incline.height, incline.z]);
  }

  /** The cells that are over or under a box in the world. The range is empty if there are none. */
  cellsWithin(box: Bounds): CellRange {
    const { columns, rows, size } = this;
    const local = boundsAround(cornersOf(box).map((corner) => pointToLocal(this.pose, corner)));
    const column = (x: number): number => Math.floor((x / size[0] + 0.5) * columns);
    const row = (z: number): number => Math.floor((z / size[1] + 0.5) * rows);
    return [
      Math.max(column(local[0]), 0),
      Math.max(row(local[2]), 0),
      Math.min(column(local[3]), columns - 1),
      Math.min(row(local[5]), rows - 1),
    ];
  }
}

/** `undefined` unless the entity is a flammable terrain or plane. */
export function fuelBedOf(reader: Reader<Component>, id: number): FuelBed | undefined {
  const [settings, solid] = [reader.view(id, flammable), reader.view(id, shape)];
  if (!settings || !solid || !(solid.kind === 'plane' || terrainGrid(solid))) return undefined;
  return new FuelBed(id, settings, worldPose(reader, id), solid.size, terrainOf(reader, id));
}
