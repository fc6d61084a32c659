import { RepriseError, type Scene } from 'reprise';
import type { Entry } from './scene-difference.ts';

export interface RepairedScene {
  readonly scene: Scene;
  /** How many entries were taken out because their entity had been removed, so that they did nothing. */
  readonly idleCount: number;
  /** Why each of the other entries that were taken out was refused. */
  readonly refusals: readonly string[];
}

function targetOf(entry: Entry): string | undefined {
  return ('remove' in entry ? entry.remove : 'set' in entry ? entry.set.name : undefined)?.normalize();
}

/** The entry at `index`, and the later ones that act on the same name before it is spawned again. */
function entriesOnSameTarget(timeline: readonly Entry[], index: number): number[] {
  const name = targetOf(timeline[index]);
  const inOrder = [...timeline.keys()].sort((a, b) => timeline[a].time - timeline[b].time);
  const found: number[] = [];
  for (const later of inOrder.slice(inOrder.indexOf(index))) {
    const entry = timeline[later];
    if ('spawn' in entry && entry.spawn.name?.normalize() === name) break;
    if (targetOf(entry) === name) found.push(later);
  }
  return found;
}

/**
 * Loading refuses a timeline entry whose entity has been removed before its time. A user's change can do that to an
 * entry of the original scene, so this takes such entries out until `load` accepts the scene.
 */
export async function repairTimeline(given: Scene, load: (scene: Scene) => Promise<void>): Promise<RepairedScene> {
  const refusals: string[] = [];
  for (let [scene, idleCount] = [given, 0]; ; ) {
    try {
      await load(scene);
      return { scene, idleCount, refusals };
    } catch (error) {
      const [section, index, ...place] = error instanceof RepriseError ? error.path : [];
      if (section !== 'timeline' || typeof index !== 'number' || (error as Error).cause) throw error;
      const isIdle = ['remove', 'set,name'].includes(`${place}`);
      const indices = isIdle ? entriesOnSameTarget(scene.timeline ?? [], index) : [index];
      if (isIdle) idleCount += indices.length;
      else refusals.push((error as Error).message);
      scene = { ...scene, timeline: scene.timeline?.filter((_, other) => !indices.includes(other)) };
    }
  }
}
