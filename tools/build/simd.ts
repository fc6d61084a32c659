import { createHash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { compileFunction } from 'node:vm';
import { build, type Plugin } from 'esbuild';
import { type Program, simdSource } from './simd-source.ts';

export const simdSuffix = '?simd';
const cacheFolder = 'build/simd';
const options = { optimizeLevel: 1, enable: ['simd'], runtime: 'stub', importMemory: true, noAssert: true };

async function assemble(source: string): Promise<Uint8Array> {
  // The compiler takes a second to load, so it is loaded only when the cache misses.
  const { compileString } = await import('assemblyscript/asc');
  const { binary, error, stderr } = await compileString(source, options);
  if (error || !binary) throw new Error(`the SIMD kernel did not compile:\n${stderr}`);
  return binary;
}

/** Gives a JavaScript module whose default export is the WebAssembly for the `program` that a file exports. */
export async function compileSimd(file: string): Promise<{ module: string; files: string[] }> {
  const bundle = await build({ entryPoints: [file], bundle: true, format: 'cjs', write: false, metafile: true });
  const loaded = { exports: {} as { program: Program } };
  compileFunction(bundle.outputFiles[0].text, ['module'])(loaded);
  const source = simdSource(loaded.exports.program);
  const { devDependencies } = JSON.parse(await readFile('package.json', 'utf8'));
  const key = JSON.stringify([source, options, devDependencies.assemblyscript]);
  const cached = `${cacheFolder}/${createHash('sha256').update(key).digest('hex')}.wasm`;
  if (!existsSync(cached)) {
    // Builds may run side by side, and must never read half a file.
    const draft = `${cached}.${randomUUID()}`;
    await mkdir(cacheFolder, { recursive: true });
    await writeFile(draft, await assemble(source));
    await rename(draft, cached);
  }
  return {
    module: `export default Uint8Array.from(atob('${await readFile(cached, 'base64')}'), (byte) => byte.charCodeAt(0));`,
    files: Object.keys(bundle.metafile.inputs).map((input) => resolve(input)),
  };
}

export const simdPlugin: Plugin = {
  name: 'simd',
  setup(bundler) {
    bundler.onLoad({ filter: /program\.ts$/ }, async ({ path, suffix }) => {
      if (suffix !== simdSuffix) return undefined;
      const { module, files } = await compileSimd(path);
      return { contents: module, loader: 'js', watchFiles: files };
    });
  },
};
