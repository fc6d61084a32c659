import type { vec3 } from '../../engine/math/index.ts';
import type { Side } from './edge-scheme.ts';
import { cellsAlong, mostCells } from './flow.ts';

export interface GridSize {
  /** Spans run along the body's own X, and rows along its Z. */
  readonly columns: number;
  readonly rows: number;
  /** Metres along those two. */
  readonly cellSize: readonly [number, number];
}

/** Where a grid lies. A place on it is in metres from the corner of its first cell, and a height is from `center`. */
export interface GridFrame extends GridSize {
  readonly center: vec3.ReadonlyVec3;
  /** Its X axis as a unit `[x, z]` in the world. Its Z axis is then `[−z, x]`. */
  readonly axis: readonly [number, number];
}

/** Cells from the first row and column up to, but not including, the second. */
export type Area = readonly [firstRow: number, firstColumn: number, endRow: number, endColumn: number];

/** A parent's scale can stretch a rectangle past the limit that `flow` checks; its cells then grow. */
export function frameOf(
  { center, axis, halfExtents }: Pick<GridFrame, 'center' | 'axis'> & { readonly halfExtents: vec3.Vec2 },
  cellSize: number,
): GridFrame {
  const [columns, rows] = halfExtents.map((half) => Math.min(cellsAlong(half, cellSize), mostCells));
  return { columns, rows, cellSize: [(2 * halfExtents[0]) / columns, (2 * halfExtents[1]) / rows], center, axis };
}

/** Turns a level vector in the world into the grid's own axes. */
export const vectorToGrid = ({ axis }: GridFrame, x: number, z: number): vec3.Vec2 => [
  x * axis[0] + z * axis[1],
  z * axis[0] - x * axis[1],
];

export const vectorToWorld = ({ axis }: GridFrame, x: number, z: number): vec3.Vec2 => [
  x * axis[0] - z * axis[1],
  x * axis[1] + z * axis[0],
];

export function placeOnGrid(frame: GridFrame, x: number, z: number): vec3.Vec2 {
  const { center, columns, rows, cellSize } = frame;
  const place = vectorToGrid(frame, x - center[0], z - center[2]);
  place[0] += (columns * cellSize[0]) / 2;
  place[1] += (rows * cellSize[1]) / 2;
  return place;
}

/** The world's `[x, z]` at the middle of a cell. */
export function cellInWorld(frame: GridFrame, row: number, column: number): vec3.Vec2 {
  const { center, columns, rows, cellSize } = frame;
  const place = vectorToWorld(frame, (column + (1 - columns) / 2) * cellSize[0], (row + (1 - rows) / 2) * cellSize[1]);
  place[0] += center[0];
  place[1] += center[2];
  return place;
}

/**
 * The box in the world round the middles of an area's cells, from its least corner to its greatest. It has no top or
 * bottom.
 */
export function boundsOfArea(frame: GridFrame, area: Area): number[] {
  const corners = [area[0], area[2] - 1].flatMap((row) =>
    [area[1], area[3] - 1].map((column) => cellInWorld(frame, row, column)),
  );
  const [xs, zs] = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
  return [Math.min(...xs), -Infinity, Math.min(...zs), Math.max(...xs), Infinity, Math.max(...zs)];
}

/** A row or a column, held within the grid. It is a small integer, which keeps the loops over an area quick. */
const within = (line: number, count: number): number => Math.min(Math.max(line, 0), count) | 0;

/** The cells whose middles are within a reach along each axis of a place. */
export function areaAround(size: GridSize, place: readonly number[], reachX: number, reachZ = reachX): Area {
  const { columns, rows, cellSize } = size;
  const x = place[0];
  const z = place[1];
  return [
    within(Math.ceil((z - reachZ) / cellSize[1] - 0.5), rows),
    within(Math.ceil((x - reachX) / cellSize[0] - 0.5), columns),
    within(Math.floor((z + reachZ) / cellSize[1] + 0.5), rows),
    within(Math.floor((x + reachX) / cellSize[0] + 0.5), columns),
  ];
}

/** The cells under a box in the world, and one more all round. */
export function areaUnder(frame: GridFrame, minX: number, minZ: number, maxX: number, maxZ: number): Area {
  const halfX = (maxX - minX) / 2;
  const halfZ = (maxZ - minZ) / 2;
  const along = Math.abs(frame.axis[0]);
  const across = Math.abs(frame.axis[1]);
  return areaAround(
    frame,
    placeOnGrid(frame, minX + halfX, minZ + halfZ),
    halfX * along + halfZ * across + frame.cellSize[0],
    halfZ * along + halfX * across + frame.cellSize[1],
  );
}

export const wholeArea = ({ rows, columns }: GridSize): Area => [0, 0, rows, columns];
export const areaOfCell = (row: number, column: number): Area => [row, column, row + 1, column + 1];
export const isEmpty = (area: Area): boolean => area[0] >= area[2] || area[1] >= area[3];

/** An area with some more cells all round. It may reach past the grid. */
export const grown = (area: Area, cells: number): Area => [
  area[0] - cells,
  area[1] - cells,
  area[2] + cells,
  area[3] + cells,
];

/** The cells just inside an edge. */
export function edgeArea({ rows, columns }: GridSize, side: Side): Area {
  return [
    side === 'maxZ' ? rows - 1 : 0,
    side === 'maxX' ? columns - 1 : 0,
    side === 'minZ' ? 1 : rows,
    side === 'minX' ? 1 : columns,
  ];
}

/** Visits the cells of an area, row by row. */
export function eachCell(area: Area, visit: (row: number, column: number) => void): void {
  for (let row = area[0]; row < area[2]; row++)
    for (let column = area[1]; column < area[3]; column++) visit(row, column);
}

export const cellCount = (area: Area): number => (area[2] - area[0]) * (area[3] - area[1]);

export const overlap = (a: Area, b: Area): Area => [
  Math.max(a[0], b[0]),
  Math.max(a[1], b[1]),
  Math.min(a[2], b[2]),
  Math.min(a[3], b[3]),
];

/** The cells whose middles a disc holds, or else the one under it. */
export function cellsOfDisc(
  size: GridSize,
  { position: [x, z], radius }: { readonly position: readonly [number, number]; readonly radius: number },
): { area: Area; cells: [number, number][] } {
  const { columns, rows, cellSize } = size;
  const area = areaAround(size, [x, z], radius);
  const cells: [number, number][] = [];
  eachCell(area, (row, column) => {
    const [awayX, awayZ] = [(column + 0.5) * cellSize[0] - x, (row + 0.5) * cellSize[1] - z];
    if (awayX * awayX + awayZ * awayZ <= radius * radius) cells.push([row, column]);
  });
  if (cells.length || x < 0 || z < 0 || x > columns * cellSize[0] || z > rows * cellSize[1]) return { area, cells };
  const row = Math.min(Math.floor(z / cellSize[1]), rows - 1);
  const column = Math.min(Math.floor(x / cellSize[0]), columns - 1);
  return { area: [row, column, row + 1, column + 1], cells: [[row, column]] };
}
