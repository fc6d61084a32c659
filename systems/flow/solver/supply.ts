import type { Side } from '../../../components/flow/edge-scheme.ts';
import { type Area, areaAround } from '../../../components/flow/frame.ts';
import { flushed, wallHeight } from '../../../components/flow/planes.ts';
import { flag } from './blocks.ts';
import { edgeArea, type FlowSolver } from './solver.ts';

/** A source in the grid's own frame, in metres from the corner of its first cell. */
export interface Disc {
  readonly position: readonly [number, number];
  readonly radius: number;
  readonly flowRate: number;
  readonly velocity: readonly [number, number];
}

export function eachCell(
  solver: FlowSolver,
  area: Area,
  visit: (index: number, row: number, column: number) => void,
): void {
  for (let row = area[0]; row < area[2]; row++)
    for (let column = area[1]; column < area[3]; column++) visit(solver.index(row, column), row, column);
}

function discCells(solver: FlowSolver, { position: [x, z], radius }: Disc): { area: Area; cells: number[] } {
  const { columns, rows, cellSize } = solver.size;
  const area = areaAround(solver.size, [x, z], radius);
  const cells: number[] = [];
  eachCell(solver, area, (index, row, column) => {
    const [awayX, awayZ] = [(column + 0.5) * cellSize[0] - x, (row + 0.5) * cellSize[1] - z];
    if (awayX * awayX + awayZ * awayZ <= radius * radius) cells.push(index);
  });
  if (cells.length || x < 0 || z < 0 || x > columns * cellSize[0] || z > rows * cellSize[1]) return { area, cells };
  const [row, column] = [
    Math.min(Math.floor(z / cellSize[1]), rows - 1),
    Math.min(Math.floor(x / cellSize[0]), columns - 1),
  ];
  return { area: [row, column, row + 1, column + 1], cells: [solver.index(row, column)] };
}

/** Replaces the sources. Each shares its flow equally among the cells whose centres it holds, or gives it to the one under it. */
export function setSources(solver: FlowSolver, discs: readonly Disc[]): void {
  const { supply, drain, thrustX, thrustZ } = solver.planes;
  const { cellSize } = solver.size;
  const placed = discs.map((disc) => ({ disc, ...discCells(solver, disc) })).filter(({ cells }) => cells.length);
  const areas = placed.map(({ area }) => area);
  for (const area of [...solver.sourceAreas, ...areas]) {
    eachCell(solver, area, (index) => {
      supply[index] = drain[index] = thrustX[index] = thrustZ[index] = 0;
    });
    solver.wrote(area, ['supply', 'drain', 'thrustX', 'thrustZ']);
  }
  solver.sourceAreas = areas;
  solver.blocks.clear(flag.poured);
  for (const { disc, area, cells } of placed) {
    const rate = disc.flowRate / (cells.length * cellSize[0] * cellSize[1]);
    solver.blocks.mark(area, 1, flag.poured);
    for (const cell of cells) {
      if (rate < 0) drain[cell] += flushed(-rate);
      else {
        supply[cell] += flushed(rate);
        thrustX[cell] = flushed(thrustX[cell] + rate * disc.velocity[0]);
        thrustZ[cell] = flushed(thrustZ[cell] + rate * disc.velocity[1]);
      }
    }
  }
}

/** Gives each cell of an edge a value that its rule needs; `edge` in the scheme says which. */
export function supplyEdge(
  solver: FlowSolver,
  side: Side,
  value: (index: number, row: number, column: number) => number,
  plane: 'supply' | 'drain' = 'supply',
): void {
  const [down, across] = { minX: [0, -1], maxX: [0, 1], minZ: [-1, 0], maxZ: [1, 0] }[side];
  const area = edgeArea(solver.size, side);
  eachCell(solver, area, (index, row, column) => {
    solver.planes[plane][index + down * solver.pitch + across] = flushed(value(index, row, column));
  });
  solver.mirror?.wrote([area[0] + down, area[1] + across, area[2] + down, area[3] + across], [plane]);
}

/**
 * Shares an inflow along an edge as a weir would, by the depth to the power 3/2. The depth is taken under the mean level
 * of the water there, or under the lowest level that could pass the inflow if that is higher.
 */
export function shareInflow(solver: FlowSolver, side: Side, flowRate: number, gravity: number): void {
  const { bed, depth } = solver.planes;
  const width = solver.size.cellSize[side.endsWith('X') ? 1 : 0];
  const open: number[] = [];
  eachCell(solver, edgeArea(solver.size, side), (index) => bed[index] < wallHeight && open.push(index));
  const sum = (term: (index: number) => number): number => open.reduce((total, index) => total + term(index), 0);
  const weight = (level: number, index: number): number =>
    level > bed[index] ? (level - bed[index]) * Math.sqrt(level - bed[index]) : 0;
  const total = (level: number): number => width * sum((index) => weight(level, index));
  const water = sum((index) => depth[index]);
  let level = water > 0 ? sum((index) => depth[index] * (bed[index] + depth[index])) / water : -wallHeight;
  const passes = (tried: number): boolean => total(tried) > flowRate / Math.sqrt(Math.max(gravity, 0.01));
  if (!passes(level)) {
    let low = level;
    level = wallHeight;
    while (level - low > 1e-5)
      if (passes((low + level) / 2)) level = (low + level) / 2;
      else low = (low + level) / 2;
  }
  const share = flowRate / total(level);
  supplyEdge(solver, side, (index) => (bed[index] < wallHeight ? share * weight(level, index) : 0));
}
