import { existsSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { RepriseError } from 'reprise';
import { writeWholeFile } from '../node/write-file.ts';
import { emptySceneText } from '../scene/stages.ts';
import { kindOfFile } from '../viewer/file-kinds.ts';
import { type GameOptions, importGame, openRun } from './open-run.ts';
import type { Report } from './report.ts';
import { scenesIn } from './scene-list.ts';
import { ViewerFiles } from './viewer-files.ts';
import { createViewerServer, listen, loopback } from './viewer-server.ts';

export const defaultPort = 7373;

// These paths are relative to the built command, dist/cli.js.
const pageFolder = fileURLToPath(new URL('viewer', import.meta.url));
const demoFolder = fileURLToPath(new URL('../demos/scenes', import.meta.url));

async function startScene(file = ''): Promise<void> {
  if (kindOfFile(file) !== 'scene') throw new RepriseError('--new needs the name of a .json file to make');
  if (existsSync(file)) throw new RepriseError(`${file} exists already; leave out --new to open it`);
  await writeWholeFile(file, emptySceneText);
}

export async function view(
  file: string | undefined,
  options: GameOptions & { readonly port?: number; readonly new?: boolean },
): Promise<Report> {
  const { port, module = [] } = options;
  if (options.new) await startScene(file);
  // A bad file is refused here, before anything is served.
  const opened = file === undefined ? undefined : await openRun(file, options);
  if (opened) opened.world.dispose();
  else await importGame(options);
  const nameOf = (path: string): string => basename(path).replace(/(?<!\.replay)$/i, opened?.replay ? '.replay' : '');
  const own: [string, string][] = file === undefined ? [] : [[nameOf(file), file]];
  const files = new ViewerFiles(new Map(own), () => scenesIn(demoFolder), module);
  await files.modules();
  const server = await createViewerServer(pageFolder, files);
  await listen(server, port === undefined ? [defaultPort, 0] : [port]);
  const url = `http://${loopback}:${(server.address() as AddressInfo).port}/`;
  return { data: { url }, text: `The viewer is at ${url}\nCtrl+C stops it.` };
}
