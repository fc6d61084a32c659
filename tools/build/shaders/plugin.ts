import { readFile } from 'node:fs/promises';
import type { Plugin } from 'esbuild';
import { shaderModuleText } from './compile.ts';

/** Loads shaders as they were linked, so that a compiler's messages can be read. `?raw` gives a file's text, as in Vite. */
export const shaderPlugin: Plugin = {
  name: 'shaders',
  setup(build) {
    build.onLoad({ filter: /\.w(es|gs)l$/ }, async ({ path, suffix }) =>
      suffix === '?raw'
        ? { contents: await readFile(path), loader: 'text' }
        : { contents: await shaderModuleText(path) },
    );
  },
};
