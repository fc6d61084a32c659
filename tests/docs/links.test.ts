import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { pages } from './examples.ts';

/** As GitHub makes them from headings. */
const anchorsOf = (path) =>
  Array.from(readFileSync(path, 'utf8').matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

const brokenIn = ({ name, text }) =>
  Array.from(text.matchAll(/\]\((?!\w+:)([^)#\s]*)(?:#([^)]+))?\)/g)).flatMap(([link, path, anchor]) => {
    const file = path ? join(dirname(name), path) : name;
    return existsSync(file) && (!anchor || anchorsOf(file).includes(anchor)) ? [] : `${name}: ${link}`;
  });

test('every link between pages leads to a file, and to its heading', () => {
  expect(pages().flatMap(brokenIn)).toEqual([]);
  expect(brokenIn({ name: 'README.md', text: '[a](none.md) [b](#none) [c](#limits)' })).toHaveLength(2);
});
