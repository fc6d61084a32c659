import type { Brink } from '../../../components/flow/brinks.ts';
import { areaOfCell, cellInWorld, vectorToWorld } from '../../../components/flow/frame.ts';
import { cbrt, clamp } from '../../../engine/math/index.ts';
import { strand, strandStride } from '../../../queries/flow/falls.ts';
import type { FlowGrid } from '../grid/grid.ts';
import { neighbours, sheerDrop } from './cliffs.ts';

/** In m/s. */
const leastSpeed = 1e-6;

/** A strand starts this many cells from the middle of its brink, which is just past the face. */
const startOffset = 0.52;

/** The row of a strand for the `volume` that a brink spilled in the last `seconds`. */
export function launch(grid: FlowGrid, brink: Brink, volume: number, seconds: number, gravity: number): number[] {
  const { frame } = grid;
  const { row, column, kind } = brink;
  const window = grid.window(areaOfCell(row, column));
  const { velocityX, velocityZ, depth, bed } = window.planes;
  const cell = window.index(row, column);
  const faces = [velocityX[cell], velocityX[cell + 1], velocityZ[cell], velocityZ[cell + window.pitch]];
  const isOutside = [column === 0, column === frame.columns - 1, row === 0, row === frame.rows - 1];
  const outward = (side: number): number => (side % 2 ? 1 : -1);
  const spilling = [0, 1, 2, 3].filter((side) =>
    kind === 'edge' ? isOutside[side] : sheerDrop(grid, row, column, neighbours[side][0], neighbours[side][1]) > 0,
  );
  const main = spilling.reduce((a, b) => (faces[b] * outward(b) > faces[a] * outward(a) ? b : a), spilling[0] ?? 0);
  const width = frame.cellSize[1 - (main >> 1)];
  const critical = cbrt((gravity * volume) / (seconds * width * Math.max(spilling.length, 1)));
  const velocity = [(faces[0] + faces[1]) / 2, (faces[2] + faces[3]) / 2];
  // On a steep slope the sheer face's own velocity has gained from the drop, so the face behind it sets the limit.
  for (const side of spilling) {
    const sign = outward(side);
    const approach = Math.max(sign * faces[side ^ 1], critical, leastSpeed);
    // As the pressure in it is released, its momentum gains g × depth / (2 × speed).
    const most = approach + (critical * critical * critical) / (2 * approach * approach);
    velocity[side >> 1] = sign * clamp(sign * velocity[side >> 1], side === main ? critical : -most, most);
  }
  const [down, across] = neighbours[main];
  const values = new Array<number>(strandStride).fill(0);
  [values[strand.x], values[strand.z]] = cellInWorld(frame, row + startOffset * down, column + startOffset * across);
  [values[strand.velocityX], values[strand.velocityZ]] = vectorToWorld(frame, velocity[0], velocity[1]);
  const thickness = Math.min(depth[cell], (critical * critical) / Math.max(gravity, 1e-6));
  values[strand.y] = frame.center[1] + bed[cell] + depth[cell] - thickness / 2;
  values[strand.volume] = volume;
  values[strand.headAge] = seconds;
  values[strand.width] = width;
  values[strand.brink] = row * frame.columns + column + 1;
  return values;
}
