import { existsSync } from 'node:fs';
import { type Component, RepriseError, recordReplay, type World } from 'reprise';
import { readReplayFile } from 'reprise/node';
import { writeWholeFile } from '../node/write-file.ts';
import { type Desync, makeDesync } from './desync.ts';
import { type SyncOptions, syncTest } from './sync-test.ts';

/** Whether a golden file is to be written, and not compared. CI never makes one unasked, or a lost file would pass. */
export function isToBeWritten(path: string): boolean {
  if (process.env.REPRISE_UPDATE) return true;
  if (existsSync(path)) return false;
  if (process.env.CI) throw new RepriseError(`the golden file ${path} is missing; REPRISE_UPDATE=1 writes it`);
  return true;
}

export type GoldenOptions<Own extends Component = never> = Pick<SyncOptions<Own>, 'ticks' | 'between'>;

/** Runs a world against the replay at `path`, which the first run that passes writes. */
export async function checkGolden<Own extends Component = never>(
  world: World<Own>,
  path: string,
  { ticks, between }: GoldenOptions<Own> = {},
): Promise<Desync | undefined> {
  const start = world.tick;
  if (isToBeWritten(path)) {
    // The file waits for the end, so that a run that fails neither becomes the golden one nor destroys it.
    const chunks: Uint8Array[] = [];
    const recorder = recordReplay(world, (bytes) => chunks.push(bytes), { keyframeInterval: 30 });
    const desync = await syncTest(world, { ticks, between, rewind: false });
    recorder.finish();
    if (!desync) await writeWholeFile(path, chunks);
    return desync;
  }
  const expected = readReplayFile(path);
  const desync = await syncTest(world, { ticks, between, rewind: false, expected });
  if (desync || (expected.firstTick <= start && expected.lastTick >= world.tick)) return desync;
  const finding = `${path} holds only ticks ${expected.firstTick} to ${expected.lastTick}`;
  return makeDesync({ kind: 'recording', tick: world.tick }, finding);
}
