import { existsSync } from 'node:fs';
import { cp, readFile, writeFile } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import { runTool } from './programs.ts';
import { buildShaderTypes } from './shaders/declarations.ts';

const folder = 'dist/types';
const importPattern = /(?<=\bfrom |\bimport\()["']([^"']+)["']/g;

/** The folder of a library's declarations, which may be a package of its own, and their file. */
async function declarationsOf(name: string): Promise<{ home: string; file: string }> {
  const home = [`node_modules/@types/${name}`, `node_modules/${name}`].find(existsSync) as string;
  const { types } = JSON.parse(await readFile(join(home, 'package.json'), 'utf8'));
  return { home, file: types.endsWith('.ts') ? join(home, types) : join(home, types, 'index.d.ts') };
}

/**
 * Writes the declarations. Users do not have the libraries that we bundle, so where the public types lead to one, its
 * declarations (one CommonJS file) are copied in. Gives the packages copied from.
 */
export async function buildDeclarations(entries: readonly string[], bundled: readonly string[]): Promise<string[]> {
  await buildShaderTypes();
  runTool('tsc', ['--project', 'tsconfig.build.json', '--outDir', folder]);
  const copied: string[] = [];
  const reached = new Set(entries.map((entry) => join(folder, entry)));
  for (const source of reached) {
    const path = source.replace(/\.ts$/, '.d.ts');
    let text = await readFile(path, 'utf8');
    for (const [quoted, name] of [...text.matchAll(importPattern)]) {
      if (name.startsWith('.') && name.endsWith('.ts')) reached.add(join(dirname(path), name));
      if (!bundled.includes(name)) continue;
      const { home, file } = await declarationsOf(name);
      const copy = join(folder, 'bundled', name);
      await cp(file, `${copy}.d.cts`);
      copied.push(home);
      text = text.replace(quoted, `'./${relative(dirname(path), copy).replaceAll(sep, '/')}.cjs'`);
    }
    await writeFile(path, text);
  }
  return copied;
}
