import type { AddressInfo } from 'node:net';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type GameOptions, importGame, openRun } from './open-run.ts';
import type { Report } from './report.ts';
import { scenesIn } from './scene-list.ts';
import { ViewerFiles } from './viewer-files.ts';
import { createViewerServer, listen, loopback } from './viewer-server.ts';

export const defaultPort = 7373;

// These paths are relative to the built command, dist/cli.js.
const pageFolder = fileURLToPath(new URL('viewer', import.meta.url));
const demoFolder = fileURLToPath(new URL('../demos/scenes', import.meta.url));

export async function view(
  file: string | undefined,
  options: GameOptions & { readonly port?: number },
): Promise<Report> {
  const { port, module = [] } = options;
  // A bad file is refused here, before anything is served.
  const opened = file === undefined ? undefined : await openRun(file, options);
  if (opened) opened.world.dispose();
  else await importGame(options);
  const nameOf = (path: string): string => basename(path).replace(/(?<!\.replay)$/i, opened?.replay ? '.replay' : '');
  const own: [string, string][] = file === undefined ? [] : [[nameOf(file), file]];
  // The file comes first, and wins over a demo of its name.
  const files = new ViewerFiles(() => new Map([...own, ...scenesIn(demoFolder), ...own]), module);
  await files.modules();
  const server = await createViewerServer(pageFolder, files);
  await listen(server, port === undefined ? [defaultPort, 0] : [port]);
  const url = `http://${loopback}:${(server.address() as AddressInfo).port}/`;
  return { data: { url }, text: `The viewer is at ${url}\nCtrl+C stops it.` };
}
