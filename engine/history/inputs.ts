import { RepriseError, showValue } from '../error.ts';
import type { History } from './history.ts';

export interface Input {
  readonly player: string;
  readonly value: unknown;
  readonly tick: number;
}

/** What a player had last given by the step that left a tick. */
function usedInput({ log, keyframes }: History, player: string, tick: number): unknown {
  const frame = keyframes.held(tick);
  for (const call of log.between(frame.tick, tick).reverse())
    if (call.kind === 'inputs' && Object.hasOwn(call.values, player)) return call.values[player];
  const { inputs } = frame.state.globals;
  return Object.hasOwn(inputs, player) ? inputs[player] : undefined;
}

/** Puts an input in the log, and says whether it differs from what the step that left its tick was given. */
function addLateInput(history: History, { player, value, tick }: Input): 'different' | 'predicted' | 'known' {
  // Inputs are parsed with their keys in order, so equal ones have the same text.
  const differs = JSON.stringify(usedInput(history, player, tick)) !== JSON.stringify(value);
  const before = history.log.inputsAt(tick) ?? {};
  if (!differs && Object.hasOwn(before, player)) return 'known';
  history.log.rewriteInputs(tick, { ...before, [player]: value });
  history.revision++;
  return differs ? 'different' : 'predicted';
}

function rerun(history: History, from: number, to: number): void {
  history.forgetRefusals(from + 1);
  history.changed(from);
  history.reload(from);
  history.runTo(to);
}

function refusal(inputs: readonly Input[], failedAt: number, cause: unknown): RepriseError {
  const which = inputs.slice(0, 4).map(({ player, tick }) => `of ${showValue(player)} for tick ${tick}`);
  const reason = cause instanceof Error ? cause.message : String(cause);
  const message = `the late input ${which.join(', and ')} is refused, since it makes tick ${failedAt} throw: ${reason}`;
  return new RepriseError(message, { cause });
}

function giveLateInputs(history: History, late: readonly Input[]): void {
  const { log, keyframes, simulation, rollback } = history;
  const now = simulation.tick;
  const [branch, bringBackKeyframes] = [log.branch, keyframes.hold()];
  const outcomes = late.map((input) => addLateInput(history, input));
  const different = late.filter((_, index) => outcomes[index] === 'different');
  const from = different.reduce((first, { tick }) => Math.min(first, tick), now);
  try {
    if (from < now) {
      keyframes.keep(({ tick }) => tick <= from);
      history.rollback = { from, to: now };
      rerun(history, from, now);
    }
  } catch (cause) {
    const refused = refusal(different, simulation.tick, cause);
    log.revert(branch);
    bringBackKeyframes();
    history.rollback = rollback;
    // A recorder has seen some of the refused ticks, so the good ones are run again for it.
    try {
      rerun(history, from, now);
    } catch {
      history.recover(simulation.tick - 1);
    }
    throw refused;
  }
  for (const [index, { tick }] of late.entries())
    if (outcomes[index] === 'predicted' && tick < from) for (const watcher of history.watchers) watcher.amended?.(tick);
}

/** Gives inputs for any ticks, and rewinds once for those in the past. If a system then throws, all are refused. */
export function giveInputs(history: History, given: readonly Input[]): void {
  const now = history.simulation.tick;
  const late = given.filter(({ tick }) => tick < now);
  if (late.length) giveLateInputs(history, late);
  for (const { player, value, tick } of given.filter((input) => input.tick >= now)) {
    history.pending.set(tick, Object.freeze({ ...history.pending.get(tick), [player]: value }));
    if (tick < history.lastTick) history.keyframes.keep((frame) => frame.tick <= tick);
  }
}
