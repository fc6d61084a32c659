import { sides } from '../../components/flow/edge-scheme.ts';
import { wholeArea } from '../../components/flow/frame.ts';
import { flushed, wallHeight } from '../../components/flow/planes.ts';
import type { Conditions } from '../../components/flow/substep.ts';
import { tileSide } from '../../engine/tiled-grid.ts';
import { flag } from '../../systems/flow/solver/blocks.ts';
import { FlowSolver, topOf } from '../../systems/flow/solver/solver.ts';
import { eachCell, setSources, supplyEdge } from '../../systems/flow/solver/supply.ts';
import { movingPlanes, takePatch } from '../cache/patch.ts';
import { DeviceGrid, type Workshop } from './device-grid.ts';

/** With its far faces, the grid is one tile. */
const side = tileSide - 1;
const ticks = 3;
const seconds = 0.05;
const conditions: Conditions = {
  gravity: 9.81,
  manningRoughness: 0.03,
  foaming: 3,
  edges: { minX: 'inflow', maxX: 'open', minZ: 'level', maxZ: 'open' },
};

/** A dam break over hills and a step, round a pier, with a spring, a drain and a floating thing: it takes every stage. */
function createTrial(): FlowSolver {
  const solver = new FlowSolver({ columns: side, rows: side, cellSize: [0.23, 0.19] });
  const { ground, bed, depth, displaced } = solver.planes;
  eachCell(solver, wholeArea(solver.size), (index, row, column) => {
    const hills = 0.3 * Math.sin(0.4 * column) * Math.cos(0.3 * row) - 0.01 * column + (column % 9 === 8 ? 0.4 : 0);
    ground[index] = bed[index] = Math.hypot(row - 12, column - 14) < 2 ? wallHeight : flushed(hills);
    depth[index] = flushed(Math.max((column < 12 ? 1.5 : row < 16 ? 0.1 : -9) - bed[index], 0));
  });
  displaced[solver.index(3, 3)] = 0.3;
  for (const edge of sides) supplyEdge(solver, edge, () => 0.2);
  setSources(solver, [
    { position: [5, 4], radius: 0.4, flowRate: 0.1, velocity: [1, 0.5] },
    { position: [1, 2], radius: 0.6, flowRate: -3, velocity: [0, 0] },
  ]);
  solver.markBorders(conditions);
  return solver;
}

/** Steps one small flood on the device and on the CPU, and says how the two differ, if they do in any bit. */
export async function findFault(workshop: Workshop): Promise<string | undefined> {
  const [solver, untouched] = [createTrial(), createTrial()];
  const grid = new DeviceGrid(workshop, untouched);
  try {
    grid.load();
    for (let tick = 1; tick <= ticks; tick++) {
      const time = tick * seconds;
      const patch = takePatch(untouched, []);
      const outcome = await grid.step({ seconds, time, conditions, patch }, { kind: 'tiles', list: [0] });
      untouched.blocks.clear(flag.stirred | flag.reshaped);
      solver.beginTick();
      const [substeps, top] = [solver.advance(seconds, conditions), solver.stain(time)];
      const { cargo } = grid;
      if (!outcome || !cargo) return 'it gave no result';
      const plane = movingPlanes.find((name, index) => {
        const expected = solver.readTile(name, 0, undefined) ?? new Float32Array(tileSide * tileSide);
        return expected.some((value, cell) => !Object.is(value, cargo[index * expected.length + cell]));
      });
      if (plane) return `its ${plane} differs from the CPU's`;
      if (outcome.substeps !== substeps || topOf(outcome.highest) !== top) return "its substeps differ from the CPU's";
    }
    return undefined;
  } finally {
    grid.dispose();
  }
}
