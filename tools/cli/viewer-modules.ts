import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { refuseFile } from '../node/file-error.ts';

const importPattern = /(?<=\b(?:from|import)\s*\(?\s*)(["'])(reprise|\.\.?\/[^"'\n]+\.(?:m?js|json))\1/g;

/** Where the page imports a module from. */
export function moduleAddress(file: string): string {
  return `/module?${new URLSearchParams({ file })}`;
}

/**
 * The text of a game's modules and of all that they import by a relative path, by file. A worker has no import map,
 * so each import is pointed at the server, and `reprise` at the worker's own copy.
 */
export async function readModules(entries: readonly string[]): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  const reached = new Set(entries);
  for (const file of reached) {
    const text = await readFile(file, 'utf8').catch(refuseFile('read', file));
    const point = (quoted: string, _: string, specifier: string): string => {
      if (specifier === 'reprise') return "'/worker.js'";
      const imported = fileURLToPath(new URL(specifier, pathToFileURL(file)));
      // The pattern also matches text in comments, which may name no real file.
      if (!existsSync(imported)) return quoted;
      reached.add(imported);
      return JSON.stringify(moduleAddress(imported));
    };
    texts.set(file, file.endsWith('.json') ? text : text.replace(importPattern, point));
  }
  return texts;
}
