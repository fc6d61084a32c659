import { RepriseError, showValue } from '../error.ts';
import type { Box } from '../fields/layout.ts';
import type { History } from './history.ts';

/** Whether the present state or any keyframe has an entity that uses a file. */
export function isInAnyState({ simulation, keyframes }: History, hash: string): boolean {
  const tables = [simulation.capture(), ...[...keyframes.all, ...keyframes.trail].map(({ state }) => state.tables)];
  return tables.flatMap(Object.values).some(({ assets }) => assets.some((box: Box) => box.hash === hash));
}

/** Lets go of a file, unless a seek or a later tick could need it. */
export function unloadFile(history: History, src: string): void {
  const { assets, setup, tick } = history.simulation;
  const { hash } = assets.require(src, undefined, ['src']);
  const toCome = [setup.defaults, setup.timeline.filter((entry) => entry.tick > tick)];
  const isNeeded =
    history.source !== undefined ||
    assets.lastNamed(src) >= history.firstTick ||
    isInAnyState(history, hash) ||
    JSON.stringify(toCome).includes(JSON.stringify(src));
  if (isNeeded)
    throw new RepriseError(
      `${showValue(src)} cannot be unloaded, since an entity, the timeline or the recording from tick ${history.firstTick} on uses it`,
    );
  assets.unload(src);
}
