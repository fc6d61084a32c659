import { access } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { type Features, isReplay, loadReplay, type Replay, RepriseError, type Scene, type World } from 'reprise';
import { refuseFile } from '../node/file-error.ts';
import { peekAtFile } from '../node/file-source.ts';
import { inFile, readReplayFile } from '../node/replay-file.ts';
import { importFeatures } from '../scene/modules.ts';
import { type OpenScene, openScene, reportOpening } from './open-scene.ts';
import { counted, rounded } from './report.ts';

export interface GameOptions {
  /** Paths of a game's modules. */
  readonly module?: readonly string[];
  /** Which segment of a replay to open, from 1; by default the last. */
  readonly segment?: number;
}

/** A scene, a model or a replay, as a world at its first tick. */
export interface OpenRun extends Partial<Pick<OpenScene, 'assets'>>, Pick<OpenScene, 'warnings'> {
  readonly world: World;
  readonly scene: Scene;
  readonly replay?: Replay;
}

export async function importGame({ module: paths = [] }: GameOptions): Promise<Features<never>> {
  for (const name of paths) await access(name).catch(refuseFile('read', name));
  return importFeatures(paths.map((name) => ({ name, url: pathToFileURL(name).href })));
}

/** By its ending, or else by its first bytes. */
export function isReplayFile(file: string): boolean {
  return /\.replay$/i.test(file) || peekAtFile(file, isReplay);
}

export function cutShort({ lastTick, header }: Replay): string {
  return `cut short; it is whole up to tick ${lastTick} (${rounded(lastTick / header.tickRate)} s)`;
}

export function segmentOf(file: string, { segment }: GameOptions): Replay {
  const { segments } = readReplayFile(file);
  const chosen = segments[(segment ?? segments.length) - 1];
  if (!chosen)
    throw new RepriseError(`--segment is ${segment}, and ${file} has ${counted(segments.length, 'segment')}`);
  return chosen;
}

/** What is amiss with a replay is said on stderr. */
export async function openRun(file: string, options: GameOptions): Promise<OpenRun> {
  const game = await importGame(options);
  if (!isReplayFile(file) && options.segment)
    throw new RepriseError(`--segment is for a replay, and ${file} is not one`);
  if (!isReplayFile(file)) return openScene(file, game);
  const replay = segmentOf(file, options);
  const { segments } = replay;
  if (segments.length > 1 && !options.segment)
    console.error(`note: ${file} has ${segments.length} segments, and this is the last; --segment chooses another`);
  const warnings: string[] = [];
  const onWarning = (warning: string): number => warnings.push(warning);
  // A command only goes forwards, so it needs few keyframes of its own.
  const world = await loadReplay(replay, {
    ...game,
    onWarning,
    record: { keyframeInterval: 600, memoryBudget: 0 },
  }).catch(inFile(file));
  const { approximate } = world.recording;
  if (!replay.isComplete) console.error(`warning: ${file} is ${cutShort(replay)}`);
  if (approximate) console.error(`warning: ${file} plays only approximately: ${approximate}`);
  reportOpening(file, warnings, world);
  return { world, scene: replay.scene(), replay, warnings };
}

/** What the JSON of a command says of a replay. */
export function replayFacts({ world, replay }: OpenRun): object {
  return replay ? { complete: replay.isComplete, approximate: Boolean(world.recording.approximate) } : {};
}

/** The tick nearest to a time, which the run must not start after. */
export function tickAt({ world }: OpenRun, seconds: number): number {
  const tick = Math.round(seconds * world.tickRate);
  if (tick < world.tick) throw new RepriseError(`the replay starts at ${rounded(world.time)} s, after ${seconds} s`);
  return tick;
}
