import { areaAround, eachCell } from '../../../components/flow/frame.ts';
import { wallHeight } from '../../../components/flow/planes.ts';
import { flushed } from '../../../engine/formulas/formula.ts';
import { clamp } from '../../../engine/math/index.ts';
import { accelerate } from '../grid/accelerate.ts';
import type { FlowGrid } from '../grid/grid.ts';

/** Water that lands on a grid in one tick. Its place and its velocity are on the grid. */
export interface Plunge {
  readonly place: readonly number[];
  readonly velocity: readonly number[];
  /** The height of the surface that it lands on. */
  readonly level: number;
  readonly volume: number;
  /** Metres that it has fallen, and its downward speed in m/s. */
  readonly fall: number;
  readonly speed: number;
}

/** It is spread over a radius of this share of its fall, but of no fewer and no more than these many cells. */
const spreading = 0.06;
export const plungeRadii = { least: 1.2, most: 3 };
/** The air that it drags down boils up over this many times that radius. */
export const boilReach = 2.5;

/** The foam that a metre of water makes for each m/s of its speed, at a `foaming` of 1. */
const aeration = 3;

/** Adds falling water to the cells around its place, with its momentum and the air that it drags down. */
export function plunge(grid: FlowGrid, { place, velocity, level, volume, fall, speed }: Plunge, foaming: number): void {
  const { frame, carry } = grid;
  const [cellX, cellZ] = frame.cellSize;
  const cell = Math.max(cellX, cellZ);
  const radius = clamp(spreading * fall, plungeRadii.least * cell, plungeRadii.most * cell);
  const window = grid.editWindow(areaAround(frame, place, boilReach * radius));
  const { bed, depth, foam } = window.planes;
  const weightOf = (row: number, column: number, reach = radius): number => {
    const x = ((column + 0.5) * cellX - place[0]) / reach;
    const z = ((row + 0.5) * cellZ - place[1]) / reach;
    const isReached = bed[window.index(row, column)] <= Math.min(level + cell, wallHeight - 1);
    return isReached ? Math.max(1 - x * x - z * z, 0) : 0;
  };
  let total = 0;
  eachCell(window.area, (row, column) => {
    total += weightOf(row, column);
  });
  eachCell(window.area, (row, column) => {
    const gain = (volume * weightOf(row, column)) / (total * cellX * cellZ);
    const at = window.index(row, column);
    const air =
      (aeration * foaming * volume * speed * weightOf(row, column, boilReach * radius)) / (Math.PI * radius * radius);
    if (depth[at] + gain > 0) foam[at] = flushed(foam[at] + (1 - foam[at]) * Math.min(air, 1));
    if (!(gain > 0)) return;
    const before = depth[at];
    grid.depth.set(row, column, flushed(before + gain));
    carry.set(row, column, flushed(carry.get(row, column) + (before + gain - depth[at])));
    const share = gain / (before + gain);
    const { velocityX, velocityZ } = window.planes;
    const slipX = velocity[0] - (velocityX[at] + velocityX[at + 1]) / 2;
    const slipZ = velocity[1] - (velocityZ[at] + velocityZ[at + window.pitch]) / 2;
    accelerate(window, at, share * slipX, share * slipZ);
  });
}
