import {
  type Checkpoint,
  type Component,
  type Difference,
  diffCheckpoints,
  digestOf,
  loadCheckpoint,
  type Replay,
  RepriseError,
  rulesOf,
  type World,
} from 'reprise';
import { type Desync, firstFew, makeDesync } from './desync.ts';
import { causesFirst, differingParts, differingVersions, inParts } from './recorded.ts';

/** A world to be stepped, and the replay that it was loaded from if it was. */
export interface Run<Own extends Component = never> {
  readonly world: World<Own>;
  readonly replay?: Replay;
}

export interface Comparison {
  /** The ticks that were compared. */
  readonly from: number;
  readonly to: number;
  /** `undefined` if the runs agree. */
  readonly parting: Omit<Desync, 'kind'> | undefined;
}

/** For a replay, the one recorded: that is what happened, whatever this machine would make of it. */
function hashAt({ world, replay }: Run, tick: number): string | undefined {
  if (replay) return replay.hashAt(tick);
  world.seek(tick);
  return world.hash();
}

function parting(tick: number, finding: string, differences: Difference[], seenAt?: number): Comparison['parting'] {
  const { kind: _, ...found } = makeDesync({ kind: 'recording', tick, seenAt }, finding, differences);
  return found;
}

async function stateAt({ world, replay }: Run, tick: number): Promise<Checkpoint> {
  if (replay?.keyframes.some((keyframe) => keyframe.tick === tick)) return loadCheckpoint(world, replay, tick);
  world.seek(tick);
  return world.checkpoint();
}

/** For a run that this machine cannot repeat, values come from its next keyframe. */
async function fromKeyframes([a, b]: readonly Run[], stray: Replay, tick: number): Promise<Comparison['parting']> {
  const [first, second] = [a, b].map(({ world, replay }) => (replay ? replay.partsAt(tick) : digestOf(world).parts));
  const parts = differingParts(first, second);
  const finding = `the runs part${inParts(parts)}, and running the tick here does not repeat what was recorded`;
  const seenAt = stray.keyframes.find((keyframe) => keyframe.tick >= tick)?.tick;
  if (seenAt === undefined) return parting(tick, finding, []);
  const differences = diffCheckpoints(a.world, await stateAt(a, seenAt), await stateAt(b, seenAt));
  return parting(tick, `${finding}. At the keyframe of tick ${seenAt}:`, causesFirst(differences, parts), seenAt);
}

/**
 * Finds the first tick at which an entity or a resource differs between two runs. What differs before that, such as an
 * input or a timeline entry still to come, is named as the cause.
 */
export async function compareRuns<Own extends Component = never>(
  first: Run<Own>,
  second: Run<Own>,
  options: { readonly to?: number; readonly onProgress?: (done: number, total: number) => void | Promise<void> } = {},
): Promise<Comparison> {
  const runs = [first, second] as unknown as Run[];
  const [a, b] = runs.map(({ world }) => world);
  if (a.tickRate !== b.tickRate)
    throw new RepriseError(`the runs tick at ${a.tickRate} and ${b.tickRate} Hz, so no ticks match`);
  const [ours, theirs] = runs.map(({ world, replay }) => replay?.header ?? rulesOf(world));
  const versions = differingVersions(ours, theirs);
  if (versions)
    throw new RepriseError(
      `the runs are from other rules, ${versions.name}s ${versions.first} and ${versions.second}, so their hashes cannot be compared`,
    );
  if (Number.isNaN(Number(options.to ?? 0))) throw new RepriseError(`to is ${options.to}; it must be a tick`);
  const from = Math.max(a.tick, b.tick);
  const recorded = runs.flatMap(({ replay }) => replay?.lastTick ?? []);
  const planned =
    options.to ?? (recorded.length ? Infinity : Math.round(Math.min(a.duration, b.duration) * a.tickRate));
  const to = Math.min(planned, ...recorded);
  if (to < from) throw new RepriseError(`the runs share no tick: one starts at ${from}, and they end at ${to}`);

  let agreed = from - 1;
  for (let tick = from; tick <= to; tick++) {
    const [one, other] = runs.map((run) => hashAt(run, tick));
    if (one && other && one !== other) break;
    if (one && other) agreed = tick;
    await options.onProgress?.(tick - from, to - from);
  }
  let cause: { tick: number; differences: Difference[] } | undefined;
  for (let tick = agreed + 1; tick <= to; tick++) {
    for (const world of [a, b]) world.seek(tick);
    const stray = runs.find(({ world, replay }) => (replay?.hashAt(tick) ?? world.hash()) !== world.hash())?.replay;
    if (stray) return { from, to, parting: await fromKeyframes(runs, stray, tick) };
    const differences = firstFew(diffCheckpoints(a, a.checkpoint(), b.checkpoint()));
    if (differences.some(({ kind }) => kind !== 'world')) {
      const since = cause ? ` (since tick ${cause.tick}, ${cause.differences[0].text})` : '';
      return { from, to, parting: parting(tick, `the runs part${since}:`, differences) };
    }
    if (differences.length) cause ??= { tick, differences };
    await options.onProgress?.(tick - from, to - from);
  }
  return { from, to, parting: cause && parting(cause.tick, 'no entity differs, but the runs do:', cause.differences) };
}
