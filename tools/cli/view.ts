import { existsSync, readdirSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { openScene } from './open-scene.ts';
import type { Report } from './report.ts';
import { createViewerServer, listen, loopback } from './viewer-server.ts';

export const usualPort = 7373;
const firstDemo = 'outpost';

// These are from the built command, dist/cli.js.
const pageFolder = fileURLToPath(new URL('viewer', import.meta.url));
const demoFolder = fileURLToPath(new URL('../demos/scenes', import.meta.url));

function demoScenes(): [string, string][] {
  return (existsSync(demoFolder) ? readdirSync(demoFolder) : [])
    .filter((name) => name.endsWith('.json'))
    .map((name): [string, string] => [basename(name, '.json'), join(demoFolder, name)])
    .sort(([a], [b]) => Number(b === firstDemo) - Number(a === firstDemo) || a.localeCompare(b));
}

export async function view(file: string | undefined, { port }: { port?: number }): Promise<Report> {
  // A bad file is refused here, before anything is served.
  if (file !== undefined) (await openScene(file)).world.dispose();
  const own: [string, string][] = file === undefined ? [] : [[basename(file), file]];
  const demos = demoScenes().filter(([name]) => name !== own[0]?.[0]);
  const server = await createViewerServer(pageFolder, new Map([...own, ...demos]));
  await listen(server, port === undefined ? [usualPort, 0] : [port]);
  const url = `http://${loopback}:${(server.address() as AddressInfo).port}/`;
  return { data: { url }, text: `The viewer is at ${url}\nCtrl+C stops it.` };
}
