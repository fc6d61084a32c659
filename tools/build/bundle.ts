import type { SpawnSyncOptions } from 'node:child_process';
import { cp, readFile, rm, writeFile } from 'node:fs/promises';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { codecPlugin } from './codecs.ts';
import { buildDeclarations } from './declarations.ts';
import { bundledPackages, thirdPartyNotices } from './notices.ts';
import { runScript } from './programs.ts';
import { buildScenes } from './scenes.ts';
import { commonOptions } from './script.ts';
import { shaderPlugin } from './shaders/plugin.ts';

const entries = {
  index: 'index.ts',
  gpu: 'gpu/index.ts',
  three: 'gpu/hosts/three/index.ts',
  babylon: 'gpu/hosts/babylon/index.ts',
  playcanvas: 'gpu/hosts/playcanvas/index.ts',
  net: 'net/index.ts',
  node: 'tools/node/index.ts',
  testing: 'tools/testing/index.ts',
};

/**
 * Our Node entry points keep their imports of Node's modules. A bundled library's are replaced by empty modules: they
 * lie on code paths that we never take, and would stop a user's browser bundler.
 */
const nodeModulesPlugin: Plugin = {
  name: 'node modules',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:/ }, ({ path, importer }) =>
      importer.includes('node_modules') ? { path, namespace: 'unused' } : { path, external: true },
    );
    bundler.onLoad({ filter: /./, namespace: 'unused' }, () => ({ contents: 'module.exports = {};' }));
  },
};

const portable = {
  ...commonOptions,
  platform: 'browser',
  splitting: true,
  chunkNames: 'chunks/[name]-[hash]',
  legalComments: 'external',
  plugins: [shaderPlugin, codecPlugin, nodeModulesPlugin],
} satisfies BuildOptions;

export const pageOptions = {
  ...portable,
  loader: { '.html': 'copy', '.svg': 'copy' },
  minify: true,
} satisfies BuildOptions;

export const viewerFiles = ['main.ts', 'worker.ts', 'style.css', 'index.html', 'icon.svg'];

/**
 * Writes the demo scenes, and in dist/ the library, the command line, the viewer, the schemas and the presets. Libraries that the
 * package does not depend on are bundled as they were published.
 */
export async function buildPackage({ withTypes = true } = {}): Promise<void> {
  const { dependencies, peerDependencies, devDependencies } = JSON.parse(await readFile('package.json', 'utf8'));
  const external = Object.keys({ ...dependencies, ...peerDependencies });
  await buildScenes();
  await rm('dist', { recursive: true, force: true });
  const results = await Promise.all([
    build({
      ...portable,
      entryPoints: { ...entries, cli: 'tools/cli/main.ts' },
      external,
      outdir: 'dist',
    }),
    build({ ...pageOptions, entryPoints: viewerFiles.map((name) => `tools/viewer/${name}`), outdir: 'dist/viewer' }),
  ]);
  const quietly: SpawnSyncOptions = { stdio: ['ignore', 'ignore', 'inherit'] };
  runScript('dist/cli.js', ['schema', '--out', 'dist/scene.schema.json'], quietly);
  runScript('dist/cli.js', ['schema', '--effect', '--out', 'dist/effect.schema.json'], quietly);
  await cp('components/effects/presets', 'dist/effects', { recursive: true });
  const bundled = Object.keys(devDependencies).filter((name) => !external.includes(name));
  const packages = [
    ...results.flatMap(({ metafile }) => bundledPackages(metafile)),
    ...(withTypes ? await buildDeclarations(Object.values(entries), bundled) : []),
  ];
  await writeFile('dist/THIRD-PARTY-NOTICES.txt', await thirdPartyNotices(packages));
}
