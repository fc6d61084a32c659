import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import * as reprise from 'reprise';
import { figureGlb } from '../../demos/sources/models/figure.ts';
import { makeGiven, scene } from './given.ts';

const root = resolve(import.meta.dirname, '../..');

/** The files that an example may load. */
const files = {
  'scene.json': JSON.stringify(scene),
  'duel.json': JSON.stringify(scene),
  'figure.glb': await figureGlb(),
  'island.r16': new Uint16Array(65 * 65),
};

const hostFile = `${root}/tests/docs/given-host.ts`;
const hostNames = readFileSync(hostFile, 'utf8')
  .match(/(?<=^export (declare const|\{|\* as) )\w+(, \w+)*/gm)
  .flatMap((names) => names.split(', '));
const hasHost = (code) => /\beffects\.|\bveilShader\b|reprise\/(three|babylon|playcanvas)/.test(code);

function importing(names, from, code) {
  const isDeclared = (name) => new RegExp(`(const|let|import[^;]*) ${name}\\b`).test(code);
  const wanted = names.filter((name) => new RegExp(`(?<![.\\w])${name}\\b`).test(code) && !isDeclared(name));
  return `import { ${wanted.join(', ')} } from '${from}';`;
}

/** A block with no imports is a fragment, and is given those of `reprise` that it mentions. */
function completed(code) {
  const ofHost = hasHost(code) ? importing(hostNames, '../../tests/docs/given-host.ts', code) : '';
  if (/^import /m.test(code)) return ofHost + code;
  return `${ofHost}${importing(Object.keys(reprise), 'reprise', code)}import type { Scene } from 'reprise';${code}`;
}

function needsOf(code) {
  if (hasHost(code) || /\b(canvas|document)\b/.test(code)) return 'browser';
  return /\brenderer\b/.test(code) ? 'gpu' : 'nothing';
}

export function pages() {
  const names = ['README.md', ...readdirSync(`${root}/docs`).map((name) => `docs/${name}`)];
  return names
    .filter((name) => name.endsWith('.md'))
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
  for (const [name, contents] of Object.entries(files)) writeFileSync(`${folder}/${name}`, contents);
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
