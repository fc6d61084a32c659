import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

// Each `@ts-expect-error` is a control: it is itself an error if the line under it compiles.
test('right calls compile and wrong ones do not', () => {
  const compiler = path('../../../node_modules/typescript/bin/tsc');
  const { status, stdout } = spawnSync(process.execPath, [compiler, '--listFiles', '-p', path('.')], {
    encoding: 'utf8',
  });
  expect(stdout.split('\n').filter((line) => line.includes('error TS'))).toEqual([]);
  expect([status, stdout.includes('fixture.ts')]).toEqual([0, true]);
});
