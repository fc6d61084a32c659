import { createScanner, findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import { parseSceneText, RepriseError, type Scene } from 'reprise';

type Entry = NonNullable<Scene['timeline']>[number];

export interface RepairedScene {
  readonly text: string;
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

/** Takes an entry and its comma out of the text. The library's own removal would take neighbouring comments too. */
function withoutEntry(text: string, index: number): string {
  const entries = findNodeAtLocation(parseTree(text) as Node, ['timeline'])?.children as Node[];
  const commaAfter = (node?: Node): number | undefined => {
    if (!node) return undefined;
    const scanner = createScanner(text, true);
    scanner.setPosition(node.offset + node.length);
    scanner.scan();
    return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
  };
  const { offset, length } = entries[index];
  const comma = commaAfter(entries[index]) ?? commaAfter(entries[index - 1]);
  const blanked = comma === undefined ? text : `${text.slice(0, comma)} ${text.slice(comma + 1)}`;
  const [before, after] = [blanked.slice(0, offset), blanked.slice(offset + length)];
  return /^[ \t]*\r?\n/.test(after)
    ? before.replace(/\r?\n[ \t]*$/, '') + after.replace(/^[ \t]+/, '')
    : before + after;
}

/**
 * Loading refuses a timeline entry whose entity has been removed before its time. A user's change can do that to an
 * entry of the original scene, so this takes such entries out until `load` accepts the scene.
 */
export async function repairTimeline(given: string, load: (scene: Scene) => Promise<void>): Promise<RepairedScene> {
  const refusals: string[] = [];
  for (let [text, idleCount] = [given, 0]; ; ) {
    const scene = parseSceneText({ file: 'the new scene', text }) as Scene;
    try {
      await load(scene);
      return { text, idleCount, refusals };
    } catch (error) {
      const [section, index, ...place] = error instanceof RepriseError ? error.path : [];
      if (section !== 'timeline' || typeof index !== 'number' || (error as Error).cause) throw error;
      const isIdle = ['remove', 'set,name'].includes(`${place}`);
      const indices = isIdle ? entriesOnSameTarget(scene.timeline ?? [], index) : [index];
      if (isIdle) idleCount += indices.length;
      else refusals.push((error as Error).message);
      text = indices.sort((a, b) => b - a).reduce(withoutEntry, text);
    }
  }
}
