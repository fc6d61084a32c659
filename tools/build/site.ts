import { cp, readdir, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { build, context, type Plugin } from 'esbuild';
import { scenesIn } from '../cli/scene-list.ts';
import { pageOptions, viewerFiles } from './bundle.ts';
import { bundledPackages, thirdPartyNotices } from './notices.ts';
import { buildScenes, sceneFolder } from './scenes.ts';

export const siteFolder = 'out/site';

const withoutServer: Plugin = {
  name: 'viewer without a server',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\.?\/server\.ts$/ }, () => ({ path: resolve('tools/viewer/site-files.ts') }));
  },
};

/** Writes the viewer, the demo scenes, the games, the examples and the benchmark as a static site, for any path. */
export async function buildSite(outdir = siteFolder): Promise<void> {
  const files = await readdir('demos/examples');
  const examples = files.filter(
    (name) => files.includes(name.replace(/\.tsx?$/, '.html')) && /\.(html|tsx?)$/.test(name),
  );
  const folders: [from: string, to: string, names: readonly string[]][] = [
    ['tools/build/site', '.', ['index.html']],
    ['tools/viewer', 'viewer', viewerFiles],
    ['demos/artillery', 'artillery', ['index.html', 'main.ts', 'style.css']],
    ['demos/fort', 'fort', ['index.html', 'main.ts', 'metronome.ts', 'style.css']],
    ['demos/examples', 'examples', examples],
    ['tests/bench', 'bench', ['index.html', 'page.ts']],
  ];
  await buildScenes();
  await rm(outdir, { recursive: true, force: true });
  const { metafile } = await build({
    ...pageOptions,
    entryPoints: folders.flatMap(([from, to, names]) =>
      names.map((name) => ({ in: join(from, name), out: join(to, name.replace(/\.\w+$/, '')) })),
    ),
    define: { siteScenes: JSON.stringify(scenesIn(sceneFolder).map(([name]) => name)) },
    plugins: [withoutServer, ...pageOptions.plugins],
    outdir,
  });
  await cp('demos/examples/shield.wgsl', join(outdir, 'examples/shield.wgsl'));
  await cp(sceneFolder, join(outdir, 'scenes'), { recursive: true });
  await writeFile(join(outdir, 'THIRD-PARTY-NOTICES.txt'), await thirdPartyNotices(bundledPackages(metafile)));
}

/** Serves a folder on loopback, at a free port. */
export async function serveFolder(servedir: string): Promise<{ url: string; stop(): Promise<void> }> {
  const server = await context({});
  const host = '127.0.0.1';
  const { port } = await server.serve({ servedir, host });
  return { url: `http://${host}:${port}/`, stop: () => server.dispose() };
}
