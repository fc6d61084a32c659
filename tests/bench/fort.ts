import { recordReplayFile } from 'reprise/node';
import { botOrder } from '../../demos/fort/bot.ts';
import { matchOf, type Order, sides } from '../../demos/fort/components.ts';
import { createField, definitions } from '../../demos/fort/rules.ts';
import { liveMemory, megabyte } from './heap.ts';
import { type Row, summary, timed } from './rows.ts';
import { scrub } from './scrubbing.ts';

const scenes = 'demos/scenes';

/** Two bots play through inputs, as people would, so the file has those of every tick. */
async function recordMatch(file: string, minutes: number): Promise<Row[]> {
  const world = await createField(scenes);
  const recorder = recordReplayFile(world, file);
  const end = Math.round(minutes * 60 * world.tickRate);
  const [ticks, memory]: number[][] = [[], []];
  while (world.tick < end) {
    for (const side of sides) world.input(side, botOrder(world, side));
    ticks.push(timed(() => world.step()));
    if (world.tick % Math.floor(end / 6) === 0) memory.push(await liveMemory());
  }
  recorder.finish();
  const { red, blue } = matchOf(world);
  world.dispose();
  const outcome = `${(recorder.bytes / megabyte).toFixed(1)} MB in the file, ${red + blue} rounds`;
  return [
    summary(`Forts: recording ${minutes} minutes, a tick`, ticks, 'ms', outcome),
    summary('Forts: memory while recording', memory, 'MB', `at each sixth: ${memory.map(Math.round).join(', ')}`),
  ];
}

/** Blue's every input comes 8 ticks late, and differs from the one before. It is timed over 30 s, which is about a round. */
async function rollBackMatch(): Promise<Row> {
  const world = await createField(scenes);
  const [lateness, times] = [8, [] as number[]];
  const orders: Order[] = [];
  while (world.tick < 30 * world.tickRate) {
    world.input('red', botOrder(world, 'red'));
    orders.push(botOrder(world, 'blue'));
    world.step();
    if (world.tick < lateness) continue;
    const tick = world.tick - lateness;
    times.push(timed(() => world.input('blue', orders[tick], tick)));
  }
  world.dispose();
  return summary('Forts: an 8-tick rollback', times, 'ms', 'target 8');
}

/** The targets, after the first pass, are 150 ms at the 95th percentile and 512 MB. */
export async function benchFort(file: string, minutes: number): Promise<Row[]> {
  const recorded = await recordMatch(file, minutes);
  return [...recorded, await rollBackMatch(), ...(await scrub('Forts', file, 100, definitions as object))];
}
