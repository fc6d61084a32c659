import { flowDiagnostics, loadScene, type World } from 'reprise';
import { block, creek, valley, water } from '../systems/flow/scenes.ts';
import { basin } from '../systems/flow/solver/basin.ts';
import { createOracle } from '../systems/flow/solver/oracle.ts';
import type { Bench } from './bench.ts';
import { type Row, summary, timed } from './rows.ts';

const repeat = (count: number, sample: () => number): number[] => Array.from({ length: count }, sample);

function ticks(name: string, world: World, count: number, target: string): Row {
  const samples = repeat(count, () => timed(() => world.step()));
  const { wetCells, substeps } = flowDiagnostics(world, world.find('water') as number);
  return summary(name, samples, 'ms', `${target}; ${wetCells} wet cells, substeps: ${substeps}`);
}

/** The two take turns, so that both meet the same load on the machine. */
function speedUp(): Row {
  const level = (x: number, z: number): number => 1 + 0.1 * Math.exp(-((x - 4) ** 2 + (z - 5) ** 2));
  const { solver, conditions, tickOf } = basin({ length: 12, columns: 120, rows: 120, roughness: 0.03, level });
  const oracle = createOracle(solver, conditions);
  const ratios = repeat(
    120,
    () => timed(() => oracle.advance(1 / 60)) / timed(() => solver.finishTick(tickOf(1 / 60))),
  );
  return summary('flow: SIMD over scalar', ratios.slice(40), 'times', 'target at least 6');
}

/** 12 m square and 1 m deep, with a spring and four piers; and then with a box driven through it. */
async function pool(cells: number, target: number): Promise<Row[]> {
  const piers = [-3, 3].flatMap((x) => [-3, 3].map((z) => block([x, 0, z], [0.3, 3, 0.3])));
  const flow = { cellSize: 12 / cells, sources: [{ position: [-4, 0], velocity: [0.5, 0] }] };
  const world = await loadScene({ entities: [water([6, 6], flow), ...piers] });
  world.step(300);
  const row = ticks(`flow: pool of ${cells} × ${cells}, a tick`, world, 300, `target ${target} ms`);
  world.spawn(block([-5, 0, 0], [0.5, 1, 0.5], { type: 'kinematic', velocity: [0.5, 0, 0] }));
  world.step(600);
  const stirred = ticks(`flow: pool of ${cells} × ${cells} and a box, a tick`, world, 300, 'no target');
  world.dispose();
  return [row, stirred];
}

async function stream(): Promise<Row[]> {
  const world = await loadScene({ entities: creek().entities });
  world.step(1500);
  const earlier = world.checkpoint();
  const row = ticks('flow: creek of 475 × 150, a tick', world, 300, 'target 1.5 ms');
  const afterStep = (work: () => void): number[] =>
    repeat(100, () => {
      world.step();
      return timed(work);
    });
  const rows = [
    row,
    summary(
      'flow: creek, a snapshot',
      afterStep(() => world.snapshot()),
      'ms',
    ),
    summary(
      'flow: creek, a hash',
      afterStep(() => world.hash()),
      'ms',
    ),
    summary(
      'flow: creek, a restore',
      afterStep(() => world.restore(earlier)),
      'ms',
      'target 1 ms',
    ),
  ];
  world.dispose();
  return rows;
}

async function flood(): Promise<Row> {
  const world = await loadScene(valley(0.5));
  world.step(360);
  const row = ticks('flow: breached dam of 256 × 256, a tick', world, 600, '58 bodies');
  world.dispose();
  return row;
}

/** The `dam` demo, through the ten seconds after its breach. */
async function dam(bench: Bench): Promise<Row[]> {
  const world = await bench.loadDemo('dam', { record: false });
  world.step(100);
  const [steps, snapshots, hashes]: number[][] = [[], [], []];
  for (let tick = 0; tick < 600; tick++) {
    steps.push(timed(() => world.step()));
    snapshots.push(timed(() => world.snapshot()));
    hashes.push(timed(() => world.hash()));
  }
  world.dispose();
  return [
    summary('flow: dam demo, a tick', steps, 'ms', 'target 6 ms'),
    summary('flow: dam demo, a snapshot', snapshots, 'ms'),
    summary('flow: dam demo, a hash after that', hashes, 'ms'),
  ];
}

export async function benchFlow(bench: Bench): Promise<Row[]> {
  return [
    speedUp(),
    ...(await pool(120, 0.7)),
    ...(await pool(240, 2)),
    ...(await stream()),
    await flood(),
    ...(await dam(bench)),
  ];
}
