import type { State } from '../state.ts';
import { isAfter, type Position, type RecordedCall } from './call.ts';
import type { History, PendingInputs } from './history.ts';
import type { Keyframe, StoredKeyframe } from './keyframes.ts';
import { type Branch, Log } from './log.ts';

/** A state to go back to, and what is known of where it came from. */
export interface Moment {
  readonly state: State;
  readonly pendingInputs: PendingInputs;
  /** How many calls of its tick it includes, if that is known. */
  readonly calls: number | undefined;
  /** The calls that led to it. Only a checkpoint that has not been cloned or saved has them. */
  readonly branch: Branch | undefined;
}

/** A recording from a file. Its keyframes include the calls of their ticks. */
export interface StoredRecording {
  readonly calls: Iterable<RecordedCall>;
  readonly keyframes: readonly Omit<StoredKeyframe, 'calls'>[];
  readonly lastTick: number;
  readonly source: object;
  /** Why these rules cannot repeat it exactly, if they cannot. */
  readonly inexactness: string | undefined;
}

/** Where a moment's own branch leaves the present one; `undefined` if no keyframe is left from before that. */
function partingOf({ log, keyframes }: History, branch: Branch, position: Position): Position | undefined {
  const parting = log.partingFrom(branch, position);
  return parting && !isAfter(keyframes.all[0], parting) ? parting : undefined;
}

/** Replays to the place in the recording that has the same hash as `state`, if there is one, and says whether there is. */
function goToEqualState(history: History, { state, calls }: Moment): boolean {
  const { simulation } = history;
  const { tick } = state.globals;
  if (tick < history.firstTick || tick > history.lastTick || state.setup.seed !== simulation.setup.seed) return false;
  simulation.restoreState(state);
  const hash = simulation.hash();
  const { pending } = history;
  history.pending = new Map();
  try {
    return [...new Set([calls ?? Infinity, Infinity])].some((count) => {
      history.reload(tick, count);
      return simulation.hash() === hash;
    });
  } catch {
    // A history that cannot be run again cannot be the way to this state.
    return false;
  } finally {
    history.pending = pending;
  }
}

function startRecording(history: History, first: Keyframe): void {
  history.takeUp(first);
  history.log = new Log();
  history.lastTick = first.tick;
  history.keyframes.keep(() => false);
  history.keyframes.add(first);
  history.forgetRefusals(0);
  history.inexactness = history.source = undefined;
}

function takeUpMoment(history: History, moment: Moment): void {
  const { state, branch, calls = 0 } = moment;
  const frame = { tick: state.globals.tick, calls, state };
  const parting = branch && partingOf(history, branch, frame);
  const { lastTick, watchers } = history;
  if (branch && parting && (isAfter(frame, parting) || frame.tick > lastTick)) {
    history.takeUp(frame);
    history.log.switchTo(branch);
    history.dropFuture(parting);
    if (history.keyframes.held(frame.tick).tick < frame.tick) history.keyframes.add(frame);
    for (const watcher of watchers) watcher.jumped?.(Math.min(parting.tick, lastTick), false);
  } else if (parting || goToEqualState(history, moment)) {
    if (parting) history.takeUp(frame);
    history.dropFuture();
    history.changed(frame.tick);
  } else {
    startRecording(history, { ...frame, calls: 0 });
    for (const watcher of watchers) watcher.jumped?.(frame.tick, true);
  }
}

/**
 * Goes to a moment, and cuts the recording there. The ticks that led to it are kept if it is one of this history's own,
 * however it was copied; any other starts a recording of its own.
 */
export function restoreMoment(history: History, moment: Moment): void {
  const now = history.simulation.tick;
  history.departing();
  for (const watcher of history.watchers) watcher.restoring?.();
  try {
    takeUpMoment(history, moment);
  } catch (error) {
    history.recover(now);
    throw error;
  }
  history.revision++;
  history.pending = new Map(Object.entries(moment.pendingInputs).map(([tick, values]) => [Number(tick), values]));
}

/** Appends a file's calls to the log, and gives the file's keyframes but for the first `skipped`. */
function appendStored(log: Log, { calls, keyframes }: StoredRecording, skipped: number): StoredKeyframe[] {
  for (const call of calls) log.append(call);
  const callCount = (tick: number): number => log.between(tick).filter(({ kind }) => kind !== 'inputs').length;
  return keyframes.slice(skipped).map((frame) => ({ ...frame, calls: callCount(frame.tick) }));
}

/** Takes up a recording from a file, and goes to its start. */
export function adoptRecording(history: History, stored: StoredRecording): void {
  const log = new Log();
  const [first, ...later] = appendStored(log, stored, 0);
  startRecording(history, { tick: first.tick, calls: first.calls, state: first.load() });
  history.log = log;
  history.keyframes.stored = later;
  history.lastTick = stored.lastTick;
  history.inexactness = stored.inexactness;
  history.source = stored.source;
  history.revision++;
  for (const watcher of history.watchers) watcher.jumped?.(first.tick, true);
}

/** Replaces a file's recording from a tick on, with the calls of `stored`. The world stays at its tick, if that is still there. */
export function extendRecording(history: History, stored: StoredRecording, from: number): void {
  const { log, keyframes, simulation, firstTick } = history;
  if (from === firstTick) {
    const { tick } = simulation;
    adoptRecording(history, stored);
    history.runTo(Math.min(tick, stored.lastTick));
    return;
  }
  log.cut({ tick: from, calls: 0 });
  keyframes.keep(({ tick }) => tick < from);
  keyframes.stored = [...keyframes.stored, ...appendStored(log, stored, keyframes.stored.length + 1)];
  history.lastTick = stored.lastTick;
  history.forgetRefusals(from);
  history.revision++;
  history.changed(from);
  if (simulation.tick >= from) history.reload(Math.min(simulation.tick, stored.lastTick));
}
