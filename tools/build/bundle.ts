import { readFile, rm, writeFile } from 'node:fs/promises';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { buildDeclarations } from './declarations.ts';
import { matrixPlugin, stdlibPlugin } from './libraries.ts';
import { bundledPackages, thirdPartyNotices } from './notices.ts';
import { packedShaderPlugin } from './packed-shaders.ts';
import { runScript } from './programs.ts';
import { shaderPlugin } from './shaders.ts';

const entries = {
  index: 'index.ts',
  gpu: 'gpu/index.ts',
  three: 'gpu/three/index.ts',
  node: 'tools/node/index.ts',
  testing: 'tools/testing/index.ts',
};

/** A user's bundler drops whole files best. These, and the libraries that only they import, get chunks of their own. */
const keptApart = Object.fromEntries(
  [
    'importers/gltf/bake-model',
    'engine/math/namespace',
    'engine/replay/open',
    'engine/replay/recorder',
    'engine/replay/replay',
    'engine/scene/text',
    'accelerator/device/accelerator',
  ].map((path) => [`chunks/${path.replaceAll('/', '-')}`, `${path}.ts`]),
);

const common = {
  bundle: true,
  format: 'esm',
  target: 'es2023',
  mainFields: ['module', 'main'],
  preserveSymlinks: true,
  metafile: true,
  logLevel: 'warning',
} satisfies BuildOptions;

/** Our Node entries import Node's modules. A library's imports of them are on paths that we never take, and would stop a browser bundler. */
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
  ...common,
  platform: 'browser',
  splitting: true,
  chunkNames: 'chunks/[name]-[hash]',
  legalComments: 'external',
  plugins: [packedShaderPlugin, shaderPlugin, stdlibPlugin, matrixPlugin, nodeModulesPlugin],
} satisfies BuildOptions;

export const pageOptions = {
  ...portable,
  loader: { '.html': 'copy', '.svg': 'copy' },
  minify: true,
} satisfies BuildOptions;

export const viewerFiles = ['main.ts', 'worker.ts', 'style.css', 'index.html', 'icon.svg'];

/** esbuild keeps the order of side effects with these. There are none, and they would hold every chunk in a user's bundle. */
async function dropBareImports(files: readonly string[]): Promise<void> {
  for (const file of files.filter((name) => name.endsWith('.js')))
    await writeFile(file, (await readFile(file, 'utf8')).replace(/^import "\..*";\n/gm, ''));
}

/** Writes the library, the command line, the viewer and the schema to dist/. What the package does not depend on is bundled. */
export async function buildPackage({ withTypes = true } = {}): Promise<void> {
  const { dependencies, peerDependencies, devDependencies } = JSON.parse(await readFile('package.json', 'utf8'));
  const external = Object.keys({ ...dependencies, ...peerDependencies });
  await rm('dist', { recursive: true, force: true });
  const results = await Promise.all([
    build({
      ...portable,
      entryPoints: { ...entries, ...keptApart, cli: 'tools/cli/main.ts' },
      external,
      outdir: 'dist',
    }),
    build({ ...pageOptions, entryPoints: viewerFiles.map((name) => `tools/viewer/${name}`), outdir: 'dist/viewer' }),
  ]);
  await dropBareImports(Object.keys(results[0].metafile.outputs));
  runScript('dist/cli.js', ['schema', '--out', 'dist/scene.schema.json'], { stdio: ['ignore', 'ignore', 'inherit'] });
  const bundled = Object.keys(devDependencies).filter((name) => !external.includes(name));
  const packages = [
    ...results.flatMap(({ metafile }) => bundledPackages(metafile)),
    ...(withTypes ? await buildDeclarations(Object.values(entries), bundled) : []),
  ];
  await writeFile('dist/THIRD-PARTY-NOTICES.txt', await thirdPartyNotices(packages));
}

/** One file that runs wherever Node and the `webgpu` package are. */
export async function buildScript(entry: string, outfile: string): Promise<void> {
  await build({
    ...common,
    entryPoints: [entry],
    outfile,
    platform: 'node',
    external: ['webgpu'],
    sourcemap: 'inline',
    sourcesContent: false,
    plugins: [shaderPlugin],
    // Bundled CommonJS packages call `require` for Node's own modules.
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  });
}
