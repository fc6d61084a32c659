import { runTurn } from '../tick.ts';
import { hasEntryAt } from '../timeline.ts';
import type { History } from './history.ts';

/** A long advance spreads out its keyframes, and makes few that the budget would drop before it ends. */
function keepsKeyframe({ options, keyframes }: History, start: number, tick: number, goal: number): boolean {
  const { keyframeInterval: interval } = options;
  const { room } = keyframes;
  const left = Math.floor((goal - tick) / interval);
  const stride = Math.ceil(Math.floor((goal - start) / interval) / room);
  return tick % interval === 0 && (left < room / 4 || left % stride === 0);
}

/** Whether anything but a keyframe may read any part of the state once the systems of this tick have run. */
function isLookedAt(history: History, tick: number): boolean {
  return (
    history.isTrailDue(tick) ||
    [...history.watchers].some(({ leaving }) => leaving) ||
    history.log.between(tick).some(({ kind }) => kind !== 'inputs') ||
    hasEntryAt(history.simulation.setup.timeline, tick)
  );
}

/** `history.runTo`, where systems may wait on other hardware. */
export async function advanceTo(history: History, goal: number): Promise<void> {
  const { simulation } = history;
  const last = simulation.rules.systems.at(-1);
  const start = simulation.tick;
  for (let next = start + 1; next <= goal; next++) {
    const isKept = keepsKeyframe(history, start, next, goal);
    for (const turn of history.nextTick(!isKept)) {
      const { system, context } = turn;
      if (system.runAsync) await system.runAsync(context);
      else runTurn(turn);
      if (system === last && (isKept || next === goal || isLookedAt(history, next)))
        for (const resource of simulation.resources.values()) await resource.gather?.();
    }
  }
}
