import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import * as reprise from 'reprise';
import { makeGiven, scene } from './given.ts';

const root = resolve(import.meta.dirname, '../..');

/** A block with no imports is a fragment, and is given those of `reprise` that it mentions. */
function completed(code) {
  if (/^import /m.test(code)) return code;
  const names = Object.keys(reprise).filter((name) => new RegExp(`(?<![.\\w])${name}[(.]`).test(code));
  return `import { ${[...names, 'type Scene'].join(', ')} } from 'reprise'; ${code}`;
}

function needsOf(code) {
  if (/\b(canvas|document|device)\b|from 'three/.test(code)) return 'browser';
  return /\brenderer\b/.test(code) ? 'gpu' : 'nothing';
}

export function pages() {
  const names = ['README.md', ...readdirSync(`${root}/docs`).map((name) => `docs/${name}`)];
  return names
    .filter((name) => name.endsWith('.md') && existsSync(`${root}/${name}`))
    .map((name) => ({ name, text: readFileSync(`${root}/${name}`, 'utf8') }));
}

export function blocksOf({ name, text }, language) {
  return Array.from(text.matchAll(new RegExp(`^\`\`\`(?:${language})\\r?\\n(.*?)^\`\`\``, 'gms')), (match) => ({
    page: name,
    line: text.slice(0, match.index).split('\n').length,
    code: match[1],
  }));
}

/** Writes each `ts` block as a module of its own, with its lines numbered as in its page, into a folder of build/. */
export function writeExamples(folderName, from = pages()) {
  const folder = `${root}/build/${folderName}`;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const name of ['scene.json', 'duel.json']) writeFileSync(`${folder}/${name}`, JSON.stringify(scene));
  const examples = from
    .flatMap((page) => blocksOf(page, 'ts'))
    .map(({ page, line, code }) => {
      const file = `${folder}/${basename(page, '.md')}.${line}.ts`;
      writeFileSync(file, '\n'.repeat(line) + completed(code));
      return { place: `${page}:${line}`, file, needs: needsOf(code), hasTests: code.includes("from 'vitest'") };
    });
  return { folder, examples };
}

export async function runExample({ file }, renderer = undefined) {
  Object.assign(globalThis, await makeGiven(renderer));
  await import(file);
}
