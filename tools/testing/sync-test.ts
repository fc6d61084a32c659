import {
  type Checkpoint,
  type Component,
  diffCheckpoints,
  loadReplay,
  type Replay,
  type ReplayInput,
  type ReplayOptions,
  RepriseError,
  readReplay,
  rulesOf,
  type TickTrace,
  traceTick,
  type World,
} from 'reprise';
import { type Desync, firstFew, fromOtherRules, makeDesync } from './desync.ts';
import { findUnportableCall } from './portability.ts';
import { differingVersions, explainDeparture } from './recorded.ts';

export interface SyncOptions<Own extends Component = never> {
  /** How many to run; by default, to the end of the world's `duration`. */
  readonly ticks?: number;
  /** Gives inputs and makes calls. It is called once at each tick, the first and the last included. */
  readonly between?: (world: World<Own>) => void;
  /** False runs each tick only once. */
  readonly rewind?: boolean;
  /** A recording whose hashes the run must have. */
  readonly expected?: ReplayInput;
  /** Called after each tick. */
  readonly onProgress?: (done: number, total: number) => void | Promise<void>;
}

/** After this many ticks all of them are run once more, for what one tick's rewind does not show. */
const longRewind = 30;

/** A tick as it was first run. */
interface Run {
  readonly trace: TickTrace;
  hash: string;
  end: Checkpoint;
}

/** Runs the next tick again, and names the first system after which the state is not as it was. */
function rerun(world: World, first: Run, how: string): Desync | undefined {
  const { before, stages } = traceTick(world);
  if (world.hash() === first.hash) return undefined;
  const { tick } = world;
  const unrestored = firstFew(diffCheckpoints(world, first.trace.before, before));
  if (unrestored.length)
    return makeDesync(
      { kind: 'rerun', tick },
      'a rewind did not bring back the state before it. First and then:',
      unrestored,
    );
  const finding = `it gave another result ${how}, so something is kept outside the state. First and then:`;
  for (const [index, { system, after }] of stages.entries()) {
    const differences = firstFew(diffCheckpoints(world, first.trace.stages[index].after, after));
    if (differences.length) return makeDesync({ kind: 'rerun', tick, system }, finding, differences);
  }
  const differences = firstFew(diffCheckpoints(world, first.end, world.checkpoint()));
  return makeDesync({ kind: 'rerun', tick }, `after the systems, in the timeline or a call, ${finding}`, differences);
}

function runGuarded(world: World): { run: Run; unportable: Desync | undefined } {
  let unportable: Desync | undefined;
  const trace = traceTick(world, (system, run) => {
    const call = findUnportableCall(run);
    if (call) unportable ??= makeDesync({ kind: 'unportable', tick: world.tick, system }, call);
  });
  return { run: { trace, hash: world.hash(), end: world.checkpoint() }, unportable };
}

/** Those since the past was last changed. */
function rerunAll(world: World, all: readonly Run[]): Desync | undefined {
  const first = all.findIndex(({ trace }) => trace.rewind());
  const runs = first < 0 ? [] : all.slice(first);
  for (const run of runs) {
    const desync = rerun(world, run, `after a rewind to tick ${runs[0].trace.before.tick}`);
    if (desync) return desync;
  }
  return undefined;
}

async function checkRecorded(
  world: World,
  replay: Replay | undefined,
  step: () => void,
  run?: Run,
): Promise<Desync | undefined> {
  const hash = replay?.hashAt(world.tick);
  if (!replay || !hash || hash === (run?.hash ?? world.hash())) return undefined;
  return explainDeparture(world, replay, run?.trace, step);
}

/** Steps a world, running every tick again after a rewind, and gives the first thing that is wrong, if any is. */
export async function syncTest<Own extends Component = never>(
  given: World<Own>,
  options: SyncOptions<Own> = {},
): Promise<Desync | undefined> {
  const world = given as unknown as World;
  const { ticks = Math.round(world.duration * world.tickRate) - world.tick, rewind = true, onProgress } = options;
  if (!Number.isInteger(ticks) || ticks < 0)
    throw new RepriseError(`ticks is ${ticks}; it must be a whole number of at least 0`);
  const replay = options.expected && readReplay(options.expected);
  const versions = replay && differingVersions(replay.header, rulesOf(world));
  if (versions)
    return fromOtherRules(
      world.tick,
      `it was recorded under ${versions.name} ${versions.first}, and this is ${versions.second}`,
    );
  const between = (): void => options.between?.(given);
  const step = (): void => {
    world.step();
    between();
  };
  between();
  let desync = await checkRecorded(world, replay, step);
  let runs: Run[] = [];
  for (let done = 1; done <= ticks && !desync; done++) {
    const { run, unportable } = runGuarded(world);
    desync =
      unportable ?? (rewind && run.trace.rewind() ? rerun(world, run, 'when the tick was run again') : undefined);
    if (desync) break;
    between();
    if (options.between) [run.hash, run.end] = [world.hash(), world.checkpoint()];
    desync = await checkRecorded(world, replay, step, run);
    if (rewind && !desync && (runs.push(run) === longRewind || done === ticks)) {
      desync = rerunAll(world, runs);
      runs = [];
    }
    await onProgress?.(done, ticks);
  }
  return desync;
}

export interface VerifyOptions extends Pick<SyncOptions, 'rewind' | 'onProgress'> {
  /** The ticks of two keyframes; by default, the whole replay. */
  readonly from?: number;
  readonly to?: number;
}

/** Plays a replay again from each of its keyframes, as a sync test, and compares every hash that it holds. */
export async function verifyReplay<Own extends Component = never>(
  bytes: ReplayInput,
  { rewind, onProgress, from, to, ...game }: VerifyOptions & ReplayOptions<Own> = {},
): Promise<Desync | undefined> {
  const expected = readReplay(bytes);
  const { firstTick, lastTick } = expected;
  const [first, last] = [from ?? firstTick, to ?? lastTick];
  if (![first, last].every(Number.isInteger) || first < firstTick || last < first || last > lastTick)
    throw new RepriseError(
      `from is ${first} and to is ${last}; they must be ticks from ${firstTick} to ${lastTick}, in order`,
    );
  // With no keyframes of its own, the world has only the file's to seek from.
  const world = await loadReplay(expected, { ...game, record: { keyframeInterval: Number.MAX_SAFE_INTEGER } });
  try {
    const { approximate } = world.recording;
    if (approximate) return fromOtherRules(first, approximate);
    const starts = [
      first,
      ...expected.keyframes.map(({ tick }) => tick).filter((tick) => tick > first && tick <= last),
    ];
    for (const [index, start] of starts.entries()) {
      world.seek(firstTick);
      world.seek(start);
      const desync = await syncTest(world, {
        ticks: (starts[index + 1] ?? last) - start,
        rewind,
        expected,
        onProgress: (done) => onProgress?.(start + done - first, last - first),
      });
      if (desync) return desync;
    }
    return undefined;
  } finally {
    world.dispose();
  }
}
