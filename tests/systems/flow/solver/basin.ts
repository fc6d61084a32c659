import { sides } from '../../../../components/flow/edge-scheme.ts';
import { eachCell, edgeArea } from '../../../../components/flow/frame.ts';
import { shareInflow } from '../../../../systems/flow/boundaries.ts';
import { FlowSolver } from '../../../../systems/flow/solver/solver.ts';

export const g = 9.81;
const none = (_x: number, _z: number) => 0;

/** A solver with no world. Places are metres from the grid's corner, and an inflow is in m³/s. */
export function basin({
  length,
  columns,
  rows = 1,
  width = (length / columns) * rows,
  bed = none,
  level = none,
  velocityX = none,
  velocityZ = none,
  roughness = 0,
  edges = {},
  sources = [],
  brinks = [],
  tickRate = 60,
}) {
  const [dx, dz] = [length / columns, width / rows];
  const solver = new FlowSolver({ columns, rows, cellSize: [dx, dz] });
  const { planes, layout } = solver;
  const all = [0, 0, rows, columns] as const;
  const centre = (row, column) => [(column + 0.5) * dx, (row + 0.5) * dz] as const;
  eachCell(all, (row, column) => {
    const index = layout.index(row, column);
    const [x, z] = centre(row, column);
    planes.ground[index] = planes.bed[index] = bed(x, z);
    planes.depth[index] = Math.max(level(x, z) - planes.bed[index], 0);
    if (!planes.depth[index]) return;
    if (planes.depth[index - 1]) planes.velocityX[index] = velocityX(x - dx / 2, z);
    if (planes.depth[index - layout.pitch]) planes.velocityZ[index] = velocityZ(x, z - dz / 2);
  });
  const kindOf = (rule = 'closed') => (typeof rule === 'string' ? rule : Object.keys(rule)[0]);
  const kinds = Object.fromEntries(sides.map((side) => [side, kindOf(edges[side])]));
  const conditions = { gravity: g, manningRoughness: roughness, foaming: 3, edges: kinds };
  const boundaryOf = (side) => {
    const cells = [];
    eachCell(edgeArea(layout.size, side), (row, column) => cells.push([row, column]));
    if (kinds[side] !== 'inflow')
      return { supply: cells.map((cell) => edges[side]?.level ?? level(...centre(...cell))) };
    const [beds, depths] = [planes.bed, planes.depth].map((plane) => cells.map((cell) => plane[layout.index(...cell)]));
    return { supply: shareInflow({ beds, depths, width: side.endsWith('X') ? dz : dx }, edges[side].inflow, g) };
  };
  const boundaries = Object.fromEntries(sides.map((side) => [side, boundaryOf(side)]));
  const tickOf = (seconds) => {
    for (const side of sides) if (kinds[side] === 'inflow') boundaries[side] = boundaryOf(side);
    return { seconds, time: 0, conditions, supply: { sources, brinks, edges: { ...boundaries } } };
  };
  solver.setSupply(tickOf(0));
  return {
    solver,
    conditions,
    tickOf,
    run(seconds, afterTick = () => {}) {
      const ticks = Math.max(Math.round(seconds * tickRate), 1);
      for (let tick = 0; tick < ticks; tick++) {
        solver.finishTick(tickOf(seconds / ticks));
        afterTick();
      }
      return this;
    },
    cells() {
      const cells = [];
      eachCell(all, (row, column) => {
        const index = layout.index(row, column);
        const [x, z] = centre(row, column);
        const u = (planes.velocityX[index] + planes.velocityX[index + 1]) / 2;
        const v = (planes.velocityZ[index] + planes.velocityZ[index + layout.pitch]) / 2;
        cells.push({ x, z, bed: planes.bed[index], depth: planes.depth[index], u, v });
      });
      return cells;
    },
    /** The fastest of any face, in m/s. */
    fastest: () =>
      Math.max(
        ...[planes.velocityX, planes.velocityZ].map((plane) => plane.reduce((a, b) => Math.max(a, Math.abs(b)))),
      ),
    volume: () => (planes.depth.reduce((a, b) => a + b) + planes.carry.reduce((a, b) => a + b)) * dx * dz,
  };
}
