import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Plugin } from 'esbuild';
import { isKernel, kernelModuleText } from './kernel.ts';
import { shaderModuleText } from './module.ts';

/** The JavaScript that importing a `.wesl` file gives. */
export const importedText = (file: string): Promise<string> =>
  (isKernel(file) ? kernelModuleText : shaderModuleText)(file);

/** Loads shaders as they were linked, so that a compiler's messages can be read. `?raw` gives a file's text, as in Vite. */
export const shaderPlugin: Plugin = {
  name: 'shaders',
  setup(build) {
    build.onLoad({ filter: /\.w(es|gs)l$/ }, async ({ path, suffix }) =>
      suffix === '?raw'
        ? { contents: await readFile(path), loader: 'text' }
        : { contents: await importedText(path), resolveDir: dirname(path) },
    );
  },
};
