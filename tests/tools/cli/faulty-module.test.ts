import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { reprise } from '../fixtures.ts';
import { temporaryFolder } from '../folders.ts';

const folder = temporaryFolder();

test('a system that throws is bad input, not a failed check, and its stack is shown', async () => {
  const scene = folder.write('empty.json', { duration: 1, entities: [] });
  const game = folder.write(
    'faulty.mjs',
    `import { defineSystem } from '${pathToFileURL('dist/index.js')}';
    export const systems = [defineSystem({ name: 'faulty', run() { throw new Error('out of shells'); } })];`,
  );
  const { code, stdout, stderr } = await reprise(['run', scene, '--module', game, '--json']);
  expect(code).toBe(2);
  expect(JSON.parse(stdout).error).toContain('out of shells');
  expect(stderr).toMatch(/faulty\.mjs:2/);
});
