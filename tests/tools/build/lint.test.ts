import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { temporaryFolder } from '../folders.ts';

const computing = (expression) => `export const value = (x: number) => [x, ${expression}];`;

// Folder, code, and what must refuse it; null is a control that must pass.
const cases = [
  ...['engine', 'components', 'queries', 'importers', 'systems/blast'].flatMap((folder) => [
    [folder, computing('Math.sin(x)'), 'plugin'],
    [folder, computing('Math.random()'), 'plugin'],
    [folder, computing('x ** 2'), 'plugin'],
    [folder, computing('Date.now()'), 'noRestrictedGlobals'],
    [folder, computing('performance.now()'), 'noRestrictedGlobals'],
    [folder, computing('Math.sqrt(Math.abs(x)) * Math.PI'), null],
  ]),
  ['engine', computing('Math.floor(Math.hypot(x, 1))'), 'plugin'],
  ['engine', computing('Math.expm1(x)'), 'plugin'],
  ['engine', computing('[x].map(Math.cos)'), 'plugin'],
  ['engine', computing('globalThis.performance.now()'), 'plugin'],
  ['engine', 'export const { sin } = Math;', 'plugin'],
  ['engine', 'export function square(box: { x: number }) { box.x **= 2; }', 'plugin'],
  ['gpu', computing('Math.sin(x) ** 2'), null],
  ['tools', computing('performance.now()'), null],
].map(([folder, code, rule], index) => ({ folder, code, rule, file: `${folder}/case${index}.ts` }));

const project = temporaryFolder();
let findings = [];

beforeAll(() => {
  for (const path of ['biome.json', '.gitignore', 'tools/build/lint'])
    cpSync(path, join(project.path, path), { recursive: true });
  for (const { file, code } of cases) project.write(file, code);
  const biome = resolve('node_modules/@biomejs/biome/bin/biome');
  const { stdout } = spawnSync(process.execPath, [biome, 'lint', '--reporter=github', '--max-diagnostics=none'], {
    cwd: project.path,
    encoding: 'utf8',
  });
  findings = Array.from(stdout.matchAll(/^::error title=(?:\w+\/)*(\w+),file=([^,]+)/gm));
});

test.each(cases)('in $folder, $code gives $rule', ({ file, rule }) => {
  const rules = findings.filter((finding) => finding[2].endsWith(file)).map((finding) => finding[1]);
  expect([...new Set(rules)]).toEqual(rule ? [rule] : []);
});
