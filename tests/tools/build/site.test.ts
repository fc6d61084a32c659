import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { buildSite, serveFolder } from '../../../tools/build/site.ts';
import { temporaryFolder } from '../folders.ts';

const folder = temporaryFolder();
let server;
let site;

beforeAll(async () => {
  await buildSite(join(folder.path, 'under/a path'));
  server = await serveFolder(folder.path);
  site = `${server.url}under/a%20path/`;
});
afterAll(() => server.stop());

test('the front page leads to every page, and all that they name is there', async () => {
  const reached = new Set([site]);
  for (const url of reached) {
    const reply = await fetch(url);
    expect(reply.status, url).toBe(200);
    const text = await reply.text();
    const pattern = url.endsWith('.js')
      ? /(?:from|import\(?)"(\.\.?\/[\w./-]+\.js)"/g
      : /\b(?:href|src)="(?!data:)(.+?)"/g;
    for (const [, path] of text.matchAll(pattern)) reached.add(new URL(path, url).href);
  }
  const examples = readdirSync('demos/examples').filter((name) => name.endsWith('.html'));
  for (const path of [
    'viewer/main.js',
    'artillery/main.js',
    'fort/main.js',
    'bench/page.js',
    ...examples.map((name) => `examples/${name}`),
  ])
    expect(reached).toContain(site + path);
});

test('its viewer reads scenes as plain files', async () => {
  expect(readFileSync(join(folder.path, 'under/a path/viewer/worker.js'), 'utf8')).not.toContain('reprise view');
  vi.stubGlobal('location', { href: `${site}viewer/worker.js` });
  const { fetchScene, fetchAsset } = await import('../../../tools/viewer/site-files.ts');
  const { source, base } = await fetchScene('dam');
  expect(source.text).toBe(readFileSync('demos/scenes/dam.json', 'utf8'));
  expect(Buffer.from(await fetchAsset('dam', `${base}spruce.glb`))).toEqual(readFileSync('demos/scenes/spruce.glb'));
  await expect(fetchScene('none')).rejects.toThrow('404');
});
