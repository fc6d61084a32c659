import { existsSync, readdirSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { basename, extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Report } from './report.ts';
import { ViewerFiles } from './viewer-files.ts';
import { createViewerServer, listen, loopback } from './viewer-server.ts';

export const usualPort = 7373;
/** These lead the list, and the first that exists is the one that opens. */
const leadingDemos = ['dam', 'outpost'];

// These are from the built command, dist/cli.js.
const pageFolder = fileURLToPath(new URL('viewer', import.meta.url));
const demoFolder = fileURLToPath(new URL('../demos/scenes', import.meta.url));

/** The scenes and replays in a folder, by name. A replay keeps its ending, which is how the page tells. */
export function scenesIn(folder: string): [string, string][] {
  const rank = (name: string): number => leadingDemos.toReversed().indexOf(name);
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => ['.json', '.replay'].includes(extname(name)) && !name.startsWith('.'))
    .map((name): [string, string] => [basename(name, '.json'), join(folder, name)])
    .sort(([a], [b]) => rank(b) - rank(a) || a.localeCompare(b));
}

export interface ViewOptions {
  readonly port?: number;
  readonly module?: readonly string[];
}

export async function view(file: string | undefined, { port, module = [] }: ViewOptions): Promise<Report> {
  const own: [string, string][] = file === undefined ? [] : [[basename(file), file]];
  const list = (): Map<string, string> => new Map([...own, ...scenesIn(demoFolder), ...own]);
  const files = new ViewerFiles(list, module);
  // A bad file is refused here, before anything is served.
  await files.check(own[0]?.[0]);
  const server = await createViewerServer(pageFolder, files);
  await listen(server, port === undefined ? [usualPort, 0] : [port]);
  const url = `http://${loopback}:${(server.address() as AddressInfo).port}/`;
  return { data: { url }, text: `The viewer is at ${url}\nCtrl+C stops it.` };
}
