import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';

/**
 * Compiles the `fixture.ts` that is beside a test. Each `@ts-expect-error` in it is a control: it is itself an error
 * if the line under it compiles.
 */
export function expectFixtureToCompile(testUrl) {
  const compiler = fileURLToPath(new URL('../node_modules/typescript/bin/tsc', import.meta.url));
  const folder = fileURLToPath(new URL('.', testUrl));
  const { status, stdout } = spawnSync(process.execPath, [compiler, '--listFiles', '-p', folder], { encoding: 'utf8' });
  expect(stdout.split('\n').filter((line) => line.includes('error TS'))).toEqual([]);
  expect([status, stdout.includes('fixture.ts')]).toEqual([0, true]);
}
