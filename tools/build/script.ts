import { type BuildOptions, build } from 'esbuild';
import { codecPlugin } from './codecs.ts';
import { shaderPlugin } from './shaders/plugin.ts';

/** What every bundle of the project is built with. */
export const commonOptions = {
  bundle: true,
  format: 'esm',
  target: 'es2023',
  mainFields: ['module', 'main'],
  preserveSymlinks: true,
  metafile: true,
  logLevel: 'warning',
} satisfies BuildOptions;

/** Writes one file that runs wherever Node and the `webgpu` package are. */
export async function buildScript(entry: string, outfile: string, options: BuildOptions = {}): Promise<void> {
  await build({
    ...commonOptions,
    entryPoints: [entry],
    outfile,
    platform: 'node',
    external: ['webgpu'],
    sourcemap: 'inline',
    sourcesContent: false,
    plugins: [shaderPlugin, codecPlugin],
    // Bundled CommonJS packages call `require` for Node's own modules.
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
    ...options,
  });
}
