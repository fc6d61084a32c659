import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, parse } from 'node:path';
import {
  createWorld,
  type Entity,
  loadCheckpoint,
  loadScene,
  parseSceneText,
  type Scene,
  saveCheckpoint,
  type World,
} from 'reprise';
import { loadSceneFile, recordReplayFile } from 'reprise/node';
import seedrandom from 'seedrandom';
import { benchFort } from './fort.ts';
import { liveMemory, megabyte } from './heap.ts';
import { type Row, summary, timed, timedAsync } from './rows.ts';
import { scrub } from './scrubbing.ts';

const processorTime = (): number => (process.cpuUsage().user + process.cpuUsage().system) / 1000;

/**
 * Records a scene, while a second world runs the same ticks by turns with no recorder. Past the scene's duration, its shots and
 * charges come again, so that it never falls quiet.
 */
async function recordScene(scene: string, file: string, minutes: number | undefined): Promise<Row[]> {
  const { timeline = [] } = parseSceneText({ file: scene, text: readFileSync(scene, 'utf8') }) as Scene;
  const worlds = [await loadSceneFile(scene, { record: false }), await loadSceneFile(scene, { record: false })];
  const [recorded] = worlds;
  const ticksOf = (seconds: number): number => Math.round(seconds * recorded.tickRate);
  const repeated = timeline.flatMap((entry) =>
    'spawn' in entry && (entry.spawn.explosion || entry.spawn.projectile) && !entry.spawn.parent
      ? { tick: ticksOf(entry.time), entity: { ...entry.spawn, name: undefined } }
      : [],
  );
  const period = ticksOf(recorded.duration);
  const end = minutes ? ticksOf(minutes * 60) : period;
  const spent = [-processorTime(), 0];
  const recorder = recordReplayFile(recorded, file);
  spent[0] += processorTime();
  for (let turn = 1; recorded.tick < end; turn++) {
    // Whichever goes first also pays for compiling, so they take that in turns too.
    for (const index of [turn % 2, 1 - (turn % 2)]) {
      const world = worlds[index];
      spent[index] -= processorTime();
      while (world.tick < Math.min(15 * turn, end)) {
        world.step();
        for (const { tick, entity } of repeated)
          if (world.tick > period && world.tick % period === tick) world.spawn(entity);
      }
      if (world === recorded && world.tick === end) recorder.finish();
      spent[index] += processorTime();
    }
  }
  for (const world of worlds) world.dispose();
  const name = parse(scene).name;
  const ticks = `target 1.2; a tick takes ${(spent[1] / end).toFixed(1)} ms unrecorded`;
  return [
    summary(`${name}: recording over running, in CPU time`, [spent[0] / spent[1]], '×', ticks),
    summary(`${name}: the file of ${end} ticks`, [recorder.bytes / megabyte], 'MB', `${recorder.bytes} bytes`),
  ];
}

/** A minute with a charge every half second, and ten fires. */
async function effectsAlone(): Promise<Row> {
  const world = await createWorld({ physics: false });
  world.spawn({ air: { wind: [3, 0, 0] } });
  for (let index = 0; index < 10; index++) world.spawn({ transform: { position: [index * 4, 0, 9] }, fire: {} });
  for (let index = 0; index < 120; index++) {
    world.spawn({ transform: { position: [index, 0, 0] }, explosion: {} });
    world.step(30);
  }
  const random = seedrandom.alea('effects');
  const seeks = Array.from({ length: 400 }, () => timed(() => world.seek(Math.floor(random() * 3600))));
  return summary('A seek in a world of effects alone', seeks.slice(100), 'ms', 'target 2');
}

function pond(): Promise<World> {
  const crates = Array.from({ length: 100 }, (_, index): Entity => {
    const position = [(index % 10) * 2 - 9, 1.5, Math.floor(index / 10) * 2 - 9];
    return { transform: { position }, shape: { kind: 'box' }, body: { density: 500 } };
  });
  const water: Entity = {
    transform: { position: [0, 1, 0] },
    water: { preset: 'pool', shape: 'rectangle', halfExtents: [15, 15], depth: 1 },
    flow: { cellSize: 0.25, initial: { level: [[1.6, 1, 1]] } },
  };
  return loadScene({ entities: [{ shape: { kind: 'plane' } }, water, ...crates] });
}

