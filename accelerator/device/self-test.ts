import { sides } from '../../components/flow/edge-scheme.ts';
import { eachCell, wholeArea } from '../../components/flow/frame.ts';
import { steppedPlanes, wallHeight } from '../../components/flow/planes.ts';
import { flushed } from '../../engine/formulas/formula.ts';
import { tileSide } from '../../engine/tiled-grid.ts';
import { flag } from '../../systems/flow/solver/blocks.ts';
import { tileCells } from '../../systems/flow/solver/layout.ts';
import { FlowSolver, type FlowTick } from '../../systems/flow/solver/solver.ts';
import { takePatch } from '../cache/patch.ts';
import { TileReadback } from '../cache/readbacks.ts';
import { DeviceGrid, type SharedDevice } from './device-grid.ts';

/** With its far faces, the grid is one tile. */
const side = tileSide - 1;
const ticks = 3;

/** It has every kind of edge, a spring, a drain and brinks, so it takes every stage. */
const trialTick: Omit<FlowTick, 'time'> = {
  seconds: 0.05,
  conditions: {
    gravity: 9.81,
    manningRoughness: 0.03,
    foaming: 3,
    edges: { minX: 'inflow', maxX: 'open', minZ: 'level', maxZ: 'open' },
  },
  supply: {
    sources: [
      { position: [5, 4], radius: 0.4, flowRate: 0.1, velocity: [1, 0.5] },
      { position: [1, 2], radius: 0.6, flowRate: -3, velocity: [0, 0] },
    ],
    brinks: [3, 4, 5].map((row) => ({ row, column: 8, kind: 'cliff' })),
    edges: Object.fromEntries(sides.map((edge) => [edge, { supply: new Array(side).fill(0.2) }])),
  },
};

/** A dam break over hills and a step, round a pier, with a floating thing. */
function createTrial(): FlowSolver {
  const solver = new FlowSolver({ columns: side, rows: side, cellSize: [0.23, 0.19] });
  const { layout } = solver;
  const { ground, bed, depth, displaced } = solver.planes;
  eachCell(wholeArea(layout.size), (row, column) => {
    const index = layout.index(row, column);
    const hills = 0.3 * Math.sin(0.4 * column) * Math.cos(0.3 * row) - 0.01 * column + (column % 9 === 8 ? 0.4 : 0);
    ground[index] = bed[index] = Math.hypot(row - 12, column - 14) < 2 ? wallHeight : flushed(hills);
    depth[index] = flushed(Math.max((column < 12 ? 1.5 : row < 16 ? 0.1 : -9) - bed[index], 0));
  });
  displaced[layout.index(3, 3)] = 0.3;
  return solver;
}

function isSameTile(a: Float32Array | undefined, b: Float32Array | undefined): boolean {
  for (let cell = 0; cell < tileCells; cell++) if (!Object.is(a?.[cell] ?? 0, b?.[cell] ?? 0)) return false;
  return true;
}

/** Steps one small flood on the device and on the CPU, and says how the two differ, if they do in any bit. */
export async function findFault(shared: SharedDevice): Promise<string | undefined> {
  const [reference, solver] = [createTrial(), createTrial()];
  const baseline = solver.tiles.capture();
  const grid = new DeviceGrid(shared, solver);
  try {
    grid.upload();
    for (let count = 1; count <= ticks; count++) {
      const tick = { ...trialTick, time: count * trialTick.seconds };
      const result = await grid.step(tick, takePatch(solver, solver.setSupply(tick)), 'tiles');
      if (!result) return 'it gave no result';
      solver.blocks.clear(flag.edited | flag.bedChanged);
      reference.beginTick();
      const { substeps, top } = reference.finishTick(tick);
      const [expected, found] = [
        reference.tiles.capture(),
        new TileReadback(solver.layout, baseline, result.read).toTiles(),
      ];
      const plane = steppedPlanes.find((name) => !isSameTile(expected[name][0], found[name]?.[0]));
      if (plane) return `its ${plane} differs from the CPU's`;
      if (result.substeps !== substeps || result.top !== top) return "its substeps differ from the CPU's";
    }
    return undefined;
  } finally {
    grid.dispose();
  }
}
