import { existsSync, readdirSync } from 'node:fs';
import { basename, extname, join } from 'node:path';

/** These lead the list, and the first that exists is the one that opens. */
const leadingDemos = ['dam', 'outpost'];

/** The scenes and replays in a folder, by name. A replay keeps its ending, by which the page tells it from a scene. */
export function scenesIn(folder: string): [string, string][] {
  const rank = (name: string): number => leadingDemos.toReversed().indexOf(name);
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => ['.json', '.replay'].includes(extname(name)) && !name.startsWith('.'))
    .map((name): [string, string] => [basename(name, '.json'), join(folder, name)])
    .sort(([a], [b]) => rank(b) - rank(a) || a.localeCompare(b));
}