/** On every tick one world gets an input 8 ticks late, and another restores and steps the same 8 ticks. */
async function rollback(): Promise<Row[]> {
  const [late, plain] = [await pond(), await pond()];
  const checkpoints = [plain.checkpoint()];
  const [ours, theirs]: number[][] = [[], []];
  while (late.tick < 240) {
    for (const world of [late, plain]) world.step();
    if (checkpoints.push(plain.checkpoint()) <= 8) continue;
    const past = checkpoints.shift() as (typeof checkpoints)[number];
    ours.push(timed(() => late.input('remote', late.tick, late.tick - 8)));
    theirs.push(timed(() => plain.restore(past)) + timed(() => plain.step(8)));
  }
  for (const world of [late, plain]) world.dispose();
  const ratios = ours.map((time, index) => time / theirs[index]).slice(30);
  return [
    summary('100 bodies and 120 × 120 flow, 8-tick rollback', ours.slice(30), 'ms'),
    summary('The same, over a restore and 8 plain ticks', ratios, '×', 'target 1.5'),
  ];
}

/** Named boxes, and one entity in ten a round in flight. */
async function costsAt(count: number): Promise<Record<string, number>> {
  const entities = Array.from({ length: count }, (_, index): Entity => {
    const position = [(index % 300) * 3, index % 10 ? 0 : 500, Math.floor(index / 300) * 3];
    const kind: Entity = index % 10 ? { shape: { kind: 'box' } } : { projectile: { velocity: [0, 50, 0] } };
    return { name: `entity ${index}`, transform: { position }, ...kind };
  });
  const empty = await liveMemory();
  const [world, load] = await timedAsync(() => loadScene({ entities }));
  world.step(30);
  const memory = ((await liveMemory()) - empty) * megabyte;
  const tick = timed(() => world.step(20)) / 20;
  const seek = timed(() => world.seek(30));
  const hash = timed(() => world.hash());
  const [bytes, save] = await timedAsync(async () => saveCheckpoint(world));
  const [, open] = await timedAsync(async () => world.restore(await loadCheckpoint(world, bytes)));
  world.dispose();
  return {
    'Loading a scene': load,
    'A tick': tick,
    'A seek': seek,
    'A hash': hash,
    Saving: save,
    Opening: open,
    memory,
  };
}

async function scaling(): Promise<Row[]> {
  const counts = [1000, 10_000, 100_000];
  const costs: Record<string, number>[] = [];
  await costsAt(3000);
  for (const count of counts) costs.push(await costsAt(count));
  return Object.keys(costs[0]).map((name) => {
    const each = costs.map((cost, index) => (cost[name] / counts[index]) * (name === 'memory' ? 1 : 1000));
    const note = `${each[0].toPrecision(3)} at 1,000 and ${each[1].toPrecision(3)} at 10,000`;
    const [label, unit] = name === 'memory' ? ['Memory', 'bytes'] : [name, 'µs'];
    return summary(`${label}, for each of 100,000 entities`, [each[2]], unit, note);
  });
}

async function withReplayFile(work: (file: string) => Promise<Row[]>): Promise<Row[]> {
  const folder = mkdtempSync(join(tmpdir(), 'reprise-'));
  return work(join(folder, 'bench.replay')).finally(() => rmSync(folder, { recursive: true }));
}

/** REPLAY_MINUTES sets the length of the match. */
export const benchGameReplay = (): Promise<Row[]> =>
  withReplayFile((file) => benchFort(file, Number(process.env.REPLAY_MINUTES ?? 10)));

/** REPLAY_SCENE and REPLAY_SCENE_MINUTES set the scene and its length. */
export function benchSceneReplay(): Promise<Row[]> {
  const { REPLAY_SCENE = 'demos/scenes/dam.json', REPLAY_SCENE_MINUTES } = process.env;
  return withReplayFile(async (file) => [
    ...(await recordScene(REPLAY_SCENE, file, Number(REPLAY_SCENE_MINUTES))),
    ...(await scrub(parse(REPLAY_SCENE).name, file, 24)),
  ]);
}

export async function benchHistory(): Promise<Row[]> {
  return [await effectsAlone(), ...(await rollback()), ...(await scaling())];
}
