import {
  type Difference,
  diffCheckpoints,
  digestOf,
  loadCheckpoint,
  type Replay,
  type RulesDescription,
  type TickTrace,
  type World,
} from 'reprise';
import { type Desync, firstFew, makeDesync } from './desync.ts';

type Parts = Readonly<Record<string, string>>;

/** The version, of the engine's rules or else of the game's, in which two runs differ. Such runs are not in desync. */
export function differingVersions(
  a: RulesDescription,
  b: RulesDescription,
): { name: string; first: number; second: number } | undefined {
  if (a.rulesVersion !== b.rulesVersion)
    return { name: 'rules version', first: a.rulesVersion, second: b.rulesVersion };
  return a.gameVersion === b.gameVersion
    ? undefined
    : { name: 'game version', first: a.gameVersion, second: b.gameVersion };
}

/** The components and resources whose short hashes differ. */
export function differingParts(a: Parts | undefined, b: Parts | undefined): string[] {
  return a && b ? Object.keys({ ...a, ...b }).filter((name) => a[name] !== b[name]) : [];
}

function partOf({ kind, component = 'identity' }: Difference): string {
  return { entity: component, resource: `resource ${component}`, world: '' }[kind];
}

/** Differences in the parts that were the first to differ come first: the rest may only follow from them. */
export function causesFirst(differences: Iterable<Difference>, parts: readonly string[]): Difference[] {
  const [causes, others]: Difference[][] = [[], []];
  for (const difference of differences) (parts.includes(partOf(difference)) ? causes : others).push(difference);
  return firstFew([...causes, ...others]);
}

export function inParts(parts: readonly string[]): string {
  return parts.length ? ` in ${parts.map((part) => (part === 'identity' ? 'its entities' : part)).join(', ')}` : '';
}

/** The system that changed a field in a tick, if just one did. */
function writerOf(
  world: World,
  { before, stages }: TickTrace,
  { entity, component, field }: Difference,
): string | undefined {
  const writers = stages.filter(({ after }, index) =>
    [...diffCheckpoints(world, stages[index - 1]?.after ?? before, after)].some(
      (change) => change.entity === entity && change.component === component && change.field === field,
    ),
  );
  return writers.length === 1 ? writers[0].system : undefined;
}

/**
 * Explains why a world's hash is not the recorded one. A replay holds values only in its keyframes, so `step` takes the
 * world on to the next. `trace` is of the tick that it stands at.
 */
export async function explainDeparture(
  world: World,
  replay: Replay,
  trace: TickTrace | undefined,
  step: () => void,
): Promise<Desync> {
  const { tick } = world;
  const parts = differingParts(replay.partsAt(tick), digestOf(world).parts);
  const seenAt = replay.keyframes.find((keyframe) => keyframe.tick >= tick)?.tick;
  const finding = `the state differs from the recording${inParts(parts)}`;
  if (seenAt === undefined) return makeDesync({ kind: 'recording', tick }, `${finding}, which has no later keyframe`);
  while (world.tick < seenAt) step();
  const recorded = await loadCheckpoint(world, replay, seenAt);
  const differences = causesFirst(diffCheckpoints(world, recorded, world.checkpoint()), parts);
  const isCause = trace && differences.length > 0 && parts.includes(partOf(differences[0]));
  const system = isCause ? writerOf(world, trace, differences[0]) : undefined;
  const seen = differences.length ? `At tick ${seenAt}, as recorded and as run:` : `By tick ${seenAt} they agree again`;
  return makeDesync({ kind: 'recording', tick, system, seenAt }, `${finding}. ${seen}`, differences);
}
