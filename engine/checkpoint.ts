import type { LoadedFile } from './assets/read.ts';
import { RepriseError, refuseValue } from './error.ts';
import type { History, PendingInputs } from './history/history.ts';
import type { Branch } from './history/log.ts';
import { restoreMoment } from './history/restore.ts';
import { isInAnyState } from './history/unloading.ts';
import type { Rules } from './setup.ts';
import type { Simulation } from './simulation.ts';
import type { State } from './state.ts';
import { areWhole } from './storage/page.ts';
import { pagesOf, type TableData } from './storage/table-data.ts';
import { rulesVersion } from './version.ts';

/** A moment of a world: immutable, reusable and structured-cloneable. Files that it uses are named by hash. */
export interface Checkpoint {
  readonly tick: number;
  readonly rulesVersion: number;
  readonly fingerprint: Rules['fingerprint'];
  /** In a form of the engine's own. */
  readonly state: object;
  readonly pendingInputs: PendingInputs;
  /** How many of its tick's calls it includes, if that is known. It helps a world to find a copy in its own history. */
  readonly callCount?: number;
}

/** Ties to the world that made a checkpoint. A clone leaves them behind, since the property is not enumerable. */
interface Linked extends Checkpoint {
  readonly origin?: { readonly files: readonly LoadedFile[]; readonly branch: Branch | undefined };
}

export const stateOf = ({ state }: Checkpoint): State => state as State;

/** `more` is the rest of the checkpoint, and the calls that led to it if they are known. */
export function checkpointOf<More extends Partial<Checkpoint>>(
  { assets, rules }: Simulation,
  state: State,
  more: More,
  branch?: Branch,
): Checkpoint & More {
  const { tick } = state.globals;
  const checkpoint = { tick, rulesVersion, fingerprint: rules.fingerprint, state, pendingInputs: {}, ...more };
  return Object.freeze(Object.defineProperty(checkpoint, 'origin', { value: { files: assets.files, branch } }));
}

export function makeCheckpoint({ simulation, pending, position, log }: History, waiting = pending): Checkpoint {
  const more = { pendingInputs: Object.freeze(Object.fromEntries(waiting)), callCount: position.calls };
  return checkpointOf(simulation, simulation.captureState(), more, log.branch);
}

/** A checkpoint that the game may come back to. In one of an earlier tick, the inputs that have been used since wait again. */
export function takeCheckpoint(history: History, tick: number): Checkpoint {
  const now = history.simulation.tick;
  const waiting = new Map(history.pending);
  for (const call of history.log.between(tick, now - 1))
    if (call.kind === 'inputs') waiting.set(call.tick, Object.freeze({ ...call.values }));
  const take = (): Checkpoint => {
    for (const watcher of history.watchers) watcher.checkpointed?.();
    return makeCheckpoint(history, waiting);
  };
  return tick === now ? take() : history.visit(tick, take);
}

/** Checks only the pages that the world does not have itself. */
function isWhole(table: TableData | undefined, present: TableData): boolean {
  if (!Array.isArray(table?.groups)) return false;
  const groups = table.groups.filter((group) => !present.groups.includes(group));
  return pagesOf({ groups }).every((page) => page && areWhole(present.layout, page));
}

function checkRules(checkpoint: Checkpoint, simulation: Simulation): void {
  const { rules } = simulation;
  if (!checkpoint?.state || !stateOf(checkpoint).tables || !checkpoint.fingerprint || !checkpoint.pendingInputs)
    throw refuseValue(['checkpoint'], checkpoint, 'what world.checkpoint() returned');
  if (checkpoint.rulesVersion !== rulesVersion)
    throw new RepriseError(
      `the checkpoint has rules version ${checkpoint.rulesVersion}, and this world has ${rulesVersion}`,
    );
  for (const [part, ours] of Object.entries(rules.fingerprint)) {
    const theirs = checkpoint.fingerprint[part as keyof Rules['fingerprint']];
    if (theirs === ours) continue;
    const only = (text: string, other: string): string =>
      text
        .split(' ')
        .filter((word) => !other.split(' ').includes(word))
        .join(', ') || 'none';
    throw new RepriseError(
      `the checkpoint is from a world with other ${part}: ${only(theirs, ours)} there, ${only(ours, theirs)} here`,
    );
  }
  const present = simulation.capture();
  const damaged = Object.keys(present).find((name) => !isWhole(stateOf(checkpoint).tables[name], present[name]));
  if (damaged)
    throw new RepriseError(
      `the checkpoint's "${damaged}" table is damaged; copy a checkpoint with structuredClone, since JSON loses typed arrays`,
    );
}

/** Refuses a checkpoint that a simulation cannot take, and gives it the files of one that it can. */
export function admitCheckpoint(checkpoint: Linked, simulation: Simulation): void {
  checkRules(checkpoint, simulation);
  const { assets } = simulation;
  const brought = checkpoint.origin?.files ?? [];
  for (const table of Object.values(stateOf(checkpoint).tables)) {
    const missing = table.assets.find(
      ({ hash, grid }) => !grid && !assets.has(hash) && !brought.some(({ asset }) => asset.hash === hash),
    );
    if (missing)
      throw new RepriseError(
        `the checkpoint uses "${missing.value}", which this world has not loaded, or has loaded with other content`,
      );
  }
  assets.adopt(brought);
}

export function restoreCheckpoint(checkpoint: Linked, history: History): void {
  const { assets } = history.simulation;
  const { files } = assets;
  admitCheckpoint(checkpoint, history.simulation);
  const { pendingInputs, callCount: calls, origin } = checkpoint;
  try {
    restoreMoment(history, { state: stateOf(checkpoint), pendingInputs, calls, branch: origin?.branch });
  } catch (error) {
    assets.revert(files);
    throw error;
  }
  assets.sweep((hash) => isInAnyState(history, hash));
}
