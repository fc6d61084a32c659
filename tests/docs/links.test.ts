import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { pages } from './examples.ts';

test('every link between pages leads to a file', () => {
  const broken = pages().flatMap(({ name, text }) =>
    Array.from(text.matchAll(/\]\((?!\w+:)([^)#\s]+)/g), ([, path]) => join(dirname(name), path))
      .filter((path) => !existsSync(path))
      .map((path) => `${name}: ${path}`),
  );
  expect(broken).toEqual([]);
});
