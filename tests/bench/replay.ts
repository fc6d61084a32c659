import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  createPlayer,
  createWorld,
  type Entity,
  loadCheckpoint,
  loadScene,
  parseSceneText,
  type Scene,
  saveCheckpoint,
  type World,
} from 'reprise';
import { loadReplayFile, loadSceneFile, recordReplayFile } from 'reprise/node';
import seedrandom from 'seedrandom';
import { liveMemory, megabyte } from './heap.ts';
import { type Row, summary, timed, timedAsync } from './rows.ts';

const showcase = 'demos/scenes/dam.json';

/** Records the showcase. Its shots and charges come again in each of its durations, so that it never falls quiet. */
async function recordShowcase(file: string, minutes: number): Promise<Row[]> {
  const { timeline = [] } = parseSceneText({ file: showcase, text: readFileSync(showcase, 'utf8') }) as Scene;
  const world = await loadSceneFile(showcase, { record: false });
  const ticksOf = (seconds: number): number => Math.round(seconds * world.tickRate);
  const repeated = timeline.flatMap((entry) =>
    'spawn' in entry && (entry.spawn.explosion || entry.spawn.projectile) && !entry.spawn.parent
      ? { tick: ticksOf(entry.time), entity: { ...entry.spawn, name: undefined } }
      : [],
  );
  const [period, end] = [ticksOf(world.duration), ticksOf(minutes * 60)];
  const recorder = recordReplayFile(world, file);
  const [ticks, memory]: number[][] = [[], []];
  while (world.tick < end) {
    const time = timed(() => world.step());
    if (world.tick % 7 === 0) ticks.push(time);
    for (const { tick, entity } of repeated)
      if (world.tick > period && world.tick % period === tick) world.spawn(entity);
    if (world.tick % Math.floor(end / 6) === 0) memory.push(await liveMemory());
  }
  recorder.finish();
  world.dispose();
  const size = `${(recorder.bytes / megabyte).toFixed(1)} MB in the file`;
  return [
    summary(`Recording ${minutes} minutes, a tick`, ticks, 'ms', size),
    summary('Memory while recording', memory, 'MB', `at each sixth: ${memory.map(Math.round).join(', ')}`),
  ];
}

async function scrub(file: string): Promise<Row[]> {
  const [world, opening] = await timedAsync(() => loadReplayFile(file));
  const player = createPlayer(world);
  const random = seedrandom.alea('scrub');
  const [keyframe, exact, near, reverse, memory]: number[][] = [[], [], [], [], []];
  const show = (position: number): void => {
    player.seek(position);
    player.snapshot();
  };
  const reach = (): void => {
    player.catchUp();
    player.snapshot();
  };
  for (let jump = 1; jump <= 40; jump++) {
    const position = random() * world.recording.lastTick;
    const first = timed(() => show(position));
    keyframe.push(first);
    exact.push(first + timed(reach));
    player.prepare();
    for (let nudge = 0; nudge < 5; nudge++) {
      const beside = player.position + (random() - 0.5) * 60;
      near.push(timed(() => show(beside)) + timed(reach));
      player.prepare();
    }
    if (jump % 10 === 0) memory.push(await liveMemory());
  }
  player.speed = -1;
  for (let frame = 0; frame < 240; frame++) reverse.push(timed(() => player.update(1 / 60)));
  world.dispose();
  const worst = (samples: number[]): string => `worst ${Math.max(...samples).toFixed(0)}`;
  return [
    summary('Opening it', [opening], 'ms'),
    summary('A far seek, to the keyframe', keyframe, 'ms', `target 50; ${worst(keyframe)}`),
    summary('A far seek, to the exact tick', exact, 'ms', `target 1000; ${worst(exact)}`),
    summary('A seek within half a second, after prepare()', near, 'ms', `target 100; ${worst(near)}`),
    summary('A frame in reverse', reverse, 'ms', worst(reverse)),
    summary('Memory while scrubbing', memory, 'MB', `target 512; ${worst(memory)}`),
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

/** REPLAY_MINUTES=60 shows memory over an hour. */
export async function benchReplay(minutes = Number(process.env.REPLAY_MINUTES ?? 10)): Promise<Row[]> {
  const folder = mkdtempSync(join(tmpdir(), 'reprise-'));
  const file = join(folder, 'showcase.replay');
  try {
    const recorded = [...(await recordShowcase(file, minutes)), ...(await scrub(file))];
    return [...recorded, await effectsAlone(), ...(await rollback()), ...(await scaling())];
  } finally {
    rmSync(folder, { recursive: true });
  }
}
