import { createPlayer, type ReplayOptions } from 'reprise';
import { loadReplayFile } from 'reprise/node';
import seedrandom from 'seedrandom';
import { liveMemory } from './heap.ts';
import { type Row, summary, timed, timedAsync } from './rows.ts';

const worst = (samples: number[]): string => `worst ${Math.max(...samples).toFixed(0)}`;

/** Seeks to random ticks of a replay, when it has just been opened and after it has been played through. */
export async function scrub(name: string, file: string, jumps: number, options?: ReplayOptions<never>): Promise<Row[]> {
  const [world, opening] = await timedAsync(() => loadReplayFile(file, options));
  const player = createPlayer(world);
  const { lastTick } = world.recording;
  const random = seedrandom.alea('scrub');
  const show = (position: number): void => {
    player.seek(position);
    player.snapshot();
  };
  const reach = (): void => {
    player.catchUp();
    player.snapshot();
  };
  const [keyframe, cold, warm, near, reverse, memory]: number[][] = [[], [], [], [], [], []];
  for (let jump = 0; jump < jumps / 2; jump++) {
    keyframe.push(timed(() => show(random() * lastTick)));
    cold.push(keyframe[jump] + timed(reach));
  }
  player.seek(0);
  while (!player.hasEnded) player.update(1);
  memory.push(await liveMemory());
  for (let jump = 1; jump <= jumps; jump++) {
    warm.push(timed(() => show(random() * lastTick)) + timed(reach));
    if (jump % 4) continue;
    player.prepare();
    near.push(timed(() => show(player.position + (random() - 0.5) * 60)) + timed(reach));
    if (jump % 20 === 0) memory.push(await liveMemory());
  }
  player.seek(lastTick / 2);
  player.catchUp();
  player.speed = -1;
  for (let frame = 0; frame < 120; frame++) reverse.push(timed(() => player.update(1 / 60)));
  world.dispose();
  return [
    summary(`${name}: opening its replay`, [opening], 'ms'),
    summary(`${name}: a first seek, to the keyframe`, keyframe, 'ms', worst(keyframe)),
    summary(`${name}: a first seek, to the exact tick`, cold, 'ms', worst(cold)),
    summary(`${name}: any tick, after the first pass`, warm, 'ms', worst(warm)),
    summary(`${name}: within half a second, after prepare()`, near, 'ms', worst(near)),
    summary(`${name}: a frame in reverse`, reverse, 'ms', worst(reverse)),
    summary(`${name}: memory while scrubbing`, memory, 'MB', worst(memory)),
  ];
}
