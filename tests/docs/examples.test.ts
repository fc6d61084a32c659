import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { loadScene, parseSceneText } from 'reprise';
import { beforeAll, describe, expect, test } from 'vitest';
import { blocksOf, pages, runExample, writeExamples } from './examples.ts';
import { makeGiven } from './given.ts';

const root = resolve('.');
const control = { name: 'control.md', text: 'Wrong:\n```ts\nworld.spawn({ explosion: { chargeMas: 2 } });\n```\n' };
const { folder, examples } = writeExamples('docs', [...pages(), control]);
const wrong = examples.pop();
beforeAll(() => {
  process.chdir(folder);
  return () => process.chdir(root);
});

test('every example type-checks, and a wrong one does not', async () => {
  const globals = Object.keys(await makeGiven()).map((name) => `var ${name}: Given['${name}'];`);
  writeFileSync(
    'globals.ts',
    `import type { makeGiven } from '../../tests/docs/given.ts';
    type Given = Awaited<ReturnType<typeof makeGiven>>;
    declare global { ${globals.join('\n')} }`,
  );
  const include = ['*.ts', '../../engine/**/*.d.ts', '../../importers/**/*.d.ts', '../../gpu/**/*.d.ts'];
  writeFileSync('tsconfig.json', JSON.stringify({ extends: '../../tsconfig.json', include }));
  const tsc = join(root, 'node_modules/typescript/bin/tsc');
  const { stdout } = spawnSync(process.execPath, [tsc, '--pretty', 'false'], { encoding: 'utf8' });
  expect(stdout.match(/^\S.*/gm)).toEqual([expect.stringMatching(/^control\.2\.ts\(3,.*chargeMas/)]);
});

test('a wrong example fails when it is run', () => expect(runExample(wrong)).rejects.toThrow('chargeMas'));

// Those that draw are run by examples.validate.ts.
for (const example of examples.filter(({ needs }) => needs === 'nothing')) {
  if (example.hasTests) describe(example.place, () => runExample(example));
  else test(`${example.place} runs`, () => runExample(example));
}

const scenes = pages()
  .flatMap((page) => blocksOf(page, 'jsonc?'))
  .filter(({ code }) => code.includes('"entities"') && !/"(src|texture)"/.test(code));

test('the pages have blocks of every kind, so that no check of them is empty', () => {
  expect(new Set(examples.map(({ needs }) => needs))).toEqual(new Set(['nothing', 'gpu', 'browser']));
  expect(scenes.length).toBeGreaterThan(0);
});

test.each(scenes)('the scene at $page:$line loads', async ({ page, code }) => {
  const world = await loadScene(parseSceneText({ file: page, text: code }));
  expect(world.query('transform').length).toBeGreaterThan(0);
});
